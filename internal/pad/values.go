package pad

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// alignedValues gives a side's Values the input's rank. An array of lower rank lacks
// the padded axis, and as in NumPy's broadcasting it may lack leading ones.
func (p *plan) alignedValues(axis, end int) tensor.Array {
	values, rank := p.axes[axis].sides[end].Values, len(p.axes)
	if len(values.Shape) >= rank {
		return values
	}
	for len(values.Shape) < rank-1 {
		values = transform.InsertAxis(values, 0)
	}
	return transform.InsertAxis(values, axis)
}

func (p *plan) checkValues(axis, end int) error {
	side := p.axes[axis].sides[end]
	if !side.Values.DType.Equal(p.in.DType) {
		return &ValuesError{axis, end, fmt.Errorf("its dtype is %v, not %v", side.Values.DType, p.in.DType)}
	}
	shape := p.alignedValues(axis, end).Shape
	if len(shape) != len(p.axes) {
		return p.broadcastError(axis, end)
	}
	for i, n := range shape {
		switch {
		case n == 1:
		case i == axis && (n == side.Width || side.Width == 0):
		case i < axis && side.Width > 0 && p.axes[i].n == 0 && p.axes[i].length > 0:
			return &ValuesError{axis, end, fmt.Errorf("axis %d is empty, so there is no nearest value for its padding", i)}
		case i == axis || n != p.in.Shape[i]:
			return p.broadcastError(axis, end)
		}
	}
	return nil
}

func (p *plan) broadcastError(axis, end int) error {
	side := p.axes[axis].sides[end]
	target := p.in.Shape.With(axis, side.Width)
	what := "the input's shape with the width on that axis"
	if len(side.Values.Shape) < len(target) {
		target = slices.Delete(target, axis, axis+1)
		what = fmt.Sprint("the input's shape without axis ", axis)
	}
	return &ValuesError{axis, end, fmt.Errorf("its shape %v does not broadcast to %v, %s", side.Values.Shape, target, what)}
}

// openValues reads a side's Values, numbered as the side is. They are cropped with the
// input, and go on into the padding of earlier axes with their nearest value.
func (p *plan) openValues(l lanes, end int) (tensor.Reader, error) {
	values := p.alignedValues(l.axis, end)
	if values.Order.For(values.Shape) != l.order.For(values.Shape) {
		values = transform.InOrder(values, l.order) // or each block would take a few cells from all over the file
	}
	side := l.sideBox(end, p.axes[l.axis].sides[end].Width)
	shape, origin := slices.Clone(values.Shape), make([]int, len(p.axes))
	for axis, a := range p.axes {
		if values.Shape[axis] == 1 {
			shape[axis] = side.Shape[axis]
		} else {
			origin[axis] = a.cut
		}
	}
	origin[l.axis] = -side.Start[l.axis]
	reader, err := transform.Broadcast(values, shape).Open(l.scope, tensor.Access{Order: l.order, Random: true})
	if err != nil {
		return nil, err
	}
	reader = transform.Shift(reader, origin)
	for axis, a := range p.axes[:l.axis] {
		if a.changes() && values.Shape[axis] != 1 {
			nearest := periodic{Edge, axis, a.n}
			reader = stage{data: reader, axis: axis, n: a.n, first: a.first, sides: [2]filler{nearest, nearest}}
		}
	}
	return reader, nil
}
