//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Conditions of VCMPPD. A NaN meets only NOT_LE and NOT_GT.
#define LT 0x11
#define GT 0x1E
#define NOT_LE 0x16
#define NOT_GT 0x1A

TEXT ·countWithin(SB), NOSPLIT, $0-40
	MOVQ         got+0(FP), DI
	MOVQ         want+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         limits+24(FP), DX
	VBROADCASTSD Limits_Abs(DX), Y8
	VBROADCASTSD Limits_Rel(DX), Y9
	VBROADCASTSD Limits_Atol(DX), Y10
	VBROADCASTSD Limits_Rtol(DX), Y11
	VBROADCASTSD Limits_Steps(DX), Y12
	VBROADCASTSD Limits_PassingSteps(DX), Y13
	VPCMPEQQ     Y14, Y14, Y14
	VPSRLQ       $1, Y14, Y14     // MaxInt64; an AND with it gives a float's absolute value
	XORQ         AX, AX

next:
	VMOVUPD (DI)(AX*8), Y0
	VMOVUPD (SI)(AX*8), Y1
	VSUBPD  Y1, Y0, Y2
	VANDPD  Y14, Y2, Y2    // d
	VANDPD  Y14, Y1, Y3    // |want|

	VPSUBQ    Y1, Y0, Y4
	VPSUBQ    Y0, Y1, Y5
	VBLENDVPD Y4, Y5, Y4, Y4  // the distance between the bits of got and want
	VPXOR     Y0, Y1, Y5      // negative where the signs differ
	VBLENDVPD Y5, Y14, Y4, Y4 // steps

	// Y0 marks the pairs that break any limit.
	VCMPPD   $NOT_LE, Y8, Y2, Y0 // !(d <= Abs)
	VMULPD   Y9, Y3, Y5
	VCMPPD   $GT, Y5, Y2, Y5     // d > Rel*|want|
	VORPD    Y5, Y0, Y0
	VPCMPGTQ Y12, Y4, Y5         // steps > Steps
	VORPD    Y5, Y0, Y0
	VMULPD   Y11, Y3, Y5
	VADDPD   Y10, Y5, Y5
	VCMPPD   $LT, Y5, Y2, Y5     // d < Atol + Rtol*|want|
	VPCMPGTQ Y13, Y4, Y6         // steps > PassingSteps
	VANDNPD  Y6, Y5, Y5          // neither way of passing holds
	VORPD    Y5, Y0, Y0
	VTESTPD  Y0, Y0
	JNE      done
	ADDQ     $4, AX
	CMPQ     AX, CX
	JLT      next

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// LIMIT loads a field of the limits into Y7.
#define LIMIT(FIELD) VBROADCASTSD FIELD(DX), Y7

// ORDINALS turns the bits in Y, which are negative if their float is, into a count of
// floats from zero. Y13 masks a float's magnitude.
#define ORDINALS(Y) \
	VPAND     Y13, Y, Y6 \
	VPSUBQ    Y6, Y15, Y7 \
	VBLENDVPD Y, Y7, Y6, Y

TEXT ·measureFailures(SB), NOSPLIT, $0-40
	MOVQ     got+0(FP), DI
	MOVQ     want+8(FP), SI
	MOVQ     n+16(FP), CX
	MOVQ     limits+24(FP), DX
	VPXOR    Y15, Y15, Y15
	VPCMPEQQ Y11, Y11, Y11
	VPSLLQ   $63, Y11, Y12     // flipping this bit puts unsigned numbers in signed order
	VPSRLQ   $1, Y11, Y14      // an AND with it gives a float's absolute value
	VMOVDQU  Y14, Y13
	LIMIT(FailureLimits_Steps)
	VPXOR    Y12, Y7, Y8
	LIMIT(FailureLimits_PassingSteps)
	VPXOR    Y12, Y7, Y9
	XORQ     AX, AX
	MOVBLZX  FailureLimits_Narrow(DX), BX
	TESTL    BX, BX
	JEQ      next
	VPSRLQ   $33, Y11, Y13

next:
	VMOVUPD (DI)(AX*8), Y0
	VMOVUPD (SI)(AX*8), Y1
	VSUBPD  Y1, Y0, Y2
	VANDPD  Y14, Y2, Y2    // d
	VANDPD  Y14, Y1, Y3    // |want|

	// Y10 marks the pairs that break any limit.
	LIMIT(FailureLimits_Abs)
	VCMPPD $NOT_LE, Y7, Y2, Y10
	VDIVPD Y3, Y2, Y4
	LIMIT(FailureLimits_Rel)
	VCMPPD $GT, Y7, Y4, Y4
	VORPD  Y4, Y10, Y10

	LIMIT(FailureLimits_Rtol)
	VMULPD Y7, Y3, Y4
	VSUBPD Y4, Y2, Y4          // need
	LIMIT(FailureLimits_Slack)
	VMULPD Y7, Y2, Y5
	LIMIT(FailureLimits_Tiny)
	VADDPD Y7, Y5, Y5          // doubt
	VSUBPD Y5, Y4, Y6
	LIMIT(FailureLimits_Atol)
	VCMPPD $NOT_GT, Y7, Y6, Y6
	VORPD  Y6, Y10, Y10
	LIMIT(FailureLimits_Caution)
	VMULPD Y7, Y5, Y5
	VADDPD Y5, Y4, Y4
	LIMIT(FailureLimits_PassingAtol)
	VCMPPD $NOT_LE, Y7, Y4, Y4
	VORPD  Y4, Y10, Y10

	TESTL      BX, BX
	JEQ        steps
	VCVTPD2PSY Y0, X0
	VCVTPD2PSY Y1, X1
	VPMOVSXDQ  X0, Y0
	VPMOVSXDQ  X1, Y1

steps:
	ORDINALS(Y0)
	ORDINALS(Y1)
	VPCMPGTQ  Y0, Y1, Y6
	VPSUBQ    Y1, Y0, Y4
	VPSUBQ    Y0, Y1, Y5
	VBLENDVPD Y6, Y5, Y4, Y4 // steps
	VPXOR     Y12, Y4, Y4
	VPCMPGTQ  Y8, Y4, Y5     // steps > Steps
	VPOR      Y5, Y10, Y10
	VPCMPGTQ  Y9, Y4, Y5     // steps > PassingSteps
	VPXOR     Y11, Y5, Y5
	VPOR      Y5, Y10, Y10

	VTESTPD Y10, Y10
	JNE     done
	VMOVUPD Y2, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

#define ONE 0x3FF0000000000000
#define SWAP_MIDDLE 0xD8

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
