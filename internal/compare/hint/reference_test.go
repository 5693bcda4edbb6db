package hint

import (
	"cmp"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// A grid is a small array of whole numbers, in C order.
type grid struct {
	shape  tensor.Shape
	values []int
}

func newGrid(shape tensor.Shape, value func(index []int) int) grid {
	g := grid{shape: shape}
	for index := range tensortest.Indices(shape) {
		g.values = append(g.values, value(index))
	}
	return g
}

func (g grid) has(index []int) bool {
	for axis, i := range index {
		if i < 0 || i >= g.shape[axis] {
			return false
		}
	}
	return true
}

// at broadcasts as a mask does.
func (g grid) at(index []int) int {
	position := 0
	for axis, n := range g.shape {
		position = position*n + min(index[axis], n-1)
	}
	return g.values[position]
}

func (g grid) transposed(axes []int) grid {
	shape := make(tensor.Shape, len(axes))
	for i, axis := range axes {
		shape[i] = g.shape[axis]
	}
	return newGrid(shape, func(index []int) int {
		source := make([]int, len(axes))
		for i, axis := range axes {
			source[axis] = index[i]
		}
		return g.at(source)
	})
}

func (g grid) flipped(axes []int) grid {
	return newGrid(g.shape, func(index []int) int {
		source := slices.Clone(index)
		for _, axis := range axes {
			source[axis] = g.shape[axis] - 1 - index[axis]
		}
		return g.at(source)
	})
}

func plus(index, shift []int, times int) []int {
	sum := slices.Clone(index)
	for axis, by := range shift {
		sum[axis] += times * by
	}
	return sum
}

// lists returns every list whose entries go from least to most, in lexicographic order.
func lists(length, least, most int) (all [][]int) {
	for index := range tensortest.Indices(slices.Repeat(tensor.Shape{most - least + 1}, length)) {
		all = append(all, plus(index, tensor.Ones(length), least))
	}
	return all
}

// A puzzle is a comparison, which it answers by trying every arrangement on every cell.
type puzzle struct {
	got, want      grid
	mask           *grid
	transpose      []int
	atol           int
	cells, percent int // that may differ; at most one is set
}

// passes judges the cells of want for which got gives a value.
func (p puzzle) passes(got func(index []int) (value int, exists bool)) bool {
	compared, mismatched := 0, 0
	for index := range tensortest.Indices(p.want.shape) {
		value, exists := got(index)
		if !exists || p.mask != nil && p.mask.at(index) == 0 {
			continue
		}
		compared++
		if abs(value-p.want.at(index)) > p.atol {
			mismatched++
		}
	}
	return mismatched <= p.cells || 100*mismatched <= p.percent*compared
}

func (p puzzle) passesWhole(got grid) bool {
	return slices.Equal(got.shape, p.want.shape) && p.passes(func(index []int) (int, bool) { return got.at(index), true })
}

func (p puzzle) passesShifted(got grid, shift []int) bool {
	for axis, by := range shift {
		if 2*abs(by) >= got.shape[axis] {
			return false
		}
	}
	// within compares got, shifted so many times, where the cell a step to one side exists.
	within := func(side, times int) bool {
		return p.passes(func(index []int) (int, bool) {
			if !got.has(plus(index, shift, side)) {
				return 0, false
			}
			return got.at(plus(index, shift, times)), true
		})
	}
	return within(1, 1) && !within(1, 0) && !within(-1, 0)
}

func (p puzzle) answer() compare.Hint {
	got, rank := p.got, len(p.got.shape)
	if p.transpose != nil {
		got = got.transposed(p.transpose)
	}
	if p.passesWhole(got) || len(got.values) != len(p.want.values) {
		return compare.Hint{}
	}
	if p.transpose == nil {
		if p.passesWhole(grid{p.want.shape, got.values}) {
			return compare.Hint{Kind: compare.Reshape, List: p.want.shape}
		}
		for _, axes := range lists(rank, 0, rank-1) {
			isOrder := len(slices.Compact(slices.Sorted(slices.Values(axes)))) == rank
			if isOrder && p.passesWhole(got.transposed(axes)) {
				return compare.Hint{Kind: compare.Transpose, List: axes}
			}
		}
	}
	if !slices.Equal(got.shape, p.want.shape) {
		return compare.Hint{}
	}
	for count := 1; count <= rank; count++ {
		for _, axes := range lists(count, 0, rank-1) {
			ascends := slices.IsSorted(axes) && len(slices.Compact(slices.Clone(axes))) == count
			if ascends && p.passesWhole(got.flipped(axes)) {
				return compare.Hint{Kind: compare.Flip, List: axes}
			}
		}
	}
	reach := min(4, slices.Max(append(tensor.Shape{0}, got.shape...))/2)
	shifts := lists(rank, -reach, reach)
	slices.SortStableFunc(shifts, func(a, b []int) int { return cmp.Compare(steps(a), steps(b)) })
	for _, shift := range shifts {
		if p.passesShifted(got, shift) {
			return compare.Hint{Kind: compare.Shift, List: shift}
		}
	}
	return compare.Hint{}
}

func steps(shift []int) (sum int) {
	for _, by := range shift {
		sum += abs(by)
	}
	return sum
}
