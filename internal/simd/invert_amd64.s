//go:build !purego

#include "textflag.h"

#define UNORDERED 3
#define NUMPY_NAN32_TWICE 0x7FC000007FC00000
#define NUMPY_NAN64 0x7FF8000000000000

// INVERT is the body of a kernel for floats of SIZE bytes. Y7 holds NumPy's nan.
#define INVERT(SIZE, NAN, ADD, SUB, CMP, BLEND) \
	MOVQ         values+0(FP), DI       \
	MOVQ         edges+8(FP), SI        \
	MOVQ         n+16(FP), CX           \
	MOVQ         $NAN, AX               \
	VMOVQ        AX, X7                 \
	VPBROADCASTQ X7, Y7                 \
	XORQ         AX, AX                 \
next:                                   \
	VMOVDQU      (SI)(AX*SIZE), Y0      \
	ADD          Y0, Y0, Y0             \
	SUB          (DI)(AX*SIZE), Y0, Y0  \
	CMP          $UNORDERED, Y0, Y0, Y1 \
	BLEND        Y1, Y7, Y0, Y0         \
	VMOVDQU      Y0, (DI)(AX*SIZE)      \
	ADDQ         $(32/SIZE), AX         \
	CMPQ         AX, CX                 \
	JLT          next                   \
	VZEROUPPER                          \
	RET

TEXT ·invertFloat32(SB), NOSPLIT, $0-24
	INVERT(4, NUMPY_NAN32_TWICE, VADDPS, VSUBPS, VCMPPS, VBLENDVPS)

TEXT ·invertFloat64(SB), NOSPLIT, $0-24
	INVERT(8, NUMPY_NAN64, VADDPD, VSUBPD, VCMPPD, VBLENDVPD)
