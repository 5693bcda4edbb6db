//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Conditions of VCMPPD. A NaN meets only NOT_LE.
#define EQ 0x00
#define LT 0x11
#define LE 0x12
#define GT 0x1E
#define NOT_LE 0x16

#define ONE 0x3FF0000000000000
#define MINUS_ONE 0xBFF0000000000000
#define INFINITY 0x7FF0000000000000
#define SWAP_MIDDLE 0xD8

// LIMIT loads a field of the limits into Y7.
#define LIMIT(FIELD) VBROADCASTSD FIELD(DX), Y7

// ORDINALS loads coarse values, and leaves their steps from zero in Y, negated for negative
// ones. Y7 is the least normal float, and adding it puts smaller ones on a normal's scale.
#define ORDINALS(FROM, Y) \
	VMOVUPD   (FROM)(AX*8), Y \
	VANDPD    Y14, Y, Y4      \
	VMAXPD    Y7, Y4, Y5      \
	VADDPD    Y5, Y4, Y4      \
	VPSUBQ    Y4, Y7, Y5      \
	VPSUBQ    Y7, Y4, Y4      \
	VBLENDVPD Y, Y5, Y4, Y

// BELOW loads a limit into Y, less R13 steps unless it is zero.
#define BELOW(FIELD, X, Y) \
	MOVQ         FIELD(DX), AX \
	SUBQ         R13, AX       \
	ADCQ         $0, AX        \
	VMOVQ        AX, X         \
	VPBROADCASTQ X, Y

// SETTLE stores the errors, or goes to OTHERWISE unless all four pairs are usual. Y4 marks
// those that pass, Y6 those that fail, and Y10 those that raise an error.
#define SETTLE(OTHERWISE) \
	VORPD     Y4, Y6, Y6     \
	VANDNPD   Y6, Y10, Y6    \
	VMOVMSKPD Y6, BX         \
	CMPL      BX, $15        \
	JNE       OTHERWISE      \
	VANDNPD   Y2, Y4, Y2     \
	VANDPD    Y13, Y4, Y4    \
	VORPD     Y4, Y2, Y2     \
	VMOVUPD   Y2, (R8)(AX*8) \
	ADDQ      $4, AX         \
	CMPQ      AX, CX         \
	JLT       next           \
	JMP       done

TEXT ·screen(SB), NOSPLIT, $0-48
	MOVQ         errs+0(FP), R8
	MOVQ         p+8(FP), BX
	MOVQ         Pairs_Got(BX), DI
	MOVQ         Pairs_Want(BX), SI
	MOVQ         Pairs_Sizes(BX), R12
	MOVQ         Pairs_CoarseGot(BX), R9
	MOVQ         Pairs_CoarseWant(BX), R10
	MOVQ         to+24(FP), CX
	MOVQ         limits+32(FP), DX
	MOVQ         $MINUS_ONE, AX
	VMOVQ        AX, X13
	VPBROADCASTQ X13, Y13
	VPXOR        Y15, Y15, Y15
	VPCMPEQQ     Y14, Y14, Y14
	VPSLLQ       $63, Y14, Y12 // flipping this bit puts unsigned numbers in signed order
	VPSRLQ       $1, Y14, Y14  // an AND with it gives a float's absolute value
	MOVBLZX      Limits_ExactDistances(DX), R13
	XORL         $1, R13
	BELOW(Limits_PassesUpTo, X8, Y8)
	BELOW(Limits_PassingAtol, X9, Y9)
	MOVQ         $INFINITY, R13
	MOVQ         R13, R11
	SUBQ         Limits_Rel(DX), R11       // zero if no relative error matters
	SUBQ         Limits_ExactUpTo(DX), R13
	ORQ          Limits_Rtol(DX), R13      // zero if d alone decides
	MOVQ         from+16(FP), AX

next:
	VMOVUPD (DI)(AX*8), Y0
	VSUBPD  (SI)(AX*8), Y0, Y2
	VANDPD  Y14, Y2, Y2          // d
	VANDPD  (R12)(AX*8), Y14, Y3 // size
	LIMIT(Limits_Abs)
	VCMPPD  $NOT_LE, Y7, Y2, Y10
	VCMPPD  $EQ, Y15, Y2, Y11    // passes, whatever the tolerance

	TESTQ  R11, R11
	JEQ    signs
	VDIVPD Y3, Y2, Y4
	LIMIT(Limits_Rel)
	VCMPPD $GT, Y7, Y4, Y4
	VORPD  Y4, Y10, Y10

signs:
	CMPB   Limits_SeesSigns(DX), $0
	JEQ    steps
	VXORPD (SI)(AX*8), Y0, Y5
	VANDPD Y5, Y11, Y5
	VORPD  Y5, Y10, Y10

steps:
	CMPB     Limits_CountsSteps(DX), $0
	JEQ      quickly
	LIMIT(Limits_LeastNormal)
	ORDINALS(R9, Y6)
	ORDINALS(R10, Y1)
	VPCMPGTQ Y6, Y1, Y5
	VPSUBQ   Y1, Y6, Y4
	VPXOR    Y5, Y4, Y4
	VPSUBQ   Y5, Y4, Y4 // steps
	VPXOR    Y12, Y4, Y4
	LIMIT(Limits_Steps)
	VPXOR    Y12, Y7, Y7
	VPCMPGTQ Y7, Y4, Y5
	VPOR     Y5, Y10, Y10
	LIMIT(Limits_PassingSteps)
	VPXOR    Y12, Y7, Y7
	VPCMPGTQ Y4, Y7, Y5
	VPOR     Y5, Y11, Y11

	// Rounding d up matters only if it is on a limit, so Y8 and Y9 leave that out.
quickly:
	TESTQ  R13, R13
	JNE    carefully
	VCMPPD $LE, Y8, Y2, Y4
	VORPD  Y11, Y4, Y4
	VCMPPD $LE, Y9, Y2, Y6
	LIMIT(Limits_FailsOver)
	VCMPPD $GT, Y7, Y2, Y5
	VANDPD Y5, Y6, Y6
	SETTLE(carefully)

carefully:
	VMAXPD (SI)(AX*8), Y0, Y4
	VMINPD (SI)(AX*8), Y0, Y5
	VSUBPD Y2, Y4, Y0
	VADDPD Y2, Y5, Y1
	VCMPPD $GT, Y5, Y0, Y0
	VCMPPD $LT, Y4, Y1, Y1
	VORPD  Y1, Y0, Y0 // -1 where d was rounded down
	VPSUBQ Y0, Y2, Y0
	LIMIT(Limits_Rtol)
	VMULPD Y7, Y3, Y4
	VSUBPD Y4, Y0, Y0 // need
	LIMIT(Limits_Slack)
	VMULPD Y7, Y2, Y1
	LIMIT(Limits_Tiny)
	VADDPD Y7, Y1, Y1
	LIMIT(Limits_ExactUpTo)
	VCMPPD $GT, Y7, Y3, Y4
	VANDPD Y4, Y1, Y1 // doubt

	VADDPD Y1, Y0, Y6
	VSUBPD Y1, Y0, Y5
	LIMIT(Limits_PassesUpTo)
	VCMPPD $LE, Y7, Y6, Y4
	VORPD  Y11, Y4, Y4
	LIMIT(Limits_PassingAtol)
	VCMPPD $LE, Y7, Y6, Y6
	LIMIT(Limits_FailsOver)
	VCMPPD $GT, Y7, Y5, Y5
	VANDPD Y5, Y6, Y6
	SETTLE(done)

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

// This is screen for the pairs that pass by far, which takes no division. Y1 is d with the doubt
// added twice, so that it also covers the roundings here.
TEXT ·passClearly(SB), NOSPLIT, $0-48
	MOVQ         errs+0(FP), R8
	MOVQ         p+8(FP), BX
	MOVQ         Pairs_Got(BX), DI
	MOVQ         Pairs_Want(BX), SI
	MOVQ         Pairs_Sizes(BX), R12
	MOVQ         to+24(FP), CX
	MOVQ         limits+32(FP), DX
	MOVQ         $MINUS_ONE, AX
	VMOVQ        AX, X13
	VPBROADCASTQ X13, Y13
	VPXOR        Y15, Y15, Y15
	VPCMPEQQ     Y14, Y14, Y14
	VPSRLQ       $1, Y14, Y14
	VBROADCASTSD Limits_Slack(DX), Y6
	VADDPD       Y6, Y6, Y6
	VSUBPD       Y13, Y6, Y6 // 1 + 2*Slack
	VBROADCASTSD Limits_Tiny(DX), Y7
	VADDPD       Y7, Y7, Y7
	VBROADCASTSD Limits_Abs(DX), Y8
	VBROADCASTSD Limits_Rel(DX), Y9
	VBROADCASTSD Limits_Rtol(DX), Y10
	VBROADCASTSD Limits_PassesUpTo(DX), Y11
	MOVQ         from+16(FP), AX

next:
	VMOVUPD   (DI)(AX*8), Y0
	VSUBPD    (SI)(AX*8), Y0, Y0
	VANDPD    Y14, Y0, Y0          // d
	VANDPD    (R12)(AX*8), Y14, Y2 // size
	VMULPD    Y6, Y0, Y1
	VADDPD    Y7, Y1, Y1
	VMULPD    Y10, Y2, Y3
	VADDPD    Y11, Y3, Y3
	VCMPPD    $LE, Y3, Y1, Y3      // it passes
	VMULPD    Y9, Y2, Y4
	VCMPPD    $LE, Y4, Y1, Y4      // it does not raise Rel
	VCMPPD    $LE, Y8, Y0, Y5
	VANDPD    Y4, Y3, Y3
	VANDPD    Y5, Y3, Y3
	VCMPPD    $EQ, Y15, Y0, Y0
	VORPD     Y0, Y3, Y3
	VMOVMSKPD Y3, BX
	CMPL      BX, $15
	JNE       done
	VMOVUPD   Y13, (R8)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JLT       next

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

// MAGNITUDES stores those of the four complex numbers in A and B. The maximum and the
// minimum take their operands in opposite orders, so that one of them passes on a NaN.
#define MAGNITUDES(A, B, DST) \
	VUNPCKLPD B, A, Y4             \
	VUNPCKHPD B, A, Y5             \
	VANDPD    Y14, Y4, Y4          \
	VANDPD    Y14, Y5, Y5          \
	VMAXPD    Y4, Y5, Y6           \
	VMINPD    Y5, Y4, Y7           \
	VDIVPD    Y6, Y7, Y7           \
	VMULPD    Y7, Y7, Y7           \
	VADDPD    Y13, Y7, Y7          \
	VSQRTPD   Y7, Y7               \
	VMULPD    Y6, Y7, Y7           \
	VORPD     Y4, Y5, Y4           \
	VPCMPEQQ  Y15, Y4, Y4          \
	VANDNPD   Y7, Y4, Y7           \
	VPERMPD   $SWAP_MIDDLE, Y7, Y7 \
	VMOVUPD   Y7, (DST)(AX*8)

TEXT ·measureComplex(SB), NOSPLIT, $0-40
	MOVQ         distances+0(FP), R8
	MOVQ         sizes+8(FP), R9
	MOVQ         got+16(FP), DI
	MOVQ         want+24(FP), SI
	MOVQ         n+32(FP), CX
	MOVQ         $ONE, AX
	VMOVQ        AX, X13
	VPBROADCASTQ X13, Y13
	VPXOR        Y15, Y15, Y15
	VPCMPEQQ     Y14, Y14, Y14
	VPSRLQ       $1, Y14, Y14  // an AND with it gives a float's absolute value
	XORQ         AX, AX

next:
	VMOVUPD (DI), Y0
	VMOVUPD 32(DI), Y1
	VMOVUPD (SI), Y2
	VMOVUPD 32(SI), Y3
	VSUBPD  Y2, Y0, Y0
	VSUBPD  Y3, Y1, Y1
	MAGNITUDES(Y0, Y1, R8)
	MAGNITUDES(Y2, Y3, R9)
	ADDQ    $64, DI
	ADDQ    $64, SI
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next
	VZEROUPPER
	RET
