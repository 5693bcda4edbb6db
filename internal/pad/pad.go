// Package pad pads and crops arrays exactly as np.pad does, with a mode for each side
// of each axis. Any box of the result can be made on its own.
package pad

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// The two sides of an axis.
const (
	Before = 0
	After  = 1
)

// An Axis says how to pad one axis. The zero Axis leaves it as it is.
type Axis struct {
	Sides [2]Side
	// CropLast applies a negative width after the other side is padded, in any mode,
	// so that a crop may pass the data.
	CropLast bool
}

// A Side says how to pad one end of an axis. Each mode reads only its own fields.
type Side struct {
	Width int // cells to add; a negative number crops
	Mode  Mode

	// Constant: the item, as dtype.Encode gives it. Nil is an item of zero bytes.
	Value []byte
	// Reflect and Symmetric: np.pad's reflect_type is "odd".
	Odd bool
	// LinearRamp: where the ramp ends.
	End dtype.Number
	// LinearRamp: work in the array's own float type instead of float64, as np.pad
	// does when end_values has an entry for each axis.
	OwnPrecision bool
	// The statistics: how many cells next to the edge to use. Nil is all of them.
	StatLength *int
	// FromArray: the values, in the input's dtype. An array of lower rank than the
	// input gives one value for each edge cell, and any other one for each new cell.
	Values tensor.Array
}

// Uniform pads every axis in the same way, by a width before and after each.
func Uniform(widths [][2]int, like Side) []Axis {
	axes := make([]Axis, len(widths))
	for axis, pair := range widths {
		for end, width := range pair {
			axes[axis].Sides[end] = like
			axes[axis].Sides[end].Width = width
		}
	}
	return axes
}

// Pad returns the padded array. Whatever can be refused from the array's description
// is refused here, before any cell is read.
func Pad(in tensor.Array, axes []Axis) (tensor.Array, error) {
	if len(axes) != len(in.Shape) {
		return tensor.Array{}, fmt.Errorf("padding is given for %d axes, but the array has %d", len(axes), len(in.Shape))
	}
	p, err := newPlan(in, axes)
	if err != nil {
		return tensor.Array{}, err
	}
	return tensor.New(p.out, p.open).WithProducer(p.producer), nil
}

// Mask returns the C-order bool array that is true on the cells of an array of the given
// shape, once it has these gaps between its cells and is padded by these widths.
func Mask(shape tensor.Shape, gaps []int, widths [][2]int) (tensor.Array, error) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: slices.Clone(shape)}
	mask := tensor.FromReader(meta, tensor.Constant{1})
	for axis, gap := range gaps {
		dilated, err := transform.Dilate(mask, axis, gap, nil)
		if err != nil {
			return dilated, err
		}
		mask = dilated
	}
	axes := Uniform(widths, Side{Mode: Constant})
	for i := range axes {
		axes[i].CropLast = true
	}
	return Pad(mask, axes)
}
