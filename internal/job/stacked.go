package job

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// stacked is one stack of items, as three arrays.
type stacked struct {
	data, mask, lengths tensor.Array

	scope  *work.Scope
	opener *input.Opener
	items  []header
	spec   *spec.Spec // that brings an item to the common shape
	// compact is nil, or else the only axes that the mask and the lengths keep, in order.
	compact []int
}

func (s *Stack) newStacked(scope *work.Scope, items []header) (*stacked, error) {
	greatest := slices.Clone(items[0].shape)
	for _, item := range items {
		for axis, n := range item.shape {
			greatest[axis] = max(greatest[axis], n)
		}
	}
	itemSpec, shape, err := s.Spec.ForStack(greatest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", items[0].path(), err)
	}
	st := &stacked{scope: scope, opener: s.Opener, items: items, spec: itemSpec}
	lengthsShape := tensor.Shape{len(shape)}
	if s.Compact {
		st.compact = append([]int{}, slices.Sorted(slices.Values(s.chosenAxes(len(shape))))...)
		lengthsShape = tensor.Shape{len(st.compact)}
		if len(st.compact) == 1 {
			lengthsShape = tensor.Shape{}
		}
	}

	count, streamed := len(items), slices.ContainsFunc(items, func(h header) bool { return h.isStreamed })
	areFortran := !slices.ContainsFunc(items, func(h header) bool { return h.order == tensor.C })
	st.data, err = transform.Stack(transform.Items{Count: count, DType: *items[0].dtype, Shape: shape, At: st.itemAt, Streamed: streamed, AreFortran: areFortran})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Out.Path, err)
	}
	// These two can fail only where the data has.
	st.mask, _ = transform.Stack(transform.Items{Count: count, DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: onAxes(shape, st.compact), At: st.maskAt})
	row := tensor.Meta{DType: int64s(), Shape: lengthsShape}
	st.lengths, _ = transform.Stack(transform.Items{Count: count, DType: row.DType, Shape: row.Shape, At: func(i int) (tensor.Array, error) {
		cells, err := st.lengthsOf(i)
		return tensor.FromBytes(row, cells), err
	}})
	return st, nil
}

// onAxes picks the entries of some axes, or with nil all of them.
func onAxes[S ~[]T, T any](entries S, axes []int) S {
	if axes == nil {
		return entries
	}
	picked := make(S, len(axes))
	for i, axis := range axes {
		picked[i] = entries[axis]
	}
	return picked
}

// pad drops the warnings: it is no news that the longest item has no padding to fill.
func (st *stacked) pad(i int) (spec.Padded, error) {
	padded, err := st.spec.Apply(st.scope, st.items[i].array(st.opener))
	if err != nil {
		return padded, fmt.Errorf("%s: %w", st.items[i].path(), err)
	}
	return padded, nil
}

func (st *stacked) itemAt(i int) (tensor.Array, error) {
	padded, err := st.pad(i)
	return padded.Array, err
}

func (st *stacked) maskAt(i int) (tensor.Array, error) {
	widths, err := st.spec.Widths(st.items[i].shape)
	if err != nil {
		return tensor.Array{}, err
	}
	return pad.Mask(onAxes(st.items[i].shape, st.compact), nil, onAxes(widths, st.compact))
}

// lengthsOf gives an item's own shape as int64s. Compact lengths count only the cells that are kept.
func (st *stacked) lengthsOf(i int) ([]byte, error) {
	lengths := st.items[i].shape
	if st.compact != nil {
		widths, err := st.spec.Widths(lengths)
		if err != nil {
			return nil, err
		}
		lengths = slices.Clone(lengths)
		for axis, pair := range widths {
			lengths[axis] += min(pair[pad.Before], 0) + min(pair[pad.After], 0)
		}
	}
	var cells []byte
	for _, n := range onAxes(lengths, st.compact) {
		cells = binary.LittleEndian.AppendUint64(cells, uint64(n))
	}
	return cells, nil
}
