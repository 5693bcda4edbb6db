package render

import (
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// A Selection is the part of an array that is to be shown.
type Selection struct {
	scope  *work.Scope
	dtype  dtype.Type
	whole  tensor.Array
	ranges []transform.Range
	axes   []int // those that the index keeps
	border [][2]int
}

// Select applies a NumPy index to an array, whose border may be nil.
func Select(scope *work.Scope, array tensor.Array, index table.List[table.Slice], border table.Table[int]) (s Selection, err error) {
	d := array.DType
	s = Selection{scope: scope, dtype: d, whole: array}
	if d.Size > dtype.MaxHeldItem {
		return s, fmt.Errorf("items of %s are over the limit of %s for showing", words.Bytes(d.Size), words.Bytes(dtype.MaxHeldItem))
	}
	if s.ranges, err = table.Select(index, array.Shape); err != nil {
		return s, err
	}
	for axis, r := range s.ranges {
		if !r.Dropped {
			s.axes = append(s.axes, axis)
		}
	}
	s.border, err = table.Widths(border, len(array.Shape))
	return s, err
}

func (s Selection) shape() tensor.Shape {
	shape := make(tensor.Shape, len(s.axes))
	for i, axis := range s.axes {
		shape[i] = s.ranges[axis].Count
	}
	return shape
}

// origin turns an index of the selection into one of the array.
func (s Selection) origin(index []int) []int {
	at := make([]int, len(s.ranges))
	for axis, r := range s.ranges {
		at[axis] = r.Start
	}
	for i, axis := range s.axes {
		at[axis] += index[i] * s.ranges[axis].Step
	}
	return at
}

func (s Selection) inBorder(index []int) bool {
	return s.border != nil && s.whole.Shape.InBorder(s.origin(index), s.border)
}
