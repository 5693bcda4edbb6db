package dtype

import (
	"math"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// Narrow stores floats as packed native numbers; a complex number takes two.
// Values meant for integers are rounded, a tie to even, and clamped to the dtype's range.
// Every NaN is stored as NumPy's nan, because the bits of a computed NaN vary by processor.
func Narrow(dst []byte, src []float64, d Type) {
	switch d.Kind {
	case Bool:
		narrowBools(dst, src)
	case Float, Complex:
		narrowFloats(dst, src, d.FloatFormat())
	case Uint:
		narrowIntegers[uint8, uint16, uint32, uint64](dst, src, d)
	default:
		narrowIntegers[int8, int16, int32, int64](dst, src, d)
	}
}

func narrowBools(dst []byte, src []float64) {
	for i, v := range src {
		var truth byte
		if v != 0 {
			truth = 1
		}
		dst[i] = truth
	}
}

// narrowFloats gives the common formats loops of their own, as widenFloats does.
func narrowFloats(dst []byte, src []float64, format *FloatFormat) {
	switch {
	case format == Float64:
		narrowEach(buffer.Cast[float64](dst), src)
	case format == Float32:
		values := buffer.Cast[float32](dst)
		done := simd.Narrow(values, src)
		narrowEach(values[done:], src[done:])
	case format == Float16:
		done := simd.FromFloats(buffer.Cast[simd.Float16](dst), src)
		narrowFloat16(buffer.Cast[uint16](dst)[done:], src[done:])
	case format == BFloat16:
		narrowBFloat16(buffer.Cast[uint16](dst), src)
	case format.Size == 1:
		encodeEach(dst, src, format)
	default:
		encodeEach(buffer.Cast[uint16](dst), src, format)
	}
}

// withNumPyNaN returns v, or NumPy's nan if v is any NaN.
func withNumPyNaN(v float64) float64 {
	if math.IsNaN(v) {
		return NaN()
	}
	return v
}

func narrowEach[F Real](dst []F, src []float64) {
	dst = dst[:len(src)] // one bounds check, instead of one for each value
	for i, v := range src {
		dst[i] = F(withNumPyNaN(v))
	}
}

func narrowFloat16(dst []uint16, src []float64) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = uint16(encodeFloat16(withNumPyNaN(v)))
	}
}

func narrowBFloat16(dst []uint16, src []float64) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = uint16(encodeBFloat16(withNumPyNaN(v)))
	}
}

func encodeEach[Bits uint8 | uint16](dst []Bits, src []float64, format *FloatFormat) {
	for i, v := range src {
		dst[i] = Bits(format.encode(withNumPyNaN(v)))
	}
}

// narrowIntegers writes dst as whichever of four integer types has d's size.
func narrowIntegers[T8, T16, T32, T64 integer](dst []byte, src []float64, d Type) {
	least, beyond := d.integerRange()
	switch d.Size {
	case 1:
		roundEach(buffer.Cast[T8](dst), src, least, beyond)
	case 2:
		roundEach(buffer.Cast[T16](dst), src, least, beyond)
	case 4:
		roundEach(buffer.Cast[T32](dst), src, least, beyond)
	default:
		roundEach(buffer.Cast[T64](dst), src, least, beyond)
	}
}

func roundEach[T integer](dst []T, src []float64, least, beyond float64) {
	lowest := T(least)
	highest := ^lowest // signed or not, the two ends of the range differ in every bit
	for i := simd.FromFloats(dst, src); i < len(src); i++ {
		switch v := math.RoundToEven(src[i]); {
		case v >= beyond:
			dst[i] = highest
		case v > least:
			dst[i] = T(v)
		default:
			dst[i] = lowest
		}
	}
}

// integerRange gives an integer dtype's least value, and one more than its greatest.
// Both are exact as floats, which the greatest 64-bit integers are not.
func (d Type) integerRange() (least, beyond float64) {
	bitCount := 8 * d.Size
	halfOfRange := float64(uint64(1) << (bitCount - 1))
	switch d.Kind {
	case Bool:
		return 0, 2
	case Uint:
		return 0, 2 * halfOfRange
	}
	return -halfOfRange, halfOfRange
}
