package tensor

import (
	"slices"
)

// A Layout says where each cell lies: cell i is Item bytes long and starts at
// Offset + sum(i[axis] * Strides[axis]). Its methods return changed copies.
type Layout struct {
	Offset  int
	Shape   Shape
	Strides []int // bytes; negative on a reversed axis, 0 on a repeated one
	Item    int
}

// Packed lays cells out end to end.
func Packed(shape Shape, order Order, item int) Layout {
	strides := make([]int, len(shape))
	stride := item
	for _, axis := range order.Axes(len(shape)) {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return Layout{Shape: shape, Strides: strides, Item: item}
}

// Slice keeps n cells of an axis, starting at the given one.
func (l Layout) Slice(axis, from, n int) Layout {
	l.Offset += from * l.Strides[axis]
	l.Shape = l.Shape.With(axis, n)
	return l
}

// Step keeps n cells of an axis, starting at the given one and step apart.
func (l Layout) Step(axis, from, step, n int) Layout {
	l = l.Slice(axis, from, n)
	l.Strides = slices.Clone(l.Strides)
	l.Strides[axis] *= step
	return l
}

// Flip reverses an axis.
func (l Layout) Flip(axis int) Layout {
	return l.Step(axis, l.Shape[axis]-1, -1, l.Shape[axis])
}

// Box keeps the cells of a box.
func (l Layout) Box(start []int, shape Shape) Layout {
	for axis, i := range start {
		l.Offset += i * l.Strides[axis]
	}
	l.Shape = shape
	return l
}

// Extent is the range of bytes that the cells of a non-empty layout touch.
func (l Layout) Extent() (from, to int) {
	from, to = l.Offset, l.Offset+l.Item
	for axis, n := range l.Shape {
		reach := (n - 1) * l.Strides[axis]
		from, to = from+min(reach, 0), to+max(reach, 0)
	}
	return from, to
}
