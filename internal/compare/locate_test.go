package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// randomErrors are dense, sparse, at the edges or in a box, and tie often or seldom.
func randomErrors(r *rand.Rand, shape tensor.Shape) func(index []int) float64 {
	kinds, rarity, place := oneOf(r, 1, 3, 250), oneOf(r, 1, 2, 50, 3000), r.IntN(3)
	margins := make([][2]int, len(shape))
	for axis, n := range shape {
		most := min(n/2, oneOf(r, 3, n))
		margins[axis] = [2]int{r.IntN(most + 1), r.IntN(most + 1)}
	}
	return func(index []int) float64 {
		if r.IntN(rarity) > 0 || place > 0 && shape.InBorder(index, margins) == (place == 1) {
			return 0
		}
		return float64(1 + r.IntN(kinds))
	}
}

// locateEach takes the cells one at a time, in index order.
func locateEach(cells tensortest.Cells, opt Options) Result {
	shape := cells.Meta.Shape
	r := Result{Heat: NewHeat(shape), Least: slices.Clone(shape), Most: make([]int, len(shape))}
	for position := range shape.Cells() {
		index := make([]int, len(shape))
		for axis, n := range slices.Backward(shape) {
			index[axis], position = position%n, position/n
		}
		err := cells.Meta.DType.Number(cells.At(index)).Re
		if err == 0 {
			continue
		}
		r.Mismatched++
		m := Mismatch{index, fmt.Sprint(err), "0", Distance{High: err}}
		if len(r.First) < opt.MaxReport {
			r.First = append(r.First, m)
		}
		if err > r.Worst.Error.High {
			r.Worst = m
		}
		if shape.InBorder(index, opt.Border) {
			r.InBorder++
		}
		depth, bin := math.MaxInt32, 0
		for axis, i := range index {
			r.Least[axis], r.Most[axis] = min(r.Least[axis], i), max(r.Most[axis], i)
			if shape[axis] > maxChannels {
				depth = min(depth, i, shape[axis]-1-i)
			}
		}
		r.deepest = max(r.deepest, depth)
		for side, axis := range r.Heat.Axes {
			if axis >= 0 {
				bin = bin*r.Heat.Size[side] + index[axis]/r.Heat.Per[side]
			}
		}
		r.Heat.Cells[bin] = max(r.Heat.Cells[bin], float32(err))
	}
	return r
}

func TestLinesAgainstLocatingEachMismatch(t *testing.T) {
	shapes := []tensor.Shape{{}, {40_000}, {3, 9001}, {9001, 2}, {21, 30}, {601, 70}, {30, 1100}, {3, 70, 90, 3}, {40, 25, 33}, {2, 3, 2, 4}}
	for seed, r := range tensortest.Seeds(240) {
		shape := oneOf(r, shapes...)
		d := oneOf(r, uint8Type, dtype.Type{Kind: dtype.Int, Size: 4})
		errorAt := randomErrors(r, shape)
		got := tensortest.Build(tensor.Meta{DType: d, Shape: shape, Order: r.IntN(2) == 0}, func(index []int) []byte {
			item := make([]byte, d.Size)
			item[0] = byte(errorAt(index))
			return item
		})
		want := tensor.FromBytes(tensor.Meta{DType: d, Shape: shape, Order: r.IntN(2) == 0}, make([]byte, len(got.Data)))
		opt := Options{MaxReport: 1 + r.IntN(12), Border: make([][2]int, len(shape))}
		for axis := range opt.Border {
			opt.Border[axis] = [2]int{r.IntN(3), r.IntN(2) * r.IntN(9)}
		}
		scope := work.NewScope(t.Context(), work.NewBudget(1+r.IntN(3), 1024<<r.IntN(11), 0))
		found, err := Arrays(scope, tensor.FromBytes(got.Meta, got.Data), want, opt)
		expected := locateEach(got, opt)
		if err != nil || found.Mismatched != expected.Mismatched {
			t.Fatalf("seed %d: %d mismatches (%v), want %d", seed, found.Mismatched, err, expected.Mismatched)
		}
		if found.Mismatched == 0 {
			continue
		}
		report := func(r Result) string { return fmt.Sprint(r.InBorder, r.deepest, r.Least, r.Most, r.Worst, r.First) }
		if report(found) != report(expected) {
			t.Fatalf("seed %d: found %s, want %s", seed, report(found), report(expected))
		}
		if found.Heat.Axes != expected.Heat.Axes || !slices.Equal(found.Heat.Cells, expected.Heat.Cells) {
			t.Fatalf("seed %d: the map of shape %v is wrong", seed, shape)
		}
	}
}

func TestEveryKindOfErrorLeavesItsHeat(t *testing.T) {
	d, inf := dtype.Type{Kind: dtype.Float, Size: 8}, math.Inf(1)
	got := vector(t, d, slices.Repeat([]float64{0, 1e-300, 2, 1e300, inf, math.NaN(), 0}, 3)...)
	result := mustCompare(t, got, vector(t, d, make([]float64, 21)...), Options{})
	want := slices.Repeat([]float32{0, leastHeat, 2, mostHeat, float32(inf), float32(inf), 0}, 3)
	if !slices.Equal(result.Heat.Cells, want) {
		t.Errorf("the map is %v, want %v", result.Heat.Cells, want)
	}
}

func TestTheWorstOfHugeIntegersIsExact(t *testing.T) {
	d := dtype.Type{Kind: dtype.Int, Size: 8}
	result := mustCompare(t, vector[int64](t, d, 1<<62, 0, 1<<62+2, 1<<62+1), vector[int64](t, d, 0, 0, 0, 0), Options{})
	if result.Worst.Index[0] != 2 || result.Worst.Error != (Distance{1 << 62, 2}) {
		t.Errorf("the worst is %+v", result.Worst)
	}
}
