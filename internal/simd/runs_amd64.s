//go:build !purego

#include "textflag.h"

// Each run is moved in whole vectors, of which the last overlaps the one before.
TEXT ·moveRuns(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ dstStep+24(FP), R8
	MOVQ srcStep+32(FP), R9
	MOVQ size+40(FP), DX
	SUBQ $32, DX // where the last vector starts

run:
	XORQ AX, AX

vector:
	VMOVDQU (SI)(AX*1), Y0
	VMOVDQU Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, DX
	JLT     vector

	VMOVDQU (SI)(DX*1), Y0
	VMOVDQU Y0, (DI)(DX*1)
	ADDQ    R8, DI
	ADDQ    R9, SI
	DECQ    CX
	JNZ     run
	VZEROUPPER
	RET
