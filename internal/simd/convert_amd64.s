//go:build !purego

#include "textflag.h"

#define UNORDERED 3
#define NUMPY_NAN32 0x7FC00000
#define GREATEST_INT32 0x41DFFFFFFFC00000 // as a float64
#define TO_NEAREST_EVEN 0

// CONVERT is the body of a convertKernel. STEP converts the values from number AX on, and
// there are COUNT of them.
#define CONVERT(COUNT, STEP) \
	MOVQ dst+0(FP), DI \
	MOVQ src+8(FP), SI \
	MOVQ n+16(FP), CX  \
	XORQ AX, AX        \
next:                  \
	STEP               \
	ADDQ $COUNT, AX    \
	CMPQ AX, CX        \
	JLT  next          \
	VZEROUPPER         \
	RET

// LOAD reads integers of SIZE bytes as int32.
#define TO_FLOAT32(LOAD, SIZE) \
	LOAD      (SI)(AX*SIZE), Y0 \
	VCVTDQ2PS Y0, Y0            \
	VMOVUPS   Y0, (DI)(AX*4)

#define TO_FLOAT64(LOAD, SIZE) \
	LOAD      (SI)(AX*SIZE), X0 \
	VCVTDQ2PD X0, Y0            \
	VMOVUPD   Y0, (DI)(AX*8)

#define FLOAT16_TO_FLOAT32 \
	VCVTPH2PS (SI)(AX*2), Y0 \
	VMOVUPS   Y0, (DI)(AX*4)

#define FLOAT16_TO_FLOAT64 \
	VCVTPH2PS (SI)(AX*2), X0 \
	VCVTPS2PD X0, Y0         \
	VMOVUPD   Y0, (DI)(AX*8)

// Y6 masks the bits that float32 lacks. If any is set, adding the mask carries into the last
// bit that it has. That rounds to odd, so the second rounding gives what a single one would.
#define FLOAT64_TO_FLOAT16 \
	VMOVUPD    (SI)(AX*8), Y0         \
	VPAND      Y6, Y0, Y1             \
	VPADDQ     Y6, Y1, Y1             \
	VPOR       Y1, Y0, Y0             \
	VPANDN     Y0, Y6, Y0             \
	VCVTPD2PSY Y0, X0                 \
	VCMPPS     $UNORDERED, X0, X0, X1 \
	VBLENDVPS  X1, X7, X0, X0         \
	VCVTPS2PH  $TO_NEAREST_EVEN, X0, (DI)(AX*2)

// FROM_FLOAT64 is the body of a convertKernel to integers. It rounds 8 values to int32 in X0
// and X1, and PACK_AND_STORE clamps them further. A NaN, like a value that is too low, gives the lowest.
#define FROM_FLOAT64(PACK_AND_STORE) \
	MOVQ         $GREATEST_INT32, AX \
	VMOVQ        AX, X7              \
	VPBROADCASTQ X7, Y7              \
	CONVERT(8, TO_INT32 PACK_AND_STORE)

#define TO_INT32 \
	VMINPD     (SI)(AX*8), Y7, Y0   \
	VMINPD     32(SI)(AX*8), Y7, Y1 \
	VCVTPD2DQY Y0, X0               \
	VCVTPD2DQY Y1, X1;

#define STORE_BYTES(PACK) \
	VPACKSSDW X1, X0, X0 \
	PACK      X0, X0, X0 \
	VMOVQ     X0, (DI)(AX*1)

#define STORE_SHORTS(PACK) \
	PACK    X1, X0, X0 \
	VMOVDQU X0, (DI)(AX*2)

#define STORE_INT32 \
	VMOVDQU X0, (DI)(AX*4) \
	VMOVDQU X1, 16(DI)(AX*4)

TEXT ·int8ToFloat32(SB), NOSPLIT, $0-24
	CONVERT(8, TO_FLOAT32(VPMOVSXBD, 1))

TEXT ·uint8ToFloat32(SB), NOSPLIT, $0-24
	CONVERT(8, TO_FLOAT32(VPMOVZXBD, 1))

TEXT ·int16ToFloat32(SB), NOSPLIT, $0-24
	CONVERT(8, TO_FLOAT32(VPMOVSXWD, 2))

TEXT ·uint16ToFloat32(SB), NOSPLIT, $0-24
	CONVERT(8, TO_FLOAT32(VPMOVZXWD, 2))

TEXT ·int8ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, TO_FLOAT64(VPMOVSXBD, 1))

TEXT ·uint8ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, TO_FLOAT64(VPMOVZXBD, 1))

TEXT ·int16ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, TO_FLOAT64(VPMOVSXWD, 2))

TEXT ·uint16ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, TO_FLOAT64(VPMOVZXWD, 2))

TEXT ·int32ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, TO_FLOAT64(VMOVDQU, 4))

TEXT ·float16ToFloat32(SB), NOSPLIT, $0-24
	CONVERT(8, FLOAT16_TO_FLOAT32)

TEXT ·float16ToFloat64(SB), NOSPLIT, $0-24
	CONVERT(4, FLOAT16_TO_FLOAT64)

TEXT ·float64ToFloat16(SB), NOSPLIT, $0-24
	MOVL         $NUMPY_NAN32, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, X7
	VPCMPEQQ     Y6, Y6, Y6
	VPSRLQ       $35, Y6, Y6 // the lowest 29 bits
	CONVERT(4, FLOAT64_TO_FLOAT16)

TEXT ·float64ToInt8(SB), NOSPLIT, $0-24
	FROM_FLOAT64(STORE_BYTES(VPACKSSWB))

TEXT ·float64ToUint8(SB), NOSPLIT, $0-24
	FROM_FLOAT64(STORE_BYTES(VPACKUSWB))

TEXT ·float64ToInt16(SB), NOSPLIT, $0-24
	FROM_FLOAT64(STORE_SHORTS(VPACKSSDW))

TEXT ·float64ToUint16(SB), NOSPLIT, $0-24
	FROM_FLOAT64(STORE_SHORTS(VPACKUSDW))

TEXT ·float64ToInt32(SB), NOSPLIT, $0-24
	FROM_FLOAT64(STORE_INT32)
