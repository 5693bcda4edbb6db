//go:build !purego

#include "textflag.h"

#define UNORDERED 3

// PICK_AT runs STEP, which picks between Y0 and Y1 into Y0, on the vectors at an offset.
#define PICK_AT(OFFSET, STEP) \
	VMOVDQU (SI)(OFFSET*1), Y0 \
	VMOVDQU (DX)(OFFSET*1), Y1 \
	STEP                       \
	VMOVDQU Y0, (DI)(OFFSET*1)

// PICK is the body of a pickKernel. The last vector of a run ends where the run does,
// so it may overlap the one before. BX is its offset, and Y7 holds sign bits.
#define PICK(STEP) \
	MOVQ     dst+0(FP), DI     \
	MOVQ     a+8(FP), SI       \
	MOVQ     b+16(FP), DX      \
	MOVQ     width+24(FP), R8  \
	MOVQ     stride+32(FP), R9 \
	MOVQ     count+40(FP), CX  \
	VPCMPEQQ Y7, Y7, Y7        \
	VPSLLQ   $63, Y7, Y7       \
	XORQ     AX, AX            \
	MOVQ     R8, BX            \
	SUBQ     $32, BX           \
	CMOVQLT  AX, BX            \
run:                           \
	XORQ     AX, AX            \
	CMPQ     AX, BX            \
	JGE      last              \
vector:                        \
	PICK_AT(AX, STEP)          \
	ADDQ     $32, AX           \
	CMPQ     AX, BX            \
	JLT      vector            \
last:                          \
	PICK_AT(BX, STEP)          \
	ADDQ     R8, DI            \
	ADDQ     R9, SI            \
	ADDQ     R9, DX            \
	DECQ     CX                \
	JNE      run               \
	VZEROUPPER                 \
	RET

#define PLAIN(OP) OP Y1, Y0, Y0

// OP gives Y1 if the two are equal or either is NaN. BLEND then restores any NaN of Y0.
#define KEEP_NAN(OP, CMP, BLEND) \
	OP    Y1, Y0, Y1             \
	CMP   $UNORDERED, Y0, Y0, Y2 \
	BLEND Y2, Y0, Y1, Y0

// AVX2 has no maximum of 64-bit integers. These keep Y0 where LEFT > RIGHT, and else take Y1.
#define SIGNED64(LEFT, RIGHT) \
	VPCMPGTQ  RIGHT, LEFT, Y2 \
	VBLENDVPD Y2, Y0, Y1, Y0

// Flipping the sign bits puts unsigned numbers in signed order.
#define UNSIGNED64(LEFT, RIGHT) \
	VPXOR Y7, LEFT, Y3  \
	VPXOR Y7, RIGHT, Y4 \
	SIGNED64(Y3, Y4)

TEXT ·maxFloat32(SB), NOSPLIT, $0-48
	PICK(KEEP_NAN(VMAXPS, VCMPPS, VBLENDVPS))

TEXT ·maxFloat64(SB), NOSPLIT, $0-48
	PICK(KEEP_NAN(VMAXPD, VCMPPD, VBLENDVPD))

TEXT ·maxInt8(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXSB))

TEXT ·maxInt16(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXSW))

TEXT ·maxInt32(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXSD))

TEXT ·maxInt64(SB), NOSPLIT, $0-48
	PICK(SIGNED64(Y0, Y1))

TEXT ·maxUint8(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXUB))

TEXT ·maxUint16(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXUW))

TEXT ·maxUint32(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMAXUD))

TEXT ·maxUint64(SB), NOSPLIT, $0-48
	PICK(UNSIGNED64(Y0, Y1))

TEXT ·minFloat32(SB), NOSPLIT, $0-48
	PICK(KEEP_NAN(VMINPS, VCMPPS, VBLENDVPS))

TEXT ·minFloat64(SB), NOSPLIT, $0-48
	PICK(KEEP_NAN(VMINPD, VCMPPD, VBLENDVPD))

TEXT ·minInt8(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINSB))

TEXT ·minInt16(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINSW))

TEXT ·minInt32(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINSD))

TEXT ·minInt64(SB), NOSPLIT, $0-48
	PICK(SIGNED64(Y1, Y0))

TEXT ·minUint8(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINUB))

TEXT ·minUint16(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINUW))

TEXT ·minUint32(SB), NOSPLIT, $0-48
	PICK(PLAIN(VPMINUD))

TEXT ·minUint64(SB), NOSPLIT, $0-48
	PICK(UNSIGNED64(Y1, Y0))
