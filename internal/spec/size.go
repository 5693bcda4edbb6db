package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// Size says how much to add: widths, or else a target shape.
type Size struct {
	Width      table.Table[int]
	TorchWidth table.List[int]
	OnnxPads   table.List[int]

	Shape     table.List[int]
	Multiple  table.List[int]
	LikePath  string
	Align     table.List[Align]
	AllowCrop bool

	Removes bool // widths are cells to take away, and a target may only be smaller

	like *tensor.Shape // of the array at LikePath, or of a stack's items
}

func (s *Size) hasWidths() bool { return s.Width.Given() || s.TorchWidth.Given() || s.OnnxPads.Given() }

// Align is where the data lies in a target shape.
type Align string

const (
	Start  Align = "start"
	Center Align = "center"
	End    Align = "end"
)

func parseAlign(e table.Entry) (Align, error) {
	align := Align(strings.Replace(strings.ToLower(e.Text), "centre", "center", 1))
	if align != Start && align != Center && align != End {
		return "", fmt.Errorf("%q is not start, center or end", e.Text)
	}
	return align, nil
}

// split shares the extra cells, or the missing ones, between the two sides.
// Division rounds towards zero, so that a crop undoes a pad.
func (a Align) split(extra int) [2]int {
	switch a {
	case Center:
		return [2]int{extra / 2, extra - extra/2}
	case End:
		return [2]int{extra, 0}
	}
	return [2]int{0, extra}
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

func (s *Spec) widthsToTarget(shape tensor.Shape, axes table.Axes) ([][2]int, error) {
	target, err := s.target(shape, axes)
	if err != nil {
		return nil, err
	}
	aligns, err := s.Align.Spread(axes)
	if err != nil {
		return nil, err
	}
	widths := make([][2]int, len(shape))
	for axis, n := range shape {
		switch {
		case s.Removes && target[axis] > n:
			return nil, fmt.Errorf("axis %d has length %d, less than the target's %d; pad makes arrays larger", axis, n, target[axis])
		case !s.Removes && !s.AllowCrop && target[axis] < n:
			return nil, fmt.Errorf("axis %d has length %d, more than the target's %d; add --allow-crop to cut it", axis, n, target[axis])
		}
		widths[axis] = table.Or(aligns[axis], Start).split(target[axis] - n)
	}
	return widths, nil
}

// target is the shape that --shape, --multiple or --like asks for.
func (s *Spec) target(shape tensor.Shape, axes table.Axes) (tensor.Shape, error) {
	lengths, err := s.Shape.PerAxis(axes)
	if err != nil {
		return nil, err
	}
	multiples, err := s.Multiple.Spread(axes)
	if err != nil {
		return nil, err
	}
	target, err := s.likeLengths(shape, axes)
	if err != nil {
		return nil, err
	}
	for _, axis := range axes.Chosen {
		n, multiple := table.Or(lengths[axis], target[axis]), table.Or(multiples[axis], 1)
		extra := (multiple - n%multiple) % multiple
		if extra > math.MaxInt64-n {
			return nil, &pad.OverflowError{Axis: axis}
		}
		target[axis] = n + extra
	}
	return target, nil
}

// likeLengths returns the shape, with the lengths of the --like array on the chosen axes.
func (s *Spec) likeLengths(shape tensor.Shape, axes table.Axes) (tensor.Shape, error) {
	lengths := slices.Clone(shape)
	if s.like == nil {
		return lengths, nil
	}
	like := *s.like
	if len(like) != len(shape) && !s.choosesFromEnd(len(like)) {
		origin := table.Origin{Flag: "--like", Text: s.LikePath}
		return nil, origin.Errorf("its shape %v and the input's %v differ in rank; choose axes from the end, as in --axis -2,-1", like, shape)
	}
	for _, axis := range axes.Chosen {
		lengths[axis] = like[len(like)-len(shape)+axis]
	}
	return lengths, nil
}

// choosesFromEnd reports whether --axis counts every axis from the end, within the given
// rank. Such axes mean the same in two arrays, whatever their ranks.
func (s *Spec) choosesFromEnd(rank int) bool {
	for _, axis := range s.Axis.Values {
		if *axis >= 0 || *axis < -rank {
			return false
		}
	}
	return s.Axis.Given()
}

// ForStack returns the spec that brings every item of a stack to one shape, and that
// shape. It is what the size flags make of the greatest length on each axis.
func (s *Spec) ForStack(greatest tensor.Shape) (*Spec, tensor.Shape, error) {
	axes, err := table.ChooseAxes(s.Axis, len(greatest))
	if err != nil {
		return nil, nil, err
	}
	target, err := s.target(greatest, axes)
	if err != nil {
		return nil, nil, s.withHint(err, len(greatest))
	}
	size := Size{like: &target, Align: s.Align, AllowCrop: s.AllowCrop}
	return &Spec{Axis: s.Axis, Size: size, Fill: s.Fill}, target, nil
}
