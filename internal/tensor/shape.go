package tensor

import (
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/words"
)

// MaxRank is NumPy's limit on the number of axes.
const MaxRank = 64

// A Shape is the length of each axis.
type Shape []int

// Ones is the shape of a single cell with the given number of axes.
func Ones(rank int) Shape { return slices.Repeat(Shape{1}, rank) }

// Cells is the number of cells. It may overflow unless Bytes accepts the shape.
func (s Shape) Cells() int {
	cells := 1
	for _, n := range s {
		cells *= n
	}
	return cells
}

// Bytes is the size of an array of this shape, or an error if there can be no such
// array. As in NumPy, the other axes must not overflow even when one is empty.
func (s Shape) Bytes(item int) (int, error) {
	if len(s) > MaxRank {
		return 0, fmt.Errorf("%d axes are more than the limit of %d", len(s), MaxRank)
	}
	size := max(item, 1)
	for _, n := range s {
		if n > math.MaxInt64/size {
			return 0, fmt.Errorf("shape %v is too large: its size overflows the limit of 2^63-1 bytes", s)
		}
		size *= max(n, 1)
	}
	return s.Cells() * item, nil
}

// With returns a copy of s in which one axis has another length.
func (s Shape) With(axis, n int) Shape {
	s = slices.Clone(s)
	s[axis] = n
	return s
}

// InBorder reports whether a cell lies within the given widths of either end of any axis.
func (s Shape) InBorder(index []int, widths [][2]int) bool {
	for axis, w := range widths {
		if index[axis] < w[0] || index[axis] >= s[axis]-w[1] {
			return true
		}
	}
	return false
}

// String spells the shape as Python does: (), (3,) or (2, 3).
func (s Shape) String() string { return words.Tuple(s) }

// Order says which axis varies fastest in memory: the last (C) or the first (Fortran).
type Order bool

const (
	C       Order = false
	Fortran Order = true
)

func (o Order) String() string {
	if o == Fortran {
		return "Fortran"
	}
	return "C"
}

// For is the order that NumPy reports for an array of this shape. Where both
// orders give the same bytes, that is C.
func (o Order) For(shape Shape) Order {
	longAxes := 0
	for _, n := range shape {
		if n > 1 {
			longAxes++
		}
	}
	if longAxes < 2 || slices.Contains(shape, 0) {
		return C
	}
	return o
}

// Axes lists the axes from the one that varies fastest to the slowest.
func (o Order) Axes(rank int) []int {
	axes := make([]int, rank)
	for i := range axes {
		axes[i] = i
	}
	if o == C {
		slices.Reverse(axes)
	}
	return axes
}

// LongAxes is Axes without those of one cell, whose place in the order makes no difference.
func (o Order) LongAxes(shape Shape) []int {
	return slices.DeleteFunc(o.Axes(len(shape)), func(axis int) bool { return shape[axis] == 1 })
}

// Stride is how many cells apart the neighbours along an axis lie in a packed array.
func (o Order) Stride(shape Shape, axis int) int {
	if o == Fortran {
		return shape[:axis].Cells()
	}
	return shape[axis+1:].Cells()
}

// A Box is a rectangular part of an array.
type Box struct {
	Start []int
	Shape Shape
}

// Whole is the box that covers an array.
func Whole(shape Shape) Box { return Box{make([]int, len(shape)), shape} }

// Along returns the box that covers n cells from the given one on an axis, and is
// otherwise the same.
func (b Box) Along(axis, from, n int) Box {
	return Box{Shape(b.Start).With(axis, from), b.Shape.With(axis, n)}
}

// Intersect returns the cells that two boxes share, which may be none.
func (b Box) Intersect(other Box) Box {
	shared := Whole(make(Shape, len(b.Shape)))
	for axis := range b.Shape {
		from := max(b.Start[axis], other.Start[axis])
		to := min(b.Start[axis]+b.Shape[axis], other.Start[axis]+other.Shape[axis])
		shared.Start[axis], shared.Shape[axis] = from, max(to-from, 0)
	}
	return shared
}
