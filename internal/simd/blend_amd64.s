//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define UNORDERED 3
#define NUMPY_NAN32 0x7FC00000
#define DISPUTED 2
#define DISPUTED_IN_ANY_BYTE 0x02020202

// A pattern for VPSHUFB that gathers the low bytes of four 32-bit lanes.
#define LOW_BYTES 0x0C080400

#define LOAD_MIXTURE \
	MOVQ m+0(FP), AX             \
	MOVQ Mixture_Items(AX), R8   \
	MOVQ Mixture_Sums(AX), R9    \
	MOVQ Mixture_Weights(AX), R10 \
	MOVQ Mixture_States(AX), R11

#define BROADCAST(VALUE, X) \
	MOVL         $VALUE, AX \
	VMOVD        AX, X      \
	VPBROADCASTD X, X

TEXT ·mixAdd(SB), NOSPLIT, $0-56
	LOAD_MIXTURE
	MOVQ         first+8(FP), BX
	MOVQ         values+16(FP), SI
	MOVQ         weights+24(FP), DX
	MOVQ         n+32(FP), CX
	VBROADCASTSD scale+40(FP), Y8
	VBROADCASTSD least+48(FP), Y9
	VPXOR        X10, X10, X10
	BROADCAST(DISPUTED, X11)
	BROADCAST(LOW_BYTES, X12)

next:
	VMOVDQU   (SI), X0          // the values
	VPMOVZXBD (R11)(BX*1), X1   // the states
	VPCMPEQD  X10, X1, X2       // which cells have no value yet
	VPMOVSXDQ X2, Y3

	VMULPD    (DX), Y8, Y4
	VMAXPD    Y9, Y4, Y4        // the weights
	VCVTPS2PD X0, Y5
	VMULPD    Y4, Y5, Y5
	VADDPD    (R9)(BX*8), Y5, Y6
	VBLENDVPD Y3, Y5, Y6, Y6
	VMOVUPD   Y6, (R9)(BX*8)
	VADDPD    (R10)(BX*8), Y4, Y6
	VBLENDVPD Y3, Y4, Y6, Y6
	VMOVUPD   Y6, (R10)(BX*8)

	VMOVDQU   (R8)(BX*4), X6
	VBLENDVPS X2, X0, X6, X6    // each cell's first value
	VMOVDQU   X6, (R8)(BX*4)
	VPCMPEQD  X0, X6, X6        // -1 where the bits are the same
	VPADDD    X11, X6, X6       // so 1 there, and 2 elsewhere
	VPMAXSD   X1, X6, X6
	VPSHUFB   X12, X6, X6
	VMOVD     X6, (R11)(BX*1)

	ADDQ $16, SI
	ADDQ $32, DX
	ADDQ $4, BX
	SUBQ $4, CX
	JNE  next
	VZEROUPPER
	RET

TEXT ·mixFinish(SB), NOSPLIT, $0-16
	LOAD_MIXTURE
	MOVQ n+8(FP), CX
	BROADCAST(DISPUTED, X11)
	BROADCAST(NUMPY_NAN32, X12)
	XORQ BX, BX

next:
	TESTL      $DISPUTED_IN_ANY_BYTE, (R11)(BX*1)
	JEQ        skip
	VMOVUPD    (R9)(BX*8), Y0
	VDIVPD     (R10)(BX*8), Y0, Y0
	VCVTPD2PSY Y0, X0
	VCMPPS     $UNORDERED, X0, X0, X1
	VBLENDVPS  X1, X12, X0, X0  // the means
	VPMOVZXBD  (R11)(BX*1), X1
	VPCMPEQD   X11, X1, X1      // which cells take them
	VMOVDQU    (R8)(BX*4), X2
	VBLENDVPS  X1, X0, X2, X2
	VMOVDQU    X2, (R8)(BX*4)

skip:
	ADDQ $4, BX
	CMPQ BX, CX
	JLT  next
	VZEROUPPER
	RET
