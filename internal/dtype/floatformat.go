package dtype

import (
	"math"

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
	Float16 = &FloatFormat{
		Name: "float16", Size: 2, Digits: 11, InNumPy: true,
		greatest: 0x7BFF, encode: encodeFloat16, decode: decodeFloat16,
	}
	Float32 = &FloatFormat{
		Name: "float32", Size: 4, Digits: 24, InNumPy: true,
		greatest: 0x7F7F_FFFF, encode: encodeFloat32, decode: decodeFloat32,
	}
	Float64 = &FloatFormat{
		Name: "float64", Size: 8, Digits: 53, InNumPy: true,
		greatest: 0x7FEF_FFFF_FFFF_FFFF, encode: math.Float64bits, decode: math.Float64frombits,
	}
	BFloat16 = &FloatFormat{
		Name: "bfloat16", Size: 2, Digits: 8, InNumPy: false,
		greatest: 0x7F7F, encode: encodeBFloat16, decode: decodeBFloat16,
	}
	Float8E5M2 = float8{fractionBits: 2, bias: 15, greatest: 0x7B, nan: 0x7E, hasInfinity: true}.format("float8_e5m2")
)

// floatFormats is the table of every format. A new format of 1 or 2 bytes needs only a row.
var floatFormats = []*FloatFormat{
	Float16, Float32, Float64, BFloat16,
	float8{fractionBits: 3, bias: 7, greatest: 0x7E, nan: 0x7F}.format("float8_e4m3fn"),
	float8{fractionBits: 3, bias: 8, greatest: 0x7F, nan: 0x80}.format("float8_e4m3fnuz"),
	Float8E5M2,
	float8{fractionBits: 2, bias: 16, greatest: 0x7F, nan: 0x80}.format("float8_e5m2fnuz"),
	float8{fractionBits: 3, bias: 7, greatest: 0x77, nan: 0x7C, hasInfinity: true}.format("float8_e4m3"),
	float8{fractionBits: 4, bias: 3, greatest: 0x6F, nan: 0x78, hasInfinity: true}.format("float8_e3m4"),
	float8{fractionBits: 3, bias: 11, greatest: 0x7F, nan: 0x80}.format("float8_e4m3b11fnuz"),
}

// FloatFormat is the format of a real dtype, or of each part of a complex one. It is
// nil for all other dtypes, and for long double.
func (d Type) FloatFormat() *FloatFormat {
	if d.View != nil {
		return d.View
	}
	part := d.Part()
	if part.Kind != Float {
		return nil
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

// overflows reports whether v is beyond the format's range. A format that has no
// infinity rounds such a value to NaN.
func (f *FloatFormat) overflows(v float64) bool {
	if math.IsNaN(v) {
		return false
	}
	rounded := f.Round(v)
	becameInfinite := math.IsInf(rounded, 0) && !math.IsInf(v, 0)
	return becameInfinite || math.IsNaN(rounded)
}

// Ordinal rounds v to the format, and counts the steps from zero to the result: the least
// positive value is 1, and its negative is -1. It also reports whether the result is finite.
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

// roundToOdd returns v if it is a float32, and otherwise whichever of its two float32
// neighbours has 1 as its last bit. Rounding that to a narrower format gives the same
// result as rounding v directly, which is not true of the nearest float32.
func roundToOdd(v float64) float32 {
	const lastBit = 1
	nearest := float32(v)
	if float64(nearest) == v || math.IsNaN(v) {
		return nearest
	}
	towardZero := math.Float32bits(nearest)
	if math.Abs(float64(nearest)) > math.Abs(v) {
		towardZero--
	}
	return math.Float32frombits(towardZero | lastBit)
}

// A bfloat16 is a float32 without this many of its lowest bits.
const bfloat16DroppedBits = 16

// encodeBFloat16 rounds to float32 first, as ml_dtypes, MLX and PyTorch do.
func encodeBFloat16(v float64) uint64 {
	const quietNaNBit = 0x40
	const justUnderHalf = 0x7FFF // of one bfloat16 step
	bits := math.Float32bits(float32(v))
	kept := bits >> bfloat16DroppedBits
	if math.IsNaN(v) {
		return uint64(kept | quietNaNBit)
	}
	// The sum carries into the kept bits if the dropped bits are over half a step, or exactly
	// half and the kept bits are odd. That rounds ties to even, with no branch to mispredict.
	return uint64((bits + justUnderHalf + kept%2) >> bfloat16DroppedBits)
}

func decodeBFloat16(bits uint64) float64 { return float64(bfloat16Value(uint16(bits))) }

func bfloat16Value(bits uint16) float32 {
	return math.Float32frombits(uint32(bits) << bfloat16DroppedBits)
}
