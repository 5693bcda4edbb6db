package spec

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// This file says where a pad does arithmetic, and how much.

// ComputedCells is the bool array of the padded shape that is true where a value is worked
// out, or copied from such a cell.
func (p Padded) ComputedCells(scope *work.Scope) (tensor.Array, error) {
	axes, err := p.sides(scope, p.DType)
	if err != nil {
		return tensor.Array{}, err
	}
	data := slices.Clone(p.Shape)
	for axis := range axes {
		for end, side := range axes[axis].Sides {
			mark := pad.Side{Width: min(max(side.Width, 0), data[axis])} // a crop may have passed the data
			data[axis] -= mark.Width
			hasData := p.From[axis]+min(p.Widths[axis][pad.Before], 0)+min(p.Widths[axis][pad.After], 0) > 0
			if side.Mode.Computes(side.Odd) {
				mark.Value = []byte{1}
			} else if side.Mode.NeedsData() && hasData {
				mark.Mode = pad.Edge
			}
			axes[axis].Sides[end] = mark
		}
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: data}
	return pad.Pad(tensor.FromReader(meta, tensor.Constant{0}), axes)
}

// SumLength is the most terms that are added up to give a cell, through all the axes.
func (p Padded) SumLength(scope *work.Scope) (int, error) {
	axes, err := p.sides(scope, p.DType)
	terms := 0
	for axis := range axes {
		n, longest := max(p.From[axis], 1), 0
		for _, side := range axes[axis].Sides {
			if side.Width > 0 && side.Mode == pad.Mean {
				longest = max(longest, min(table.Or(side.StatLength, n), n))
			} else if side.Mode.IsMirror() && side.Odd {
				longest = max(longest, side.Width/n) // each round builds on the last
			}
		}
		terms += longest
	}
	return terms, err
}
