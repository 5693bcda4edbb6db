package dtype

import (
	"math"

	"github.com/x448/float16"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// Real is a type that numbers are widened to for arithmetic.
type Real interface{ float32 | float64 }

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// NaN returns NumPy's nan, whose bits differ from those of math.NaN.
func NaN() float64 {
	const quietNaNBits = 0x7FF8_0000_0000_0000
	return math.Float64frombits(quietNaNBits)
}

// Widen converts packed native numbers or times to floats. A complex number
// gives two.
func Widen[F Real](dst []F, src []byte, d Type) {
	switch d.Kind {
	case Bool:
		for i, b := range src {
			dst[i] = F(min(b, 1)) // any byte but 0 is true
		}
	case Float, Complex:
		widenFloats(dst, src, d.FloatFormat())
	case Uint:
		widenIntegers[uint8, uint16, uint32, uint64](dst, src, d.Size)
	default:
		widenIntegers[int8, int16, int32, int64](dst, src, d.Size)
	}
}

// widenIntegers reads src as whichever of four integer types has the given size.
func widenIntegers[T8, T16, T32, T64 integer, F Real](dst []F, src []byte, size int) {
	switch size {
	case 1:
		widenEach(dst, buffer.Cast[T8](src))
	case 2:
		widenEach(dst, buffer.Cast[T16](src))
	case 4:
		widenEach(dst, buffer.Cast[T32](src))
	default:
		widenEach(dst, buffer.Cast[T64](src))
	}
}

// widenFloats gives the common formats loops of their own, because a call through the
// table for each value is several times slower.
func widenFloats[F Real](dst []F, src []byte, format *FloatFormat) {
	switch {
	case format == Float64:
		if same, ok := any(dst).([]float64); ok {
			copy(same, buffer.Cast[float64](src))
		} else {
			widenEach(dst, buffer.Cast[float64](src))
		}
	case format == Float32:
		values := buffer.Cast[float32](src)
		done := 0
		if wide, ok := any(dst).([]float64); ok {
			done = simd.Widen(wide, values)
		}
		widenEach(dst[done:], values[done:])
	case format == Float16:
		done := simd.ToFloats(dst, buffer.Cast[simd.Float16](src))
		widenFloat16(dst[done:], buffer.Cast[float16.Float16](src)[done:])
	case format == BFloat16:
		widenBFloat16(dst, buffer.Cast[uint16](src))
	case format.Size == 1:
		widenFloat8(dst, src, format)
	default:
		decodeEach(dst, buffer.Cast[uint16](src), format)
	}
}

func widenEach[T integer | Real, F Real](dst []F, src []T) {
	done := simd.ToFloats(dst, src)
	dst, src = dst[done:], src[done:]
	dst = dst[:len(src)] // one bounds check, instead of one for each value
	for i, v := range src {
		dst[i] = F(v)
	}
}

func widenFloat16[F Real](dst []F, src []float16.Float16) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = F(v.Float32())
	}
}

// widenBFloat16 takes four values a step, because converting one costs less than a
// turn of the loop does.
func widenBFloat16[F Real](dst []F, src []uint16) {
	i := 0
	for ; i+4 <= len(src); i += 4 {
		in, out := (*[4]uint16)(src[i:i+4]), (*[4]F)(dst[i:i+4])
		out[0] = F(bfloat16Value(in[0]))
		out[1] = F(bfloat16Value(in[1]))
		out[2] = F(bfloat16Value(in[2]))
		out[3] = F(bfloat16Value(in[3]))
	}
	for ; i < len(src); i++ {
		dst[i] = F(bfloat16Value(src[i]))
	}
}

// widenFloat8 decodes each possible value only once, if there are more cells than that.
func widenFloat8[F Real](dst []F, src []byte, format *FloatFormat) {
	var values [256]F
	if len(src) <= len(values) {
		decodeEach(dst, src, format)
		return
	}
	for bits := range values {
		values[bits] = F(format.decode(uint64(bits)))
	}
	for i, bits := range src {
		dst[i] = values[bits]
	}
}

func decodeEach[Bits uint8 | uint16, F Real](dst []F, src []Bits, format *FloatFormat) {
	for i, bits := range src {
		dst[i] = F(format.decode(uint64(bits)))
	}
}
