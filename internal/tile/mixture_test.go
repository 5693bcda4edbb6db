package tile

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work/buffer"
)

func TestTheVectorBlendGivesThePlainOnesBits(t *testing.T) {
	float32s := dtype.Type{Kind: dtype.Float, Size: 4}
	const signallingNaN, minusZero, infinity = 0x7F80_0001, 0x8000_0000, 0x7F80_0000
	for seed, r := range tensortest.Seeds(500) {
		n := 1 + r.IntN(40)
		choices := []uint32{0, minusZero, infinity, signallingNaN, 1, r.Uint32()}[:r.IntN(7)]
		for range 1 + r.IntN(8) {
			choices = append(choices, math.Float32bits(float32(r.NormFloat64())))
		}
		leftovers := slices.Repeat([]float64{math.NaN()}, n)
		fast := newMixture(float32s, make([]byte, 4*n), slices.Clone(leftovers), slices.Clone(leftovers), make([]byte, n))
		plain := newMixture(float32s, make([]byte, 4*n), slices.Clone(leftovers), slices.Clone(leftovers), make([]byte, n))
		plain.vectors = nil
		for range 4 {
			position := r.IntN(n)
			length := n - position
			added := row{items: make([]byte, 4*length), position: position, values: make([]float64, length), scale: r.Float64(), least: 0.1}
			for i := range length {
				buffer.Cast[uint32](added.items)[i] = choices[r.IntN(len(choices))]
				added.weights = append(added.weights, r.Float64())
			}
			from := r.IntN(length)
			fast.add(&added, from, length)
			plain.add(&added, from, length)
		}
		fast.finish()
		plain.finish()
		if !bytes.Equal(fast.items, plain.items) {
			t.Fatalf("seed %d: got %x, want %x", seed, fast.items, plain.items)
		}
	}
}
