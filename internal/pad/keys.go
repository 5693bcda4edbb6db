package pad

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work/buffer"
)

// A key is a number as an unsigned integer that sorts in the same order.
type key = uint64

// A keyCoding turns the cells of one real dtype into keys, and keys into floats.
type keyCoding struct {
	greatest key // the fewer keys there are, the fewer passes a search takes
	encode   func(keys []key, items []byte) (sawNaN bool)
	decode   func(key) float64
}

func keyCodingOf(d dtype.Type) keyCoding {
	switch {
	case d.Kind == dtype.Uint:
		return bySize(d, integerKeys[uint8](0, math.MaxUint8), integerKeys[uint16](0, math.MaxUint16),
			integerKeys[uint32](0, math.MaxUint32), integerKeys[uint64](0, math.MaxUint64))
	case d.Kind == dtype.Int:
		return bySize(d, integerKeys[int8](math.MinInt8, math.MaxInt8), integerKeys[int16](math.MinInt16, math.MaxInt16),
			integerKeys[int32](math.MinInt32, math.MaxInt32), integerKeys[int64](math.MinInt64, math.MaxInt64))
	case sortsAsFloat32(d):
		return floatKeys[float32](d)
	}
	return floatKeys[float64](d)
}

// integerKeys counts from the type's least value. The sums wrap round.
func integerKeys[T integer](least, greatest T) keyCoding {
	return keyCoding{
		greatest: key(greatest) - key(least),
		encode: func(keys []key, items []byte) bool {
			subtract(keys, buffer.Cast[T](items), key(least))
			return false
		},
		decode: func(k key) float64 { return float64(T(k) + least) },
	}
}

// subtract takes four values a step, because one costs less than a turn of the loop does.
func subtract[T integer](keys []key, values []T, least key) {
	i := 0
	for ; i+4 <= len(values); i += 4 {
		in, out := (*[4]T)(values[i:i+4]), (*[4]key)(keys[i:i+4])
		out[0] = key(in[0]) - least
		out[1] = key(in[1]) - least
		out[2] = key(in[2]) - least
		out[3] = key(in[3]) - least
	}
	for ; i < len(values); i++ {
		keys[i] = key(values[i]) - least
	}
}

func floatKeys[F dtype.Real](d dtype.Type) keyCoding {
	encode := func(keys []key, items []byte) (sawNaN bool) {
		asFloats(items, d, func(values []F) { sawNaN = encodeFloats(keys, values) })
		return sawNaN
	}
	return keyCoding{math.MaxUint64, encode, valueOf}
}

func encodeFloats[F dtype.Real](keys []key, values []F) (sawNaN bool) {
	keys = keys[:len(values)]
	for i, v := range values {
		keys[i] = keyOf(float64(v))
		if isNaN(v) {
			sawNaN = true
		}
	}
	return sawNaN
}

const signBit = 1 << 63

func keyOf(v float64) key {
	b := math.Float64bits(v + 0) // the sum turns -0 into +0
	// A positive number gets its sign bit set, and a negative one has all its bits flipped.
	allOnesIfNegative := uint64(int64(b) >> 63)
	return b ^ (allOnesIfNegative | signBit)
}

func valueOf(k key) float64 {
	if k >= signBit {
		return math.Float64frombits(k - signBit)
	}
	return math.Float64frombits(^k)
}
