//go:build !purego

#include "textflag.h"

#define LT 0x11
#define INFINITY 0x7FF0000000000000
#define SWAP_MIDDLE 0xD8

// RAISE leaves the greater of two signed numbers in the second.
#define RAISE(FROM, TO) \
	VPCMPGTQ  TO, FROM, Y7 \
	VBLENDVPD Y7, FROM, TO, TO

// SURVEY takes in one vector. Y5 counts the negative values.
#define SURVEY(OFFSET, GREATEST) \
	VMOVDQU OFFSET(SI), Y4 \
	VPSRLQ  $63, Y4, Y6    \
	VPADDQ  Y6, Y5, Y5     \
	RAISE(Y4, GREATEST)

TEXT ·survey(SB), NOSPLIT, $0-32
	MOVQ     ranks+0(FP), SI
	MOVQ     n+8(FP), CX
	VPCMPEQQ Y0, Y0, Y0 // four maxima, so that none waits for another
	VMOVDQU  Y0, Y1
	VMOVDQU  Y0, Y2
	VMOVDQU  Y0, Y3
	VPXOR    Y5, Y5, Y5

four:
	CMPQ CX, $16
	JLT  one
	SURVEY(0, Y0)
	SURVEY(32, Y1)
	SURVEY(64, Y2)
	SURVEY(96, Y3)
	ADDQ $128, SI
	SUBQ $16, CX
	JMP  four

one:
	TESTQ CX, CX
	JEQ   done
	SURVEY(0, Y0)
	ADDQ  $32, SI
	SUBQ  $4, CX
	JMP   one

done:
	RAISE(Y1, Y0)
	RAISE(Y3, Y2)
	RAISE(Y2, Y0)
	VPERMQ  $0x4E, Y0, Y1 // the other half
	RAISE(Y1, Y0)
	VPSHUFD $0x4E, Y0, Y1 // the other value of each half
	RAISE(Y1, Y0)
	VPERMQ  $0x4E, Y5, Y6
	VPADDQ  Y6, Y5, Y5
	VPSHUFD $0x4E, Y5, Y6
	VPADDQ  Y6, Y5, Y5
	VMOVQ   X5, passes+16(FP)
	VMOVQ   X0, greatest+24(FP)
	VZEROUPPER
	RET

TEXT ·halve(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX

next:
	VMOVDQU     (SI), Y0
	VPUNPCKLQDQ 32(SI), Y0, Y1
	VPUNPCKHQDQ 32(SI), Y0, Y2
	RAISE(Y1, Y2)
	VPERMQ      $SWAP_MIDDLE, Y2, Y2
	VMOVDQU     Y2, (DI)
	ADDQ        $64, SI
	ADDQ        $32, DI
	SUBQ        $4, CX
	JGT         next
	VZEROUPPER
	RET

TEXT ·gather(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ apart+24(FP), DX
	SHLQ $3, DX
	LEAQ (DX)(DX*2), BX

next:
	VMOVQ   (SI), X0
	VMOVHPD (SI)(DX*1), X0, X0
	VMOVQ   (SI)(DX*2), X1
	VMOVHPD (SI)(BX*1), X1, X1
	VMOVDQU X0, (DI)
	VMOVDQU X1, 16(DI)
	LEAQ    (SI)(DX*4), SI
	ADDQ    $32, DI
	SUBQ    $4, CX
	JGT     next
	RET

TEXT ·raiseHeat(SB), NOSPLIT, $0-40
	MOVQ         heat+0(FP), DI
	MOVQ         ranks+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD least+24(FP), Y8
	VBROADCASTSD most+32(FP), Y9
	MOVQ         $INFINITY, AX
	VMOVQ        AX, X10
	VPBROADCASTQ X10, Y10
	VPXOR        Y11, Y11, Y11

next:
	VMOVDQU    (SI), Y0
	VCMPPD     $LT, Y10, Y0, Y1
	VANDNPD    Y10, Y1, Y1 // infinity for errors that are not finite, and else zero
	VMAXPD     Y8, Y0, Y2
	VMINPD     Y9, Y2, Y2
	VMAXPD     Y1, Y2, Y2
	VPCMPGTQ   Y0, Y11, Y3
	VANDNPD    Y2, Y3, Y2  // zero for negative ranks
	VCVTPD2PSY Y2, X2
	VMAXPS     (DI), X2, X2
	VMOVUPS    X2, (DI)
	ADDQ       $32, SI
	ADDQ       $16, DI
	SUBQ       $4, CX
	JGT        next
	VZEROUPPER
	RET

TEXT ·surveyShorts(SB), NOSPLIT, $0-32
	MOVQ  ranks+0(FP), SI
	MOVQ  n+8(FP), CX
	XORQ  DX, DX // the bytes of ranks that are zero
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1

next:
	VMOVDQU   (SI), Y2
	VPMAXUW   Y2, Y0, Y0
	VPCMPEQW  Y2, Y1, Y2
	VPMOVMSKB Y2, AX
	POPCNTL   AX, AX
	ADDQ      AX, DX
	ADDQ      $32, SI
	SUBQ      $16, CX
	JGT       next

	SHRQ         $1, DX
	MOVQ         DX, passes+16(FP)
	VEXTRACTI128 $1, Y0, X2
	VPMAXUW      X2, X0, X0
	VPCMPEQW     X1, X1, X1
	VPXOR        X1, X0, X0 // there is only an instruction for the least
	VPHMINPOSUW  X0, X0
	VPXOR        X1, X0, X0
	VPEXTRW      $0, X0, AX
	MOVQ         AX, greatest+24(FP)
	VZEROUPPER
	RET

// PAIRS leaves the greater of each two words as a doubleword.
#define PAIRS(OFFSET, Y) \
	VMOVDQU OFFSET(SI), Y \
	VPSLLD  $16, Y, Y2    \
	VPMAXUW Y2, Y, Y      \
	VPSRLD  $16, Y, Y

TEXT ·halveShorts(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX

next:
	PAIRS(0, Y0)
	PAIRS(32, Y1)
	VPACKUSDW Y1, Y0, Y0
	VPERMQ    $SWAP_MIDDLE, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $64, SI
	ADDQ      $32, DI
	SUBQ      $16, CX
	JGT       next
	VZEROUPPER
	RET

// FOUR_SHORTS gathers four ranks into X0, from a place on.
#define FOUR_SHORTS(PLACE) \
	VPINSRW $(PLACE), (SI), X0, X0         \
	VPINSRW $(PLACE+1), (SI)(DX*1), X0, X0 \
	VPINSRW $(PLACE+2), (SI)(DX*2), X0, X0 \
	VPINSRW $(PLACE+3), (SI)(BX*1), X0, X0 \
	LEAQ    (SI)(DX*4), SI

TEXT ·gatherShorts(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ apart+24(FP), DX
	SHLQ $1, DX
	LEAQ (DX)(DX*2), BX

next:
	VPXOR   X0, X0, X0 // so that no turn waits for the last
	FOUR_SHORTS(0)
	FOUR_SHORTS(4)
	VMOVDQU X0, (DI)
	ADDQ    $16, DI
	SUBQ    $8, CX
	JGT     next
	RET

TEXT ·raiseHeatShorts(SB), NOSPLIT, $0-24
	MOVQ heat+0(FP), DI
	MOVQ ranks+8(FP), SI
	MOVQ n+16(FP), CX

next:
	VPMOVZXWD (SI), Y0
	VCVTDQ2PS Y0, Y0
	VMAXPS    (DI), Y0, Y0
	VMOVUPS   Y0, (DI)
	ADDQ      $16, SI
	ADDQ      $32, DI
	SUBQ      $8, CX
	JGT       next
	VZEROUPPER
	RET
