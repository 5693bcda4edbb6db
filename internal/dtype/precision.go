package dtype

import (
	"math"

	"github.com/x448/float16"
)

// A Precision is a floating format, known by its number of significant bits.
type Precision int

const (
	BFloat16 Precision = 8
	Half     Precision = 11
	Single   Precision = 24
	Double   Precision = 53
)

// Precision is the format of a floating dtype, or of each of its parts.
func (d Type) Precision() Precision {
	if d.Kind == BFloat {
		return BFloat16
	}
	return bySize(d.Part(), 0, Half, Single, Double)
}

// IsShortFloat reports whether items are floats, real or complex, that float32 holds exactly.
func (d Type) IsShortFloat() bool { return d.IsFloating() && d.Precision() < Double }

// Round returns the value of the format that is nearest to v.
func (p Precision) Round(v float64) float64 {
	switch p {
	case BFloat16:
		return float64(math.Float32frombits(uint32(toBFloat16(v)) << 16))
	case Half:
		return float64(toFloat16(v).Float32())
	case Single:
		return float64(float32(v))
	}
	return float64(v)
}

// Ordinal numbers the values of the format in order, both zeros being 0, and returns
// the number of the one nearest to v, and whether that one is finite.
func (p Precision) Ordinal(v float64) (n int, finite bool) {
	switch size := math.Abs(v); p {
	case BFloat16:
		n = int(toBFloat16(size))
		finite = n < 0x7F80
	case Half:
		n = int(toFloat16(size))
		finite = n < 0x7C00
	case Single:
		n = int(math.Float32bits(float32(size)))
		finite = n < 0x7F80<<16
	default:
		n = int(math.Float64bits(size))
		finite = n < 0x7FF0<<48
	}
	sign := int(math.Float64bits(v)) >> 63
	return (n ^ sign) - sign, finite
}

// toFloat16 rounds once. The step through float32 rounds to odd, which keeps a
// value that is just off a tie from becoming one.
func toFloat16(v float64) float16.Float16 {
	f := float32(v)
	if b := math.Float32bits(f); float64(f) != v && b&1 == 0 && !math.IsNaN(v) {
		if math.Abs(float64(f)) > math.Abs(v) {
			f = math.Float32frombits(b - 1)
		} else {
			f = math.Float32frombits(b + 1)
		}
	}
	return float16.Fromfloat32(f)
}

// toBFloat16 goes through float32, as ml_dtypes, MLX and PyTorch do.
func toBFloat16(v float64) uint16 {
	b := math.Float32bits(float32(v))
	if math.IsNaN(v) {
		return uint16(b>>16) | 0x40
	}
	return uint16((b + 0x7FFF + b>>16&1) >> 16)
}
