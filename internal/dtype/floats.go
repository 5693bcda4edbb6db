package dtype

import (
	"math"
	"math/bits"
	"slices"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/simd"
)

// Real is a type that numbers are widened to for arithmetic.
type Real interface{ float32 | float64 }

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// NaN has the bits of NumPy's nan, which math.NaN has not.
func NaN() float64 { return math.Float64frombits(0x7FF8 << 48) }

// Swap turns packed, aligned items of a plain dtype from their stored byte
// order to the machine's, or back.
func (d Type) Swap(items []byte) {
	if !d.BigEndian {
		return
	}
	size := d.Part().Size
	if d.Kind == Unicode {
		size = 4
	}
	switch size {
	case 2:
		for i, words := 0, buffer.Cast[uint16](items); i < len(words); i++ {
			words[i] = bits.ReverseBytes16(words[i])
		}
	case 4:
		for i, words := 0, buffer.Cast[uint32](items); i < len(words); i++ {
			words[i] = bits.ReverseBytes32(words[i])
		}
	case 8:
		for i, words := 0, buffer.Cast[uint64](items); i < len(words); i++ {
			words[i] = bits.ReverseBytes64(words[i])
		}
	default:
		for word := range slices.Chunk(items, size) {
			slices.Reverse(word)
		}
	}
}

// Widen converts packed native numbers or times to floats. A complex number
// gives two.
func Widen[F Real](dst []F, src []byte, d Type) {
	d = d.Part()
	format := d.FloatFormat()
	switch {
	case d.Kind == Bool:
		for i, b := range src {
			dst[i] = F(min(b, 1))
		}
	case format == Float32:
		done := 0
		if wide, ok := any(dst).([]float64); ok {
			done = simd.Widen(wide, buffer.Cast[float32](src))
		}
		widen[float32](dst[done:], src[4*done:])
	case format == Float64:
		widen[float64](dst, src)
	case format != nil:
		for i, bits := range buffer.Cast[uint16](src) {
			dst[i] = F(format.decode(uint64(bits)))
		}
	case d.Kind == Uint:
		bySize(d, widen[uint8, F], widen[uint16, F], widen[uint32, F], widen[uint64, F])(dst, src)
	default:
		bySize(d, widen[int8, F], widen[int16, F], widen[int32, F], widen[int64, F])(dst, src)
	}
}

func widen[T integer | Real, F Real](dst []F, src []byte) {
	values := buffer.Cast[T](src)
	dst = dst[:len(values)]
	for i, v := range values {
		dst[i] = F(v)
	}
}

// bySize picks the one of four choices that is meant for items of 1, 2, 4 or 8 bytes.
func bySize[T any](d Type, choices ...T) T { return choices[bits.TrailingZeros(uint(d.Size))] }

// Narrow stores floats as packed native numbers; a complex number takes two.
// Values meant for integers must be whole, and saturate. Every NaN is stored
// as NumPy's nan, since processors disagree on the bits of one they compute.
func Narrow(dst []byte, src []float64, d Type) {
	d = d.Part()
	format := d.FloatFormat()
	switch {
	case d.Kind == Bool:
		for i, v := range src {
			if dst[i] = 0; v != 0 {
				dst[i] = 1
			}
		}
	case format == Float32:
		done := simd.Narrow(buffer.Cast[float32](dst), src)
		narrow(buffer.Cast[float32](dst)[done:], src[done:])
	case format == Float64:
		narrow(buffer.Cast[float64](dst), src)
	case format != nil:
		for i, v := range src {
			buffer.Cast[uint16](dst)[i] = uint16(format.encode(canonical(v)))
		}
	case d.Kind == Uint:
		bySize(d, saturate[uint8], saturate[uint16], saturate[uint32], saturate[uint64])(dst, src, d)
	default:
		bySize(d, saturate[int8], saturate[int16], saturate[int32], saturate[int64])(dst, src, d)
	}
}

func canonical(v float64) float64 {
	if math.IsNaN(v) {
		return NaN()
	}
	return v
}

func narrow[F Real](dst []F, src []float64) {
	dst = dst[:len(src)]
	for i, v := range src {
		dst[i] = F(canonical(v))
	}
}

func saturate[T integer](dst []byte, src []float64, d Type) {
	least, beyond := d.integerRange()
	out, lowest := buffer.Cast[T](dst), T(least)
	for i, v := range src {
		switch {
		case v >= beyond:
			out[i] = ^lowest
		case v > least:
			out[i] = T(v)
		default:
			out[i] = lowest
		}
	}
}

// integerRange gives an integer dtype's least value, and one more than its greatest.
func (d Type) integerRange() (least, beyond float64) {
	half := float64(uint64(1) << (8*d.Size - 1))
	switch d.Kind {
	case Bool:
		return 0, 2
	case Uint:
		return 0, 2 * half
	}
	return -half, half
}
