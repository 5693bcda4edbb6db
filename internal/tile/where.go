package tile

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Where returns the tiles whose cores have a cell that a mask marks, or nil if all have. With
// a cover, it must mark that share of the core's cells inside the array, which has the given shape.
//
// The mask has the axes that are cut, or all of the array's. It may be a thumbnail.
func Where(scope *work.Scope, g Grid, shape tensor.Shape, mask tensor.Array, cover *big.Rat) (*Kept, error) {
	axes, err := matchAxes(g, shape, mask.Meta)
	if err != nil {
		return nil, err
	}
	marks, err := openMarks(scope, mask, axes)
	if err != nil {
		return nil, err
	}
	counts := make(tensor.Shape, len(axes))
	for i, a := range axes {
		counts[i] = a.line.count()
	}
	t := tally{axes: axes, marks: marks}
	least := leastMarked(cover)
	kept, place := &Kept{}, 0
	for tiles := range tensor.Consecutive(tensor.Whole(counts), tensor.C, marks.blockCells).All() {
		marked, err := t.count(tiles)
		if err != nil {
			return nil, err
		}
		for _, cells := range marked {
			if cells > 0 && cells >= least(coreCells(axes, place)) {
				kept.Keep(place, 1)
			}
			place++
		}
	}
	if kept.Count(g) == g.Count() {
		return nil, nil
	}
	return kept, nil
}

// leastMarked returns the function that gives how many of a core's cells make up a cover,
// exactly. Cores have few sizes, so it remembers its answers.
func leastMarked(cover *big.Rat) func(cells int) int {
	known := map[int]int{}
	return func(cells int) int {
		if cover != nil && known[cells] == 0 {
			least := big.NewInt(int64(-cells))
			least.Mul(least, cover.Num())
			least.Div(least, cover.Denom()) // which rounds down, and so the positive number up
			known[cells] = -int(least.Int64())
		}
		return known[cells]
	}
}

// coreCells counts the cells of a core that lie inside the array.
func coreCells(axes []maskAxis, place int) int {
	cells := 1
	for _, a := range slices.Backward(axes) {
		count := a.line.count()
		from, to := a.core(place % count)
		cells *= to - from
		place /= count
	}
	return cells
}

// matchAxes finds each axis that is cut in a mask, and refuses one that does not fit the array.
func matchAxes(g Grid, shape tensor.Shape, mask tensor.Meta) ([]maskAxis, error) {
	var axes []maskAxis
	var lengths tensor.Shape
	for axis, line := range g {
		if line.isCut {
			axes = append(axes, maskAxis{line: line, n: shape[axis], inMask: axis})
			lengths = append(lengths, shape[axis])
		}
	}
	switch {
	case !mask.DType.IsNumber():
		return nil, fmt.Errorf("its dtype is %v; give an array of bools or numbers%s", mask.DType, mask.DType.ViewHint())
	case len(mask.Shape) != len(axes) && len(mask.Shape) != len(shape):
		return nil, fmt.Errorf("its shape is %v; give it the input's rank, or just the tiled axes, as in %v", mask.Shape, lengths)
	case slices.Contains(mask.Shape, 0):
		return nil, errors.New("it is empty; give it at least one cell on each axis")
	}
	for i := range axes {
		if len(mask.Shape) == len(axes) {
			axes[i].inMask = i
		}
		axes[i].m = mask.Shape[axes[i].inMask]
	}
	if len(axes) == 2 && areSwapped(axes[0], axes[1]) {
		return nil, fmt.Errorf("its shape %v lies the other way round from the tiled axes %v, as if width and height were swapped; transpose it", mask.Shape, lengths)
	}
	for _, a := range axes {
		if a.m > a.n {
			return nil, fmt.Errorf("its axis %d has %d cells, more than the input's %d; give a mask of the input's size, or a thumbnail", a.inMask, a.m, a.n)
		}
	}
	return axes, nil
}

// areSwapped reports whether a mask is wide where its array is tall, or the reverse, and
// would have the array's proportions if it were transposed, but for rounding.
func areSwapped(rows, columns maskAxis) bool {
	isTurned := float64(rows.n-columns.n)*float64(rows.m-columns.m) < 0
	mismatch := math.Abs(float64(rows.m)*float64(rows.n) - float64(columns.m)*float64(columns.n))
	return isTurned && mismatch < float64(max(rows.n, columns.n))
}
