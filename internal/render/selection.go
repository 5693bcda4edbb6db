package render

import (
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// A Selection is the part of an array that is to be shown.
type Selection struct {
	scope  *work.Scope
	cells  tensor.Array // the selected part
	whole  tensor.Array
	ranges []transform.Range // for each axis of the whole
	axes   []int             // for each axis of cells, its number in the whole
	border [][2]int          // of the whole; may be nil
}

// Select applies a NumPy index to an array. The border need not be given.
func Select(scope *work.Scope, array tensor.Array, index table.List[table.Slice], border table.Table[int]) (Selection, error) {
	if size := array.DType.Size; size > dtype.MaxHeldItem {
		return Selection{}, fmt.Errorf("items of %s are over the limit of %s for showing", words.Bytes(size), words.Bytes(dtype.MaxHeldItem))
	}
	ranges, err := table.Select(index, array.Shape)
	if err != nil {
		return Selection{}, err
	}
	widths, err := table.Widths(border, len(array.Shape))
	if err != nil {
		return Selection{}, err
	}
	s := Selection{scope: scope, cells: transform.Slice(array, ranges), whole: array, ranges: ranges, border: widths}
	for axis, r := range ranges {
		if !r.Dropped {
			s.axes = append(s.axes, axis)
		}
	}
	return s, nil
}

// indexInWhole turns an index of the selection into one of the whole array.
func (s Selection) indexInWhole(index []int) []int {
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
	return s.border != nil && s.whole.Shape.InBorder(s.indexInWhole(index), s.border)
}
