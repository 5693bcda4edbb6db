//go:build !purego

#include "textflag.h"

// Conditions of VCMPPS and VCMPPD, which a NaN meets.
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

// This is shuffle, but it stores zeros in the bytes that are marked Keep.
TEXT ·shuffleOver(SB), NOSPLIT, $0-48
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    dstStep+24(FP), R8
	MOVQ    srcStep+32(FP), R9
	MOVQ    pattern+40(FP), AX
	VMOVDQU (AX), X7

next:
	VMOVDQU (SI), X0
	VPSHUFB X7, X0, X0
	VMOVDQU X0, (DI)
	ADDQ    R9, SI
	ADDQ    R8, DI
	DECQ    CX
	JNZ     next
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

TEXT ·countBetween(SB), NOSPLIT, $0-40
	MOVQ         values+0(FP), SI
	MOVQ         n+8(FP), CX
	VBROADCASTSD least+16(FP), Y8
	VBROADCASTSD greatest+24(FP), Y9
	XORQ         AX, AX

next:
	VMOVUPD (SI)(AX*8), Y0
	VCMPPD  $NOT_LE, Y0, Y8, Y1 // !(least <= v)
	VCMPPD  $NOT_LE, Y9, Y0, Y2 // !(v <= greatest)
	VORPD   Y1, Y2, Y1
	VTESTPD Y1, Y1
	JNE     done
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next

done:
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET
