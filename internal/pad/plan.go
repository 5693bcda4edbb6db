package pad

import (
	"errors"
	"fmt"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// maxOutputBytes leaves room for a file's header.
const maxOutputBytes = math.MaxInt64 - 2<<20

// A plan is a pad that has been checked against one array.
type plan struct {
	in   tensor.Array
	out  tensor.Meta
	axes []axisPlan
	pass *onePass // set only while one is running
}

// An axisPlan numbers the cells of an axis so that the data is cells 0 to n-1, and
// the padding goes on from there both ways. A crop that comes first is not part of the data.
type axisPlan struct {
	cut           int // cells of the input that are dropped before cell 0
	n             int
	first, length int // the cells that the output holds
	// Here a cropped side has width 0, and Odd is set only where it changes a value.
	sides [2]Side
}

func newPlan(in tensor.Array, axes []Axis) (*plan, error) {
	p := &plan{in: in, out: in.Meta, axes: make([]axisPlan, len(axes))}
	p.out.Shape = make(tensor.Shape, len(axes))
	for axis, request := range axes {
		a, err := planAxis(axis, in.Shape[axis], request)
		if err != nil {
			return nil, err
		}
		p.axes[axis], p.out.Shape[axis] = a, a.length
	}
	size, err := p.out.Shape.Bytes(in.DType.Size)
	if err != nil {
		return nil, fmt.Errorf("the output's %w", err)
	}
	if size > maxOutputBytes {
		return nil, errors.New("the output is too large: with its header it overflows the limit of 2^63-1 bytes")
	}
	for axis := range p.axes {
		for _, end := range []int{Before, After} {
			if err := p.checkSide(axis, end); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

// cropsLast reports whether the axis is padded before it is cropped. As in PyTorch
// and tinygrad, it is if a side grows by copying the edge or by an even mirror.
func (a Axis) cropsLast() bool {
	for _, side := range a.Sides {
		if side.Width > 0 && (side.Mode == Edge || side.Mode.IsMirror() && !side.Odd) {
			return true
		}
	}
	return a.CropLast
}

// planAxis lays out an axis that has n cells in the input.
func planAxis(axis, n int, request Axis) (axisPlan, error) {
	a := axisPlan{sides: request.Sides}
	var crops [2]uint // unsigned, since the least int has no opposite
	added := 0
	for end, side := range request.Sides {
		if side.Width < 0 {
			crops[end] = -uint(side.Width)
			a.sides[end].Width = 0
			continue
		}
		if side.Width > math.MaxInt64-n-added {
			return a, &OverflowError{axis}
		}
		added += side.Width
	}

	available := n
	if request.cropsLast() {
		available += added
	}
	if crops[Before] > uint(available) || crops[After] > uint(available)-crops[Before] {
		return a, fmt.Errorf("axis %d: cannot crop %d before and %d after from %s",
			axis, crops[Before], crops[After], words.Count(available, "cell", "cells"))
	}
	cropped := int(crops[Before] + crops[After])
	a.length = n + added - cropped
	if request.cropsLast() {
		a.n = n
		a.first = -request.Sides[Before].Width
	} else {
		a.cut = int(crops[Before])
		a.n = n - cropped
		a.first = -a.sides[Before].Width
	}

	for end, side := range a.sides {
		// NumPy copies a lone cell as it is.
		a.sides[end].Odd = side.Odd && side.Mode.IsMirror() && side.Width > 0 && a.n > 1
	}
	return a, nil
}

// changes reports whether the output differs from the data along the axis.
func (a axisPlan) changes() bool { return a.first != 0 || a.length != a.n }

// statLength is how many cells a side's statistic uses.
func (a axisPlan) statLength(end int) int {
	if limit := a.sides[end].StatLength; limit != nil {
		return min(*limit, a.n)
	}
	return a.n
}

// isWideOdd reports whether a side reflects oddly further than the data reaches.
func (a axisPlan) isWideOdd(end int) bool {
	side := a.sides[end]
	return side.Odd && side.Width > a.n-side.Mode.skippedAtEdge()
}

// checkSide refuses what a side's mode cannot do with the array.
func (p *plan) checkSide(axis, end int) error {
	a, d := p.axes[axis], p.in.DType
	side := a.sides[end]
	switch {
	case side.Mode == FromArray:
		return p.checkValues(axis, end)
	case a.n == 0 && side.Width > 0 && side.Mode.NeedsData():
		return &EmptyAxisError{axis, side.Mode}
	case p.out.Shape.Cells() == 0: // NumPy checks no more
		return nil
	case side.Odd && !side.Mode.Takes(d, true):
		return fmt.Errorf("axis %d: odd reflection does not work on %v", axis, d)
	case !side.Mode.Takes(d, false):
		return fmt.Errorf("axis %d: mode %s does not work on %v, which takes constant, edge, reflect, symmetric, wrap and empty", axis, side.Mode, d)
	case a.statLength(end) < 0:
		return fmt.Errorf("axis %d: a statistic cannot use %d cells", axis, a.statLength(end))
	case a.statLength(end) == 0 && a.n > 0 && needsACell(side, d):
		return &NoCellsError{axis, side.Mode, d}
	}
	return nil
}

// needsACell reports whether a side's statistic has no result for no cells. A mean
// or median is then NaN, which floats and bools can stand for.
func needsACell(side Side, d dtype.Type) bool {
	switch side.Mode {
	case Maximum, Minimum: // NumPy refuses these even on a side of width 0
		return true
	case Mean, Median:
		return side.Width > 0 && (d.Kind == dtype.Int || d.Kind == dtype.Uint)
	}
	return false
}
