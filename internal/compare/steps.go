package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
)

// beyondRange stands for the steps to a value that the format cannot reach.
const beyondRange = math.MaxUint64

// stepsBetween counts the ulps between two numbers in a format.
func stepsBetween(format *dtype.FloatFormat, a, b float64) uint64 {
	// Calls through the format's table are several times slower.
	greater := math.Float64frombits(max(magnitudeBits(a), magnitudeBits(b)))
	switch {
	case format == dtype.Float32 && greater <= math.MaxFloat32:
		return float32Steps(a, b)
	case format == dtype.Float64 && greater <= math.MaxFloat64:
		return float64Steps(a, b)
	}
	return stepsBetweenOrdinals(format, a, b)
}

// stepsBetweenOrdinals is the definition of stepsBetween.
func stepsBetweenOrdinals(format *dtype.FloatFormat, a, b float64) uint64 {
	m, aFinite := format.Ordinal(a)
	n, bFinite := format.Ordinal(b)
	if !aFinite || !bFinite {
		return beyondRange
	}
	return gap(int64(m), int64(n))
}

// float32Steps is for numbers within float32's range.
func float32Steps(a, b float64) uint64 {
	m, n := int32(math.Float32bits(float32(a))), int32(math.Float32bits(float32(b)))
	return gap(ordinal(int64(m), math.MaxInt32), ordinal(int64(n), math.MaxInt32))
}

// float64Steps is for finite numbers.
func float64Steps(a, b float64) uint64 {
	m, n := int64(math.Float64bits(a)), int64(math.Float64bits(b))
	return gap(ordinal(m, math.MaxInt64), ordinal(n, math.MaxInt64))
}

// ordinal counts the floats from zero to the one with these bits, which are negative if it
// is. It negates without a branch, since signs are often random.
func ordinal(bits, magnitudeMask int64) int64 {
	minusOneIfNegative := bits >> 63
	return (bits&magnitudeMask ^ minusOneIfNegative) - minusOneIfNegative
}

func gap(m, n int64) uint64 { return uint64(max(m, n)) - uint64(min(m, n)) }

// magnitudeBits orders floats by size, with NaN above all. Integers compare faster than floats do.
func magnitudeBits(v float64) uint64 { return math.Float64bits(v) & math.MaxInt64 }
