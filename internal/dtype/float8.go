package dtype

import "math"

// A float8 is the layout of one of ml_dtypes' 8-bit floats: a sign bit, an exponent and a
// fraction. An exponent of 0 marks a subnormal value.
type float8 struct {
	fractionBits int
	bias         int
	greatest     uint64 // the bits of the greatest finite value
	hasInfinity  bool   // whose bits follow those; any higher magnitude is NaN
	nan          uint64 // the bits that a cast gives for NaN
}

const float8SignBit = 0x80

func (f float8) format(name string) *FloatFormat {
	return &FloatFormat{
		Name: name, Size: 1, Digits: f.fractionBits + 1,
		greatest: f.greatest, encode: f.encode, decode: f.decode,
	}
}

// hasNegativeZero is false for the "fnuz" kinds, which use its bits for their only NaN.
func (f float8) hasNegativeZero() bool { return f.nan != float8SignBit }

// encode rounds to float32 first, as ml_dtypes does, and then to nearest even.
func (f float8) encode(v float64) uint64 {
	bits := f.encodeMagnitude(math.Abs(float64(float32(v))))
	if math.Signbit(v) && (bits != 0 || f.hasNegativeZero()) {
		bits |= float8SignBit
	}
	return bits
}

func (f float8) encodeMagnitude(v float64) uint64 {
	if math.IsNaN(v) {
		return f.nan
	}
	// Subnormal values are as far apart as those of the least exponent, and each exponent
	// above it adds a full run of fractions to the count.
	leastExponent := 1 - f.bias
	exponent := max(math.Ilogb(min(v, math.MaxFloat32)), leastExponent)
	steps := math.RoundToEven(math.Ldexp(v, f.fractionBits-exponent))
	count := float64((exponent-leastExponent)<<f.fractionBits) + steps
	switch {
	case count <= float64(f.greatest):
		return uint64(count)
	case f.hasInfinity:
		return f.greatest + 1
	}
	return f.nan
}

func (f float8) decode(bits uint64) float64 {
	magnitude := bits &^ float8SignBit
	exponent := int(magnitude >> f.fractionBits)
	impliedOne := uint64(1) << f.fractionBits
	fraction := magnitude % impliedOne
	var v float64
	switch {
	case f.hasInfinity && magnitude == f.greatest+1:
		v = math.Inf(1)
	case magnitude > f.greatest, bits == f.nan:
		v = NaN()
	case exponent == 0:
		v = math.Ldexp(float64(fraction), 1-f.bias-f.fractionBits)
	default:
		v = math.Ldexp(float64(impliedOne+fraction), exponent-f.bias-f.fractionBits)
	}
	if bits&float8SignBit != 0 {
		return math.Copysign(v, -1)
	}
	return v
}
