package dtype

import (
	"math"
	"slices"

	"github.com/x448/float16"
)

// A FloatFormat is one way of storing real numbers. Its highest bit is the sign, and
// the remaining bits, read as an integer, grow with the magnitude.
type FloatFormat struct {
	Name    string
	Size    int  // bytes
	Digits  int  // significant bits, the implied one included
	InNumPy bool // if not, files store it as another dtype, and it is read through a view

	greatest uint64               // the bits of the greatest finite value
	encode   func(float64) uint64 // rounds to the nearest value
	decode   func(uint64) float64
}

// The float formats that other code needs to name.
var (
	Float16  = &FloatFormat{"float16", 2, 11, true, 0x7BFF, encodeFloat16, decodeFloat16}
	Float32  = &FloatFormat{"float32", 4, 24, true, 0x7F7F_FFFF, encodeFloat32, decodeFloat32}
	Float64  = &FloatFormat{"float64", 8, 53, true, 0x7FEF_FFFF_FFFF_FFFF, math.Float64bits, math.Float64frombits}
	BFloat16 = &FloatFormat{"bfloat16", 2, 8, false, 0x7F7F, encodeBFloat16, decodeBFloat16}
)

// floatFormats is the table of every format.
var floatFormats = []*FloatFormat{Float16, Float32, Float64, BFloat16}

// Views lists the formats that NumPy lacks.
func Views() []*FloatFormat {
	var views []*FloatFormat
	for _, format := range floatFormats {
		if !format.InNumPy {
			views = append(views, format)
		}
	}
	return views
}

// PossibleViews lists the formats that a void dtype may stand for.
func (d Type) PossibleViews() []*FloatFormat {
	return slices.DeleteFunc(Views(), func(format *FloatFormat) bool { return d.Kind != Void || d.Size != format.Size })
}

// FloatFormat is the format of a real dtype, or of each part of a complex one. It is
// nil for all other dtypes, and for long double.
func (d Type) FloatFormat() *FloatFormat {
	part := d.Part()
	if part.Kind != Float || part.View != nil {
		return part.View
	}
	for _, format := range floatFormats {
		if format.InNumPy && format.Size == part.Size {
			return format
		}
	}
	return nil
}

// IsShortFloat reports whether items are floats, real or complex, that float32 holds exactly.
func (d Type) IsShortFloat() bool { return d.IsFloating() && d.FloatFormat() != Float64 }

// Round returns the value of the format that is nearest to v.
func (f *FloatFormat) Round(v float64) float64 {
	switch f {
	case Float64:
		return float64(v) // the conversion stops the compiler from fusing operations
	case Float32:
		return float64(float32(v))
	}
	return f.decode(f.encode(v))
}

// Ordinal numbers the values of the format in order, both zeros being 0. It returns
// the number of the value nearest to v, and whether that value is finite.
func (f *FloatFormat) Ordinal(v float64) (n int, finite bool) {
	magnitude := f.encode(math.Abs(v))
	n = int(magnitude)
	if v < 0 {
		n = -n
	}
	return n, magnitude <= f.greatest
}

func encodeFloat32(v float64) uint64 { return uint64(math.Float32bits(float32(v))) }

func decodeFloat32(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }

// encodeFloat16 rounds once, as NumPy does.
func encodeFloat16(v float64) uint64 { return uint64(float16.Fromfloat32(roundToOdd(v))) }

func decodeFloat16(bits uint64) float64 { return float64(float16.Float16(bits).Float32()) }

// roundToOdd narrows v to the neighbouring float32 whose last bit is 1, unless v is
// a float32 already. A value that is just off a tie of a narrower format then stays off it.
func roundToOdd(v float64) float32 {
	nearest := float32(v)
	bits := math.Float32bits(nearest)
	switch {
	case float64(nearest) == v || bits%2 == 1 || math.IsNaN(v):
		return nearest
	case math.Abs(float64(nearest)) > math.Abs(v):
		return math.Float32frombits(bits - 1)
	}
	return math.Float32frombits(bits + 1)
}

// encodeBFloat16 goes through float32, as ml_dtypes, MLX and PyTorch do. A bfloat16
// is the high half of a float32.
func encodeBFloat16(v float64) uint64 {
	const quietNaNBit, halfway = 0x40, 0x8000
	bits := encodeFloat32(v)
	high, low := bits>>16, bits&0xFFFF
	switch {
	case math.IsNaN(v):
		return high | quietNaNBit
	case low > halfway || low == halfway && high%2 == 1:
		return high + 1
	}
	return high
}

func decodeBFloat16(bits uint64) float64 { return decodeFloat32(bits << 16) }
