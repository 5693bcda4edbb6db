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
