//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. Each is an operation and a size of number, and
// VECTOR encodes it as D = N operation M, for registers given by their numbers.
#define VECTOR(INSTRUCTION, D, N, M) WORD $(INSTRUCTION | (M<<16) | (N<<5) | D)

#define CMGT 0x4E203400 // greater, signed
#define CMHI 0x6E203400 // greater, unsigned
#define FADD 0x4E20D400
#define FCMEQ 0x4E20E400
#define FCMGT 0x6EA0E400
#define FMAX 0x4E20F400
#define FMIN 0x4EA0F400

#define INT8 0
#define INT16 0x400000
#define INT32 0x800000
#define INT64 0xC00000
#define FLOAT32 0
#define FLOAT64 0x400000

// ADD_ROWS is the body of an addKernel. For each 32-byte column, it holds the sums in V0
// and V1 and adds the rows to them in order.
#define ADD_ROWS(SIZE) \
	MOVD   sums+0(FP), R0           \
	MOVD   rows+8(FP), R1           \
	MOVD   width+16(FP), R2         \
	MOVD   stride+24(FP), R3        \
column:                             \
	VLD1   (R0), [V0.B16, V1.B16]   \
	MOVD   R1, R4                   \
	MOVD   count+32(FP), R5         \
row:                                \
	VLD1   (R4), [V2.B16, V3.B16]   \
	VECTOR(FADD|SIZE, 0, 0, 2)      \
	VECTOR(FADD|SIZE, 1, 1, 3)      \
	ADD    R3, R4                   \
	SUBS   $1, R5                   \
	BNE    row                      \
	VST1.P [V0.B16, V1.B16], 32(R0) \
	ADD    $32, R1                  \
	SUBS   $32, R2                  \
	BNE    column                   \
	RET

// EXCHANGE is the body of an exchangeKernel. FMIN and FMAX give NaN if either value is one.
#define EXCHANGE(SIZE) \
	MOVD  rows+0(FP), R0                             \
	MOVD  stride+8(FP), R1                           \
	MOVD  network+16(FP), R2                         \
	MOVD  count+24(FP), R3                           \
next:                                                \
	MOVHU (R2), R4                                   \
	MOVHU 2(R2), R5                                  \
	MADD  R1, R0, R4, R4                             \
	MADD  R1, R0, R5, R5                             \
	VLD1  (R4), [V0.B16, V1.B16, V2.B16, V3.B16]     \
	VLD1  (R5), [V4.B16, V5.B16, V6.B16, V7.B16]     \
	VECTOR(FMIN|SIZE, 16, 0, 4)                      \
	VECTOR(FMIN|SIZE, 17, 1, 5)                      \
	VECTOR(FMIN|SIZE, 18, 2, 6)                      \
	VECTOR(FMIN|SIZE, 19, 3, 7)                      \
	VECTOR(FMAX|SIZE, 20, 0, 4)                      \
	VECTOR(FMAX|SIZE, 21, 1, 5)                      \
	VECTOR(FMAX|SIZE, 22, 2, 6)                      \
	VECTOR(FMAX|SIZE, 23, 3, 7)                      \
	VST1  [V16.B16, V17.B16, V18.B16, V19.B16], (R4) \
	VST1  [V20.B16, V21.B16, V22.B16, V23.B16], (R5) \
	ADD   $4, R2                                     \
	SUBS  $1, R3                                     \
	BNE   next                                       \
	RET

// PICK_AT runs STEP on the 32 bytes at an offset. It has a's in V0 and V1, and leaves the
// winners in place of b's, in V2 and V3.
#define PICK_AT(OFFSET, STEP) \
	ADD  OFFSET, R1, R9          \
	ADD  OFFSET, R2, R10         \
	ADD  OFFSET, R0, R11         \
	VLD1 (R9), [V0.B16, V1.B16]  \
	VLD1 (R10), [V2.B16, V3.B16] \
	STEP                         \
	VST1 [V2.B16, V3.B16], (R11)

// PICK is the body of a pickKernel. The last 32 bytes of a run end where the run does, so
// they may overlap those before. R6 is their offset.
#define PICK(STEP) \
	MOVD dst+0(FP), R0     \
	MOVD a+8(FP), R1       \
	MOVD b+16(FP), R2      \
	MOVD width+24(FP), R3  \
	MOVD stride+32(FP), R4 \
	MOVD count+40(FP), R5  \
	SUBS $32, R3, R6       \
	CSEL LT, ZR, R6, R6    \
run:                       \
	MOVD ZR, R7            \
	CBZ  R6, last          \
vector:                    \
	PICK_AT(R7, STEP)      \
	ADD  $32, R7           \
	CMP  R6, R7            \
	BLT  vector            \
last:                      \
	PICK_AT(R6, STEP)      \
	ADD  R3, R0            \
	ADD  R4, R1            \
	ADD  R4, R2            \
	SUBS $1, R5            \
	BNE  run               \
	RET

// TAKE_MARKED takes a's values where V4 and V5 mark them.
#define TAKE_MARKED \
	VBIT V4.B16, V0.B16, V2.B16 \
	VBIT V5.B16, V1.B16, V3.B16

#define GREATEST(IS_GREATER) \
	VECTOR(IS_GREATER, 4, 0, 2) \
	VECTOR(IS_GREATER, 5, 1, 3) \
	TAKE_MARKED

#define LEAST(IS_GREATER) \
	VECTOR(IS_GREATER, 4, 2, 0) \
	VECTOR(IS_GREATER, 5, 3, 1) \
	TAKE_MARKED

// FLOATS picks, and then takes a's values where they are NaN, and so unequal to themselves.
#define FLOATS(CHOOSE, SIZE) \
	CHOOSE(FCMGT|SIZE)          \
	VECTOR(FCMEQ|SIZE, 4, 0, 0) \
	VECTOR(FCMEQ|SIZE, 5, 1, 1) \
	VBIF V4.B16, V0.B16, V2.B16 \
	VBIF V5.B16, V1.B16, V3.B16

// The loop loads the next window before it stores the current one. Windows may overlap,
// and a load that follows an overlapping store has to wait for it.
TEXT ·shuffle(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), R0
	MOVD src+8(FP), R1
	MOVD n+16(FP), R2
	MOVD dstStep+24(FP), R3
	MOVD srcStep+32(FP), R4
	MOVD pattern+40(FP), R5
	VLD1 (R5), [V7.B16]
	VLD1 (R1), [V0.B16]
	VLD1 (R0), [V1.B16]

next:
	VTBX V7.B16, [V0.B16], V1.B16 // Keep is out of range, which leaves dst's byte
	SUBS $1, R2
	BLE  last
	ADD  R4, R1
	ADD  R3, R0, R6
	VLD1 (R1), [V0.B16]
	VLD1 (R6), [V2.B16]
	VST1 [V1.B16], (R0)
	VMOV V2.B16, V1.B16
	MOVD R6, R0
	B    next

last:
	VST1 [V1.B16], (R0)
	RET

TEXT ·addFloat32(SB), NOSPLIT, $0-40
	ADD_ROWS(FLOAT32)

TEXT ·addFloat64(SB), NOSPLIT, $0-40
	ADD_ROWS(FLOAT64)

TEXT ·exchangeFloat32(SB), NOSPLIT, $0-32
	EXCHANGE(FLOAT32)

TEXT ·exchangeFloat64(SB), NOSPLIT, $0-32
	EXCHANGE(FLOAT64)

TEXT ·maxFloat32(SB), NOSPLIT, $0-48
	PICK(FLOATS(GREATEST, FLOAT32))

TEXT ·maxFloat64(SB), NOSPLIT, $0-48
	PICK(FLOATS(GREATEST, FLOAT64))

TEXT ·maxInt8(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMGT|INT8))

TEXT ·maxInt16(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMGT|INT16))

TEXT ·maxInt32(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMGT|INT32))

TEXT ·maxInt64(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMGT|INT64))

TEXT ·maxUint8(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMHI|INT8))

TEXT ·maxUint16(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMHI|INT16))

TEXT ·maxUint32(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMHI|INT32))

TEXT ·maxUint64(SB), NOSPLIT, $0-48
	PICK(GREATEST(CMHI|INT64))

TEXT ·minFloat32(SB), NOSPLIT, $0-48
	PICK(FLOATS(LEAST, FLOAT32))

TEXT ·minFloat64(SB), NOSPLIT, $0-48
	PICK(FLOATS(LEAST, FLOAT64))

TEXT ·minInt8(SB), NOSPLIT, $0-48
	PICK(LEAST(CMGT|INT8))

TEXT ·minInt16(SB), NOSPLIT, $0-48
	PICK(LEAST(CMGT|INT16))

TEXT ·minInt32(SB), NOSPLIT, $0-48
	PICK(LEAST(CMGT|INT32))

TEXT ·minInt64(SB), NOSPLIT, $0-48
	PICK(LEAST(CMGT|INT64))

TEXT ·minUint8(SB), NOSPLIT, $0-48
	PICK(LEAST(CMHI|INT8))

TEXT ·minUint16(SB), NOSPLIT, $0-48
	PICK(LEAST(CMHI|INT16))

TEXT ·minUint32(SB), NOSPLIT, $0-48
	PICK(LEAST(CMHI|INT32))

TEXT ·minUint64(SB), NOSPLIT, $0-48
	PICK(LEAST(CMHI|INT64))
