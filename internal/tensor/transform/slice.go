// Package transform holds the steps, other than padding, that make an array from
// arrays. Each only describes its result; cells are read when that is opened.
package transform

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// Crop keeps a box of an array.
func Crop(a tensor.Array, box tensor.Box) tensor.Array {
	if slices.Equal(box.Shape, a.Shape) {
		return a
	}
	meta := a.Meta
	meta.Shape = box.Shape
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, access)
		return Shift(reader, box.Start), err
	})
}

// Shift returns a reader whose cell 0 is r's cell at the given origin.
func Shift(r tensor.Reader, origin []int) tensor.Reader {
	return tensor.ReaderFunc(func(b tensor.Block) error {
		b.Start = slices.Clone(b.Start)
		for axis, start := range origin {
			b.Start[axis] += start
		}
		return r.Read(b)
	})
}

// A Range is what a NumPy index selects from one axis.
type Range struct {
	Start, Step, Count int
	Dropped            bool // a single index, which removes the axis
}

// Slice selects a range of each axis.
func Slice(a tensor.Array, ranges []Range) tensor.Array {
	meta := a.Meta
	meta.Shape = sliceLayout(a.Layout(), ranges).Shape
	backwards := slices.ContainsFunc(ranges, func(r Range) bool { return r.Step < 0 })
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		file, err := openAsFile(scope, a, boxAround(ranges), tensor.Access{Order: access.Order, Random: backwards || !access.IsSinglePass()})
		if err != nil {
			return nil, err
		}
		file.Layout = sliceLayout(file.Layout, ranges)
		return file, nil
	})
}

func sliceLayout(whole tensor.Layout, ranges []Range) tensor.Layout {
	part := tensor.Layout{Offset: whole.Offset, Shape: tensor.Shape{}, Item: whole.Item}
	for axis, r := range ranges {
		part.Offset += r.Start * whole.Strides[axis]
		if !r.Dropped {
			part.Shape = append(part.Shape, r.Count)
			part.Strides = append(part.Strides, r.Step*whole.Strides[axis])
		}
	}
	return part
}

// boxAround is the smallest box that holds some ranges, of which none is empty.
func boxAround(ranges []Range) tensor.Box {
	box := tensor.Whole(make(tensor.Shape, len(ranges)))
	for axis, r := range ranges {
		last := r.Start + (r.Count-1)*r.Step
		box.Start[axis] = min(r.Start, last)
		box.Shape[axis] = max(r.Start, last) - box.Start[axis] + 1
	}
	return box
}

// openAsFile opens an array so that a box of it can be read with any strides. If the array
// is computed, the box is stored first.
func openAsFile(scope *work.Scope, a tensor.Array, box tensor.Box, access tensor.Access) (blockio.File, error) {
	reader, err := a.Open(scope, access)
	if file, isFile := reader.(blockio.File); isFile || err != nil {
		return file, err
	}
	blocks := tensor.Consecutive(box, access.Order, scope.Budget().BlockBytes()/a.DType.Size)
	return blockio.Keep(scope, reader, blocks, a.DType.Size)
}
