//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// These kernels compare values as they are stored, without widening them to float64.

// STEP_BACK ends a loop in which CX is the end of what has just been done. The last turn may
// overlap the one before it.
#define STEP_BACK(COUNT) \
	MOVQ    $COUNT, AX \
	SUBQ    AX, CX     \
	JEQ     4(PC)      \
	CMPQ    CX, AX     \
	CMOVQLT AX, CX     \
	JMP     next

// STEPS_WITHIN is the body of a kernel for one size of float. SIGNED turns the floats in its
// register into steps from zero, and EXCESS leaves in Y0 what is not zero if those in Y0 and
// Y1 are further apart than Y13 says. Y14 masks a float's magnitude.
#define STEPS_WITHIN(BROADCAST, SHIFT, SIGNED, EXCESS) \
	MOVQ      got+0(FP), DI    \
	MOVQ      want+8(FP), SI   \
	MOVQ      n+16(FP), CX     \
	MOVQ      most+24(FP), AX  \
	VMOVQ     AX, X13          \
	BROADCAST X13, Y13         \
	VPCMPEQQ  Y14, Y14, Y14    \
	VPSLLQ    $63, Y14, Y12    \
	SHIFT     $1, Y14, Y14     \
	VPXOR     Y15, Y15, Y15    \
	VPXOR     Y11, Y11, Y11    \
next:                          \
	VMOVDQU   -32(DI)(CX*1), Y0 \
	VMOVDQU   -32(SI)(CX*1), Y1 \
	SIGNED(Y0)                 \
	SIGNED(Y1)                 \
	EXCESS                     \
	VPOR      Y0, Y11, Y11     \
	STEP_BACK(32)              \
	VPTEST    Y11, Y11         \
	SETEQ     ret+32(FP)       \
	VZEROUPPER                 \
	RET

#define SIGNED16(Y) VPAND Y14, Y, Y2; VPSIGNW Y, Y2, Y
#define SIGNED32(Y) VPAND Y14, Y, Y2; VPSIGND Y, Y2, Y
#define SIGNED64(Y) VPAND Y14, Y, Y2; VPSUBQ Y2, Y15, Y3; VBLENDVPD Y, Y3, Y2, Y

#define EXCESS16 \
	VPMAXSW  Y0, Y1, Y2 \
	VPMINSW  Y0, Y1, Y3 \
	VPSUBW   Y3, Y2, Y0 \
	VPSUBUSW Y13, Y0, Y0

#define EXCESS32 \
	VPMAXSD Y0, Y1, Y2  \
	VPMINSD Y0, Y1, Y3  \
	VPSUBD  Y3, Y2, Y0  \
	VPMAXUD Y13, Y0, Y0 \
	VPXOR   Y13, Y0, Y0

#define EXCESS64 \
	VPCMPGTQ Y0, Y1, Y2   \
	VPSUBQ   Y1, Y0, Y0   \
	VPXOR    Y2, Y0, Y0   \
	VPSUBQ   Y2, Y0, Y0   \
	VPXOR    Y12, Y0, Y0  \
	VPXOR    Y12, Y13, Y3 \
	VPCMPGTQ Y3, Y0, Y0

// SCREEN_SHORTS is the body of a kernel for one type. LOAD reads 16 values as words, and
// SIZE bytes make one. GREATER and LESSER order them, and ABS gives their sizes.
#define SCREEN_SHORTS(LOAD, SIZE, GREATER, LESSER, ABS) \
	MOVQ         errs+0(FP), R8                 \
	MOVQ         got+8(FP), DI                  \
	MOVQ         want+16(FP), SI                \
	MOVQ         n+24(FP), CX                   \
	MOVQ         limits+32(FP), DX              \
	VPBROADCASTW ShortLimits_Abs(DX), Y8        \
	VPBROADCASTW ShortLimits_PassesUpTo(DX), Y9 \
	VPBROADCASTW ShortLimits_Base(DX), Y10      \
	VPBROADCASTW ShortLimits_Cap(DX), Y11       \
	VPBROADCASTW ShortLimits_Times(DX), Y12     \
	VPBROADCASTW ShortLimits_Fraction(DX), Y13  \
	VPXOR        Y14, Y14, Y14                  \
next:                                           \
	LOAD         (-16*SIZE)(DI)(CX*SIZE), Y0    \
	LOAD         (-16*SIZE)(SI)(CX*SIZE), Y1    \
	GREATER      Y0, Y1, Y2                     \
	LESSER       Y0, Y1, Y3                     \
	VPSUBW       Y3, Y2, Y2                     \
	ABS          Y1, Y1                         \
	VPMINUW      Y11, Y1, Y3                    \
	VPMULLW      Y12, Y3, Y3                    \
	VPMULHUW     Y13, Y1, Y4                    \
	VPADDUSW     Y4, Y3, Y3                     \
	VPADDUSW     Y10, Y3, Y3                    \
	VPMINUW      Y8, Y3, Y3                     \
	VPSUBUSW     Y3, Y2, Y3                     \
	VPOR         Y3, Y14, Y14                   \
	VPMINUW      Y9, Y2, Y3                     \
	VPCMPEQW     Y2, Y3, Y3                     \
	VPANDN       Y2, Y3, Y2                     \
	VMOVDQU      Y2, -32(R8)(CX*2)              \
	STEP_BACK(16)                               \
	VPTEST       Y14, Y14                       \
	SETEQ        ret+40(FP)                     \
	VZEROUPPER                                  \
	RET

TEXT ·stepsWithin16(SB), NOSPLIT, $0-33
	STEPS_WITHIN(VPBROADCASTW, VPSRLW, SIGNED16, EXCESS16)

TEXT ·stepsWithin32(SB), NOSPLIT, $0-33
	STEPS_WITHIN(VPBROADCASTD, VPSRLD, SIGNED32, EXCESS32)

TEXT ·stepsWithin64(SB), NOSPLIT, $0-33
	STEPS_WITHIN(VPBROADCASTQ, VPSRLQ, SIGNED64, EXCESS64)

TEXT ·screenInt8(SB), NOSPLIT, $0-41
	SCREEN_SHORTS(VPMOVSXBW, 1, VPMAXSW, VPMINSW, VPABSW)

TEXT ·screenUint8(SB), NOSPLIT, $0-41
	SCREEN_SHORTS(VPMOVZXBW, 1, VPMAXUW, VPMINUW, VMOVDQU)

TEXT ·screenInt16(SB), NOSPLIT, $0-41
	SCREEN_SHORTS(VMOVDQU, 2, VPMAXSW, VPMINSW, VPABSW)

TEXT ·screenUint16(SB), NOSPLIT, $0-41
	SCREEN_SHORTS(VMOVDQU, 2, VPMAXUW, VPMINUW, VMOVDQU)
