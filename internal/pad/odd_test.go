package pad

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
)

func TestInvertingInPlaceMatchesInvertingInFloat64(t *testing.T) {
	numbers := []float64{0, math.Copysign(0, -1), 0.1, -7.3, 1e-45, 5e-324, 3e38, 1.7e308, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, d := range []dtype.Type{float32Type, {Kind: dtype.Float, Size: 8}} {
		values, edges := make([]byte, len(numbers)*d.Size), make([]byte, len(numbers)*d.Size)
		dtype.Narrow(values, numbers, d)
		for _, edge := range numbers {
			dtype.Narrow(edges, slices.Repeat([]float64{edge}, len(numbers)), d)
			got, want := slices.Clone(values), slices.Clone(values)
			invertItems(got, edges, d)
			invertFloats(want, edges, d)
			if !bytes.Equal(got, want) {
				t.Errorf("%v about %v:\n got %x\nwant %x", d, edge, got, want)
			}
		}
	}
}
