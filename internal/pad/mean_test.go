package pad

import (
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestShortLanesAreSummedAsAnyOthers(t *testing.T) {
	const lanes = 20
	for seed, r := range tensortest.Seeds(100) {
		length := 1 + r.IntN(partialSums-1)
		values := make([]float32, lanes*length)
		for i := range values {
			values[i] = float32(r.NormFloat64()) * float32(r.IntN(3)) // some are zeros of either sign
		}
		sums := make([]float32, lanes)
		sumShortLanes(sums, values, length)
		for lane, got := range sums {
			want, _ := pairwise(slices.Clone(values[lane*length:][:length]), 1)
			if math.Float32bits(got) != math.Float32bits(want) {
				t.Fatalf("seed %d: lane %d sums to %v, want %v", seed, lane, got, want)
			}
		}
	}
}
