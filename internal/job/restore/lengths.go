package restore

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// Lengths are a model's own lengths for the items of one batch.
type Lengths struct {
	name     string
	values   []int64
	greatest int
}

// CheckLengths refuses an array that is not an integer for each of some items.
func CheckLengths(m tensor.Meta, items int) error {
	isInteger := m.DType.Kind == dtype.Int || m.DType.Kind == dtype.Uint
	if !isInteger || !slices.Equal(m.Shape, tensor.Shape{items}) && !slices.Equal(m.Shape, tensor.Shape{items, 1}) {
		return ShapeError{fmt.Errorf("the lengths are %v %v, but integers of shape %v are needed", m.DType, m.Shape, tensor.Shape{items})}
	}
	return nil
}

// ReadLengths reads those of a batch of some items.
func ReadLengths(scope *work.Scope, name string, a tensor.Array, items int) (*Lengths, error) {
	if err := CheckLengths(a.Meta, items); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	asInt64, err := transform.Convert(a, dtype.Type{Kind: dtype.Int, Size: 8})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	cells, err := asInt64.ReadAll(scope)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	values := buffer.Cast[int64](cells)
	if least := slices.Min(values); least < 0 {
		return nil, fmt.Errorf("%s: the length of item %d is %d, which is negative", name, slices.Index(values, least), least)
	}
	return &Lengths{name, values, int(slices.Max(values))}, nil
}

// of returns an item's length. One that is too long for the result casts doubt on them all.
func (l *Lengths) of(in record.Input, room int) (int, error) {
	if l.greatest > room {
		return 0, fmt.Errorf("it is %d long, but in %s the length of item %d is %d", room, l.name, slices.Index(l.values, int64(l.greatest)), l.greatest)
	}
	return int(l.values[in.Item]), nil
}
