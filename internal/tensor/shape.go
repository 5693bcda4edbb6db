package tensor

import (
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/words"
)

// MaxRank is NumPy's limit on the number of axes.
const MaxRank = 64

// A Shape is the length of each axis.
type Shape []int

// Cells is the number of cells. The shape must have passed Bytes.
func (s Shape) Cells() int {
	cells := 1
	for _, n := range s {
		cells *= n
	}
	return cells
}

// Bytes is the size of an array of this shape. As in NumPy, an empty axis
// does not excuse the others from overflowing.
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

// Order says which axis varies fastest in memory: the last (C) or the first.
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

// For is the order that NumPy reports for an array of this shape: where both
// orders give the same bytes, it is C.
func (o Order) For(shape Shape) Order {
	long := 0
	for _, n := range shape {
		if n > 1 {
			long++
		}
	}
	if long < 2 || slices.Contains(shape, 0) {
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

// Inside counts the cells of the axes that vary faster than the given one.
func (o Order) Inside(shape Shape, axis int) int {
	if o == Fortran {
		return shape[:axis].Cells()
	}
	return shape[axis+1:].Cells()
}

// Meta is all there is to know about an array but its values.
type Meta struct {
	DType dtype.Type
	Shape Shape
	Order Order
}

// Bytes is the size of the array's data.
func (m Meta) Bytes() int { return m.Shape.Cells() * m.DType.Size }
