package suite

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
)

// data says what an input holds.
type data struct {
	fill    fill
	planted [][]byte // special values that replace a few cells
}

// A fill is a kind of ordinary data.
type fill int

const (
	counted   fill = iota // small whole numbers, which are easy to follow by eye
	belowZero             // their negatives, where the dtype has them
	allBits               // numbers of either sign that use every digit of the dtype
)

// Input makes the case's input. Its cells differ from each other, from 0 and from the
// constant, until the dtype has no more values.
func (c Case) Input() tensor.Array {
	cells := make([]byte, c.Bytes())
	part := c.DType.Part()
	source := c.source(len(cells) / part.Size)
	isUsable := c.usable()
	order := shuffle{bits: source.bits, random: newRandom(c.seed, c.Name)}
	for item := range slices.Chunk(cells, part.Size) {
		for {
			source.put(item, order.next())
			if isUsable(item) {
				break
			}
		}
	}
	c.plant(cells)
	return tensor.FromBytes(c.Meta, cells)
}

// A source numbers some values of a dtype from 0 to 2^bits - 1.
type source struct {
	bits int
	put  func(item []byte, i uint64)
}

// source returns one that has enough values, if the dtype does.
func (c Case) source(count int) source {
	const spare = 2 // for 0 and the constant
	d := c.DType.Part()
	needed := bits.Len(uint(count + spare))
	switch {
	case d.Kind == dtype.Bool:
		return source{1, putBits}
	case c.data.fill != allBits && needed <= countingBits(d):
		return source{needed, counter(d, c.data.fill == belowZero && d.Kind != dtype.Uint)}
	case !d.IsFloating():
		return source{8 * d.Size, putBits}
	}
	// Floats start at 1, and take only as many powers of two as they must.
	const signBits, leastExponentBits = 1, 2
	format := d.FloatFormat()
	total := max(needed, signBits+leastExponentBits+format.Digits-1)
	if total >= 8*d.Size-1 {
		return source{8 * d.Size, putBits}
	}
	one, _ := encode(d, "1")
	return source{total, func(item []byte, i uint64) {
		sign, steps := i%2, i/2
		putBits(item, sign<<(8*d.Size-1)|(toBits(one)+steps))
	}}
}

// countingBits is the size of the whole numbers that a dtype holds as ordinary values.
func countingBits(d dtype.Type) int {
	if d.IsFloating() {
		return d.FloatFormat().Digits - 1
	}
	return 8*d.Size - 2
}

func counter(d dtype.Type, negated bool) func(item []byte, i uint64) {
	return func(item []byte, i uint64) {
		n := int64(i)
		if negated {
			n = -n
		}
		if d.IsFloating() {
			dtype.Narrow(item, []float64{float64(n)}, d)
		} else {
			putBits(item, uint64(n))
		}
	}
}

// usable returns the test of whether an item, or a part of a complex one, may be ordinary data.
func (c Case) usable() func(item []byte) bool {
	d := c.DType.Part()
	if d.Kind == dtype.Bool {
		return func([]byte) bool { return true }
	}
	var constant uint64
	if item, ok := encode(c.DType, c.Value); ok {
		constant = toBits(item[:d.Size])
	}
	if !d.IsFloating() {
		return func(item []byte) bool {
			n := toBits(item)
			return n != 0 && n != constant && !isExtremeInteger(d, n)
		}
	}
	limits := d.FloatFormat().Limits()
	if c.Mode.Odd { // each padded axis can triple a value, and infinities would then give NaN
		limits.Greatest /= 128
	}
	return func(item []byte) bool {
		magnitude := math.Abs(d.Number(item).Re)
		return magnitude > limits.LeastNormal && magnitude < limits.Greatest && toBits(item) != constant
	}
}

// plant puts the first two special values where the padding before and after starts to
// copy, on every padded axis, and a third in the middle.
func (c Case) plant(cells []byte) {
	skipped := 0
	if c.Mode.Mode == pad.Reflect {
		skipped = 1
	}
	for i, item := range c.data.planted {
		offset := 0
		for axis, n := range c.Shape {
			if c.Widths[axis] != [2]int{} {
				places := []int{skipped, n - 1 - skipped, n / 2}
				offset += places[i] * c.Order.Stride(c.Shape, axis) * c.DType.Size
			}
		}
		if c.DType.Kind == dtype.Complex && i == 1 {
			offset += len(item) // the imaginary part
		}
		copy(cells[offset:], item)
	}
}

// A shuffle gives all the numbers of some bits in a random order, and then again in another.
// So data that must repeat has no period, which would hide an index that overflows.
type shuffle struct {
	bits   int
	random *rand.PCG
	count  uint64
	keys   [3]struct{ factor, offset uint64 }
}

func (s *shuffle) next() uint64 {
	mask := lowBits(s.bits)
	n := s.count & mask
	s.count++
	if n == 0 {
		for i := range s.keys {
			s.keys[i].factor, s.keys[i].offset = s.random.Uint64()|1, s.random.Uint64()
		}
	}
	// Each step can be undone, since the factors are odd, so no two numbers give the same one.
	for _, key := range s.keys {
		n = (n*key.factor + key.offset) & mask
		highHalf := n >> ((s.bits + 1) / 2)
		n ^= highHalf
	}
	return n
}
