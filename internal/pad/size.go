package pad

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// Size says how much to add. Exactly one of its first five fields is given.
type Size struct {
	Width      table.Table[int]
	TorchWidth table.List[int]
	Shape      table.List[int]
	Multiple   table.List[int]
	Like       Like

	Align     table.List[Align]
	AllowCrop bool
	Remove    bool // widths are cells to take away, and targets may only shrink
}

// Like is the shape of another array, as a target.
type Like struct {
	table.Origin
	Shape tensor.Shape
}

// Align is where the data lies in a target shape.
type Align string

const (
	Start  Align = "start"
	Center Align = "center"
	End    Align = "end"
)

// ParseAlign reads an entry of --align.
func ParseAlign(e table.Entry) (Align, error) {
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
func (s Spec) widths(shape tensor.Shape, axes table.Axes) ([][2]int, error) {
	if !s.Width.Given() && !s.TorchWidth.Given() {
		return s.widthsToTarget(shape, axes)
	}
	pairs, err := s.Width.Spread(axes)
	if s.TorchWidth.Given() {
		pairs, err = torchPairs(s.TorchWidth, axes)
	}
	if err != nil {
		return nil, err
	}
	widths := make([][2]int, len(shape))
	for axis, pair := range pairs {
		for side, entry := range pair {
			width := table.Or(entry, 0)
			if s.Remove && width < 0 {
				return nil, fmt.Errorf("axis %d: crop takes the cells to remove, so %d is not a width; pad adds cells", axis, width)
			}
			if s.Remove {
				width = -width
			}
			widths[axis][side] = width
		}
	}
	return widths, nil
}

func torchPairs(flat table.List[int], axes table.Axes) ([][2]*int, error) {
	count := len(flat.Values)
	if count%2 != 0 {
		return nil, flat.Errorf("it takes pairs, but has %s", words.Count(count, "entry", "entries"))
	}
	if count/2 > axes.Rank {
		return nil, flat.Errorf("%s for %v", words.Count(count/2, "pair", "pairs"), axes)
	}
	pairs := make([][2]*int, axes.Rank)
	for i, value := range flat.Values {
		pairs[axes.Rank-1-i/2][i%2] = value
	}
	return pairs, nil
}

func (s Spec) widthsToTarget(shape tensor.Shape, axes table.Axes) ([][2]int, error) {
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
		case s.Remove && target[axis] > n:
			return nil, fmt.Errorf("axis %d has length %d, less than the target's %d; pad makes arrays larger", axis, n, target[axis])
		case !s.Remove && !s.AllowCrop && target[axis] < n:
			return nil, fmt.Errorf("axis %d has length %d, more than the target's %d; add --allow-crop to cut it", axis, n, target[axis])
		}
		widths[axis] = table.Or(aligns[axis], Start).split(target[axis] - n)
	}
	return widths, nil
}

// target is the shape that --shape, --multiple or --like asks for.
func (s Spec) target(shape tensor.Shape, axes table.Axes) (tensor.Shape, error) {
	lengths, shapeErr := s.Shape.PerAxis(axes)
	multiples, multipleErr := s.Multiple.Spread(axes)
	if err := errors.Join(shapeErr, multipleErr); err != nil {
		return nil, err
	}
	// Axes counted from the end mean the same in both arrays, whatever their ranks.
	fromEnd := s.Axis.Given() && !slices.ContainsFunc(s.Axis.Values, func(n *int) bool { return *n >= 0 || *n < -len(s.Like.Shape) })
	if s.Like.Given() && len(s.Like.Shape) != len(shape) && !fromEnd {
		return nil, s.Like.Errorf("its shape %v and the input's %v differ in rank; choose axes from the end, as in --axis -2,-1", s.Like.Shape, shape)
	}
	target := slices.Clone(shape)
	for _, axis := range axes.Chosen {
		if s.Like.Given() {
			target[axis] = s.Like.Shape[len(s.Like.Shape)-len(shape)+axis]
		}
		n, m := table.Or(lengths[axis], target[axis]), table.Or(multiples[axis], 1)
		extra := (m - n%m) % m
		if extra > math.MaxInt64-n {
			return nil, errOverflow(axis)
		}
		target[axis] = n + extra
	}
	return target, nil
}

func errOverflow(axis int) error {
	return fmt.Errorf("axis %d is too large: its length overflows the limit of 2^63-1", axis)
}

// ForStack returns the spec that brings every item of a stack to one shape: that
// of its size flags, worked out for the greatest length on each axis.
func (s Spec) ForStack(greatest tensor.Shape) (Spec, error) {
	axes, err := table.ChooseAxes(s.Axis, len(greatest))
	if err != nil {
		return s, err
	}
	target, err := s.target(greatest, axes)
	s.Size = Size{Like: Like{table.Origin{Flag: "stack"}, target}, Align: s.Align, AllowCrop: s.AllowCrop}
	return s, err
}
