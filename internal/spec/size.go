package spec

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// Size says how much to add: widths, a target shape, or else a slice.
type Size struct {
	Width      table.Table[int]
	TorchWidth table.List[int]
	OnnxPads   table.List[int]

	Shape     table.List[Length]
	MinShape  table.List[int]
	Multiple  table.List[int]
	LikePath  input.Path
	Align     table.List[Align]
	AllowCrop bool
	CropAlign table.List[Align]

	Slice table.List[table.Slice]

	Removes bool // widths are cells to take away, and a target may only be smaller

	like     like
	greatest []int // for each chosen axis, among the inputs that were measured
}

func (s *Size) hasWidths() bool { return s.Width.Given() || s.TorchWidth.Given() || s.OnnxPads.Given() }

func (s *Size) hasLike() bool { return s.LikePath != input.Path{} }

// Widths are those that Apply gives an array of this shape, if there is no --interior or --slice.
func (s *Spec) Widths(shape tensor.Shape) ([][2]int, error) {
	chosen, err := table.ChooseAxes(s.Axis, len(shape))
	if err != nil {
		return nil, err
	}
	return s.widths(shape, chosen)
}

// widths resolves the size to the cells to add on each side of each axis.
func (s *Spec) widths(shape tensor.Shape, axes table.Axes) ([][2]int, error) {
	if !s.hasWidths() {
		return s.widthsToTarget(shape, axes)
	}
	pairs, err := s.typedWidths(axes)
	if err != nil {
		return nil, err
	}
	widths := table.OrZeros(pairs)
	if !s.Removes {
		return widths, nil
	}
	for axis, pair := range widths {
		for _, width := range pair {
			if width < 0 {
				return nil, fmt.Errorf("axis %d: crop takes the cells to remove, so %d is not a width; pad adds cells", axis, width)
			}
		}
	}
	return negated(widths), nil
}

// PaddedShape is the shape that widths give.
func PaddedShape(shape tensor.Shape, widths [][2]int) tensor.Shape {
	padded := slices.Clone(shape)
	for axis, pair := range widths {
		padded[axis] += pair[pad.Before] + pair[pad.After]
	}
	return padded
}

func negated(widths [][2]int) [][2]int {
	opposite := make([][2]int, len(widths))
	for axis, pair := range widths {
		opposite[axis] = [2]int{-pair[pad.Before], -pair[pad.After]}
	}
	return opposite
}

func (s *Size) typedWidths(axes table.Axes) ([][2]*int, error) {
	switch {
	case s.TorchWidth.Given():
		return torchPairs(s.TorchWidth, axes)
	case s.OnnxPads.Given():
		return onnxPairs(s.OnnxPads, axes)
	}
	return s.Width.Spread(axes)
}

// torchPairs reads PyTorch's list: before, after, from the last axis backwards.
func torchPairs(flat table.List[int], axes table.Axes) ([][2]*int, error) {
	count := len(flat.Values)
	if count%2 != 0 {
		return nil, flat.Errorf("it takes pairs, but has %s", words.Count(count, "entry", "entries"))
	}
	if count/2 > axes.Rank {
		return nil, flat.Errorf("%s for %v", words.Count(count/2, "pair", "pairs"), axes)
	}
	pairs := make([][2]*int, axes.Rank)
	for i := range count / 2 {
		pairs[axes.Rank-1-i] = [2]*int{flat.Values[2*i], flat.Values[2*i+1]}
	}
	return pairs, nil
}

// onnxPairs reads ONNX's list: the before of every chosen axis, then the after of each.
func onnxPairs(flat table.List[int], axes table.Axes) ([][2]*int, error) {
	count := len(axes.Chosen)
	if len(flat.Values) != 2*count {
		return nil, flat.Errorf("%s for %v; give every before and then every after, or choose axes with --axis",
			words.Count(len(flat.Values), "entry", "entries"), axes)
	}
	pairs := make([][2]*int, axes.Rank)
	for i, axis := range axes.Chosen {
		pairs[axis] = [2]*int{flat.Values[i], flat.Values[count+i]}
	}
	return pairs, nil
}

// gaps resolves --interior to the gap on each axis, or to nil if it was not given.
func (s *Spec) gaps(chosen table.Axes) ([]int, error) {
	if !s.Interior.Given() {
		return nil, nil
	}
	entries, err := s.Interior.Spread(chosen)
	gaps := make([]int, len(entries))
	for axis, entry := range entries {
		gaps[axis] = table.Or(entry, 0)
	}
	return gaps, err
}
