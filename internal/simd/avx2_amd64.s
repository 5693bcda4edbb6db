//go:build !purego

#include "textflag.h"

// Conditions of VCMPPS and VCMPPD. A NaN meets only NOT_LE and UNORDERED.
#define LT 0x11
#define GT 0x1E
#define NOT_LE 0x16
#define UNORDERED 3

#define NUMPY_NAN32 0x7FC00000

// ADD_ROWS is the body of an addKernel. For each 32-byte column, it holds the sums in Y0
// and adds the rows to them in order.
#define ADD_ROWS(ADD) \
	MOVQ    sums+0(FP), DI    \
	MOVQ    rows+8(FP), SI    \
	MOVQ    width+16(FP), BX  \
	MOVQ    stride+24(FP), DX \
column:                       \
	VMOVDQU (DI), Y0          \
	MOVQ    SI, AX            \
	MOVQ    count+32(FP), CX  \
row:                          \
	ADD     (AX), Y0, Y0      \
	ADDQ    DX, AX            \
	DECQ    CX                \
	JNE     row               \
	VMOVDQU Y0, (DI)          \
	ADDQ    $32, DI           \
	ADDQ    $32, SI           \
	SUBQ    $32, BX           \
	JNE     column            \
	VZEROUPPER                \
	RET

TEXT ·addFloat32(SB), NOSPLIT, $0-40
	ADD_ROWS(VADDPS)

TEXT ·addFloat64(SB), NOSPLIT, $0-40
	ADD_ROWS(VADDPD)

// The loop loads the next window before it stores the current one. Windows may overlap,
// and a load that follows an overlapping store has to wait for it.
TEXT ·shuffle(SB), NOSPLIT, $0-48
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    dstStep+24(FP), R8
	MOVQ    srcStep+32(FP), R9
	MOVQ    pattern+40(FP), AX
	VMOVDQU (AX), X7
	VMOVDQU (SI), X0
	VMOVDQU (DI), X1

next:
	VPSHUFB   X7, X0, X2
	VPBLENDVB X7, X1, X2, X2 // bytes marked Keep come from dst
	DECQ      CX
	JLE       last
	ADDQ      R9, SI
	VMOVDQU   (SI), X0
	VMOVDQU   (DI)(R8*1), X1
	VMOVDQU   X2, (DI)
	ADDQ      R8, DI
	JMP       next

last:
	VMOVDQU X2, (DI)
	RET

TEXT ·widen(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	XORQ AX, AX

next:
	VCVTPS2PD (SI)(AX*4), Y0
	VMOVUPD   Y0, (DI)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JLT       next
	VZEROUPPER
	RET

TEXT ·narrow(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVL         $NUMPY_NAN32, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, X7
	XORQ         AX, AX

next:
	VCVTPD2PSY (SI)(AX*8), X0
	VCMPPS     $UNORDERED, X0, X0, X1
	VBLENDVPS  X1, X7, X0, X0
	VMOVUPS    X0, (DI)(AX*4)
	ADDQ       $4, AX
	CMPQ       AX, CX
	JLT        next
	VZEROUPPER
	RET

TEXT ·countWithin(SB), NOSPLIT, $0-40
	MOVQ         got+0(FP), DI
	MOVQ         want+8(FP), SI
	MOVQ         n+16(FP), CX
	MOVQ         limits+24(FP), DX
	VBROADCASTSD 0(DX), Y8        // Abs
	VBROADCASTSD 8(DX), Y9        // Rel
	VBROADCASTSD 16(DX), Y10      // Atol
	VBROADCASTSD 24(DX), Y11      // Rtol
	VBROADCASTSD 32(DX), Y12      // Steps
	VBROADCASTSD 40(DX), Y13      // PassingSteps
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
