//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define UNORDERED 3
#define ORDERED 7
#define NOT_LESS_OR_EQUAL 6

TEXT ·addWeighted(SB), NOSPLIT, $0-32
	MOVQ         sums+0(FP), R8
	MOVQ         values+8(FP), SI
	MOVQ         step+16(FP), R9
	MOVQ         rows+24(FP), AX
	MOVQ         Rows_Starts(AX), R10
	MOVQ         (Rows_Starts+8)(AX), R11 // the rows that are left
	MOVQ         Rows_Scales(AX), R12
	MOVQ         Rows_Weights(AX), DX
	MOVQ         (Rows_Weights+8)(AX), CX // the length of a row
	VBROADCASTSD Rows_Least(AX), Y9
	MOVQ         CX, R13
	ANDQ         $-4, R13                 // the part of it in whole vectors

row:
	MOVQ         (R10), AX
	LEAQ         (R8)(AX*8), DI
	VBROADCASTSD (R12), Y8
	XORQ         BX, BX
	JMP          vectorsLeft

vector:
	VMULPD  (DX)(BX*8), Y8, Y0
	VMAXPD  Y9, Y0, Y0
	VMULPD  (SI)(BX*8), Y0, Y0
	VADDPD  (DI)(BX*8), Y0, Y0
	VMOVUPD Y0, (DI)(BX*8)
	ADDQ    $4, BX

vectorsLeft:
	CMPQ BX, R13
	JLT  vector
	JMP  cellsLeft

cell:
	VMULSD (DX)(BX*8), X8, X0
	VMAXSD X9, X0, X0
	VMULSD (SI)(BX*8), X0, X0
	VADDSD (DI)(BX*8), X0, X0
	VMOVSD X0, (DI)(BX*8)
	INCQ   BX

cellsLeft:
	CMPQ BX, CX
	JLT  cell

	LEAQ (SI)(R9*8), SI
	ADDQ $8, R10
	ADDQ $8, R12
	DECQ R11
	JNZ  row
	VZEROUPPER
	RET

TEXT ·divide(SB), NOSPLIT, $0-25
	MOVQ  sums+0(FP), DI
	MOVQ  totals+8(FP), SI
	MOVQ  n+16(FP), CX
	XORQ  BX, BX
	VPXOR Y2, Y2, Y2 // the lanes that have had a NaN

next:
	VMOVUPD (DI)(BX*8), Y0
	VDIVPD  (SI)(BX*8), Y0, Y0
	VMOVUPD Y0, (DI)(BX*8)
	VCMPPD  $UNORDERED, Y0, Y0, Y1
	VORPD   Y1, Y2, Y2
	ADDQ    $4, BX
	CMPQ    BX, CX
	JLT     next

	VPTEST Y2, Y2
	SETNE  ret+24(FP)
	VZEROUPPER
	RET

TEXT ·keepGreater(SB), NOSPLIT, $0-36
	MOVQ         best+0(FP), DI
	MOVQ         indices+8(FP), DX
	MOVQ         scores+16(FP), SI
	MOVQ         n+24(FP), CX
	MOVL         index+32(FP), AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	XORQ         BX, BX

next:
	VMOVUPS   (SI)(BX*4), Y0
	VMOVUPS   (DI)(BX*4), Y1
	VCMPPS    $NOT_LESS_OR_EQUAL, Y1, Y0, Y2 // greater, or one of them is NaN
	VCMPPS    $ORDERED, Y1, Y1, Y3           // the best is no NaN
	VANDPS    Y3, Y2, Y2
	VBLENDVPS Y2, Y0, Y1, Y1
	VMOVUPS   Y1, (DI)(BX*4)
	VMOVUPS   (DX)(BX*4), Y4
	VBLENDVPS Y2, Y8, Y4, Y4
	VMOVUPS   Y4, (DX)(BX*4)
	ADDQ      $8, BX
	CMPQ      BX, CX
	JLT       next
	VZEROUPPER
	RET
