//go:build !purego

#include "textflag.h"

#define UNORDERED 3

// EXCHANGE_AT orders the vectors at an offset in the rows AX and BX. Where either value is
// NaN, Y2 has all bits set, which is a NaN too.
#define EXCHANGE_AT(OFFSET, MIN, MAX, CMP) \
	VMOVUPS OFFSET(DI)(AX*1), Y0   \
	VMOVUPS OFFSET(DI)(BX*1), Y1   \
	CMP     $UNORDERED, Y0, Y1, Y2 \
	MIN     Y0, Y1, Y3             \
	MAX     Y0, Y1, Y4             \
	VORPS   Y2, Y3, Y3             \
	VORPS   Y2, Y4, Y4             \
	VMOVUPS Y3, OFFSET(DI)(AX*1)   \
	VMOVUPS Y4, OFFSET(DI)(BX*1)

// EXCHANGE is the body of an exchangeKernel.
#define EXCHANGE(MIN, MAX, CMP) \
	MOVQ    rows+0(FP), DI         \
	MOVQ    stride+8(FP), DX       \
	MOVQ    network+16(FP), SI     \
	MOVQ    count+24(FP), CX       \
next:                              \
	MOVWQZX (SI), AX               \
	MOVWQZX 2(SI), BX              \
	IMULQ   DX, AX                 \
	IMULQ   DX, BX                 \
	EXCHANGE_AT(0, MIN, MAX, CMP)  \
	EXCHANGE_AT(32, MIN, MAX, CMP) \
	ADDQ    $4, SI                 \
	DECQ    CX                     \
	JNE     next                   \
	VZEROUPPER                     \
	RET

TEXT ·exchangeFloat32(SB), NOSPLIT, $0-32
	EXCHANGE(VMINPS, VMAXPS, VCMPPS)

TEXT ·exchangeFloat64(SB), NOSPLIT, $0-32
	EXCHANGE(VMINPD, VMAXPD, VCMPPD)
