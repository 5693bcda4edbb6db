//go:build !purego

#include "textflag.h"

// TRANSPOSE is the body of a transposeKernel. SQUARE moves one square, whose rows have BYTES.
// It finds three times the strides in R10 and R11, and leaves SI at the next square.
#define TRANSPOSE(BYTES, SQUARE) \
	MOVQ dst+0(FP), DI        \
	MOVQ src+8(FP), SI        \
	MOVQ dstStride+16(FP), R8 \
	MOVQ srcStride+24(FP), R9 \
	MOVQ count+32(FP), CX     \
	LEAQ (R8)(R8*2), R10      \
	LEAQ (R9)(R9*2), R11      \
next:                         \
	SQUARE                    \
	ADDQ $BYTES, DI           \
	DECQ CX                   \
	JNZ  next                 \
	VZEROUPPER                \
	RET

#define LOAD4(MOVE, A, B, C, D) \
	MOVE (SI), A        \
	MOVE (SI)(R9*1), B  \
	MOVE (SI)(R9*2), C  \
	MOVE (SI)(R11*1), D \
	LEAQ (SI)(R9*4), SI

#define STORE4(TO, A, B, C, D) \
	VMOVDQU A, (TO)       \
	VMOVDQU B, (TO)(R8*1) \
	VMOVDQU C, (TO)(R8*2) \
	VMOVDQU D, (TO)(R10*1)

// STORE_HALVES stores four rows of 8 bytes.
#define STORE_HALVES(TO, A, B) \
	VMOVQ   A, (TO)       \
	VMOVHPS A, (TO)(R8*1) \
	VMOVQ   B, (TO)(R8*2) \
	VMOVHPS B, (TO)(R10*1)

// ZIP interleaves the words of A and B, and leaves the first half of those in A and the rest in B.
#define ZIP(LOW, HIGH, A, B) \
	HIGH    B, A, X8 \
	LOW     B, A, A  \
	VMOVDQA X8, B

#define ZIP2(A, B) ZIP(VPUNPCKLWD, VPUNPCKHWD, A, B)
#define ZIP4(A, B) ZIP(VPUNPCKLDQ, VPUNPCKHDQ, A, B)
#define ZIP8(A, B) ZIP(VPUNPCKLQDQ, VPUNPCKHQDQ, A, B)

#define SQUARE1 \
	LOAD4(VMOVQ, X0, X1, X2, X3) \
	LOAD4(VMOVQ, X4, X5, X6, X7) \
	VPUNPCKLBW X1, X0, X0        \
	VPUNPCKLBW X3, X2, X2        \
	VPUNPCKLBW X5, X4, X4        \
	VPUNPCKLBW X7, X6, X6        \
	ZIP2(X0, X2)                 \
	ZIP2(X4, X6)                 \
	ZIP4(X0, X4)                 \
	ZIP4(X2, X6)                 \
	LEAQ (DI)(R8*4), AX          \
	STORE_HALVES(DI, X0, X4)     \
	STORE_HALVES(AX, X2, X6)

#define SQUARE2 \
	LOAD4(VMOVDQU, X0, X1, X2, X3) \
	LOAD4(VMOVDQU, X4, X5, X6, X7) \
	ZIP2(X0, X1)                   \
	ZIP2(X2, X3)                   \
	ZIP2(X4, X5)                   \
	ZIP2(X6, X7)                   \
	ZIP4(X0, X2)                   \
	ZIP4(X1, X3)                   \
	ZIP4(X4, X6)                   \
	ZIP4(X5, X7)                   \
	ZIP8(X0, X4)                   \
	ZIP8(X2, X6)                   \
	ZIP8(X1, X5)                   \
	ZIP8(X3, X7)                   \
	LEAQ (DI)(R8*4), AX            \
	STORE4(DI, X0, X4, X2, X6)     \
	STORE4(AX, X1, X5, X3, X7)

#define SQUARE4 \
	LOAD4(VMOVDQU, X0, X1, X2, X3) \
	ZIP4(X0, X1)                   \
	ZIP4(X2, X3)                   \
	ZIP8(X0, X2)                   \
	ZIP8(X1, X3)                   \
	STORE4(DI, X0, X2, X1, X3)

// Each register gets the same half of two rows, so that the cells never cross its middle.
#define SQUARE8 \
	VMOVDQU     (SI), X0                      \
	VMOVDQU     (SI)(R9*1), X1                \
	VMOVDQU     16(SI), X2                    \
	VMOVDQU     16(SI)(R9*1), X3              \
	VINSERTI128 $1, (SI)(R9*2), Y0, Y0        \
	VINSERTI128 $1, (SI)(R11*1), Y1, Y1       \
	VINSERTI128 $1, 16(SI)(R9*2), Y2, Y2      \
	VINSERTI128 $1, 16(SI)(R11*1), Y3, Y3     \
	LEAQ        (SI)(R9*4), SI                \
	VPUNPCKLQDQ Y1, Y0, Y4                    \
	VPUNPCKHQDQ Y1, Y0, Y5                    \
	VPUNPCKLQDQ Y3, Y2, Y6                    \
	VPUNPCKHQDQ Y3, Y2, Y7                    \
	STORE4(DI, Y4, Y5, Y6, Y7)

TEXT ·transpose1(SB), NOSPLIT, $0-40
	TRANSPOSE(8, SQUARE1)

TEXT ·transpose2(SB), NOSPLIT, $0-40
	TRANSPOSE(16, SQUARE2)

TEXT ·transpose4(SB), NOSPLIT, $0-40
	TRANSPOSE(16, SQUARE4)

TEXT ·transpose8(SB), NOSPLIT, $0-40
	TRANSPOSE(32, SQUARE8)

TEXT ·prefetchRows(SB), NOSPLIT, $0-32
	MOVQ  src+0(FP), SI
	MOVQ  stride+8(FP), R9
	MOVQ  count+16(FP), CX
	MOVQ  size+24(FP), DX
	MOVQ  R9, AX
	IMULQ CX, AX
	LEAQ  (SI)(AX*2), SI

next:
	PREFETCHT0 (SI)
	PREFETCHT0 -1(SI)(DX*1)
	ADDQ       R9, SI
	DECQ       CX
	JNZ        next
	RET
