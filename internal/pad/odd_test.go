package pad

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work/buffer"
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

// The odd reflection of a straight line is that line, however far it goes.
func TestAWideOddReflectionIsReadAnywhereWithoutBeingBuilt(t *testing.T) {
	const width = 1 << 50
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 8}, Shape: tensor.Shape{3}}
	line := tensor.FromBytes(meta, buffer.BytesOf([]int64{0, 5, 10}))
	out := must(Pad(line, Uniform([][2]int{{width, width}}, Side{Mode: Reflect, Odd: true})))
	for _, r := range tensortest.Seeds(10) {
		from := r.IntN(2*width - 100)
		part := transform.Crop(out, tensor.Box{Start: []int{from}, Shape: tensor.Shape{100}})
		for i, got := range buffer.Cast[int64](must(part.ReadAll(tensortest.Scope(t, r)))) {
			if want := 5 * int64(from+i-width); got != want {
				t.Fatalf("cell %d is %d, want %d", from+i, got, want)
			}
		}
	}
}
