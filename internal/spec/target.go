package spec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
)

// A Length is an entry of --shape: a number of cells, or one of the two words.
type Length int

const (
	Greatest Length = -1 // "max": the greatest length of the axis among all inputs
	Square   Length = -2 // the array's own greatest length among the chosen axes
)

func parseLength(e table.Entry) (Length, error) {
	switch strings.ToLower(e.Text) {
	case "max":
		return Greatest, nil
	case "square":
		return Square, nil
	}
	n, err := e.Length()
	return Length(n), err
}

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

func (s *Spec) widthsToTarget(shape tensor.Shape, axes table.Axes) ([][2]int, error) {
	target, err := s.target(shape, axes)
	if err != nil {
		return nil, err
	}
	aligns, err := s.Align.Spread(axes)
	if err != nil {
		return nil, err
	}
	cropAligns, err := s.CropAlign.Spread(axes)
	if err != nil {
		return nil, err
	}
	widths := make([][2]int, len(shape))
	for axis, n := range shape {
		align := table.Or(aligns[axis], Start)
		switch {
		case s.Removes && target[axis] > n:
			return nil, fmt.Errorf("axis %d has length %d, less than the target's %d; pad makes arrays larger", axis, n, target[axis])
		case !s.Removes && !s.AllowCrop && target[axis] < n:
			return nil, fmt.Errorf("axis %d has length %d, more than the target's %d; add --allow-crop to cut it", axis, n, target[axis])
		case target[axis] < n:
			align = table.Or(cropAligns[axis], align)
		}
		widths[axis] = align.split(target[axis] - n)
	}
	return widths, nil
}

// targetEntries are the entries of the target flags for each axis.
type targetEntries struct {
	lengths             []*Length
	minimums, multiples []*int
}

func (s *Spec) targetEntries(axes table.Axes) (entries targetEntries, err error) {
	// Without --axis, a lone number is more likely a mistake than a cube.
	spreadShape := s.Shape.PerAxis
	if s.Axis.Given() || len(s.Shape.Values) == 1 && table.Or(s.Shape.Values[0], 0) < 0 {
		spreadShape = s.Shape.Spread
	}
	entries.lengths, err = spreadShape(axes)
	if err != nil {
		return entries, err
	}
	entries.minimums, err = s.MinShape.Spread(axes)
	if err != nil {
		return entries, err
	}
	entries.multiples, err = s.Multiple.Spread(axes)
	return entries, err
}

// target is the shape that --shape, --min-shape, --like and --multiple ask for.
func (s *Spec) target(shape tensor.Shape, axes table.Axes) (tensor.Shape, error) {
	entries, err := s.targetEntries(axes)
	if err != nil {
		return nil, err
	}
	target, err := s.likeLengths(shape, axes)
	if err != nil {
		return nil, err
	}
	for position, axis := range axes.Chosen {
		n := target[axis]
		switch length := entries.lengths[axis]; {
		case length == nil:
		case *length == Greatest && position < len(s.greatest):
			n = s.greatest[position]
		case *length == Square:
			n = squareSide(shape, axes, entries.lengths)
		case *length >= 0:
			n = int(*length)
		}
		n = max(n, table.Or(entries.minimums[axis], 0))
		multiple := table.Or(entries.multiples[axis], 1)
		extra := (multiple - n%multiple) % multiple
		if extra > math.MaxInt64-n {
			return nil, &pad.OverflowError{Axis: axis}
		}
		target[axis] = n + extra
	}
	return target, nil
}

// squareSide is the greatest length among the chosen axes that are not given as _.
func squareSide(shape tensor.Shape, axes table.Axes, lengths []*Length) int {
	side := 0
	for _, axis := range axes.Chosen {
		if lengths[axis] != nil {
			side = max(side, shape[axis])
		}
	}
	return side
}

// NeedsMeasuring reports whether the target depends on all the inputs. Each must then be
// given to Measure before the spec is applied to any.
func (s *Spec) NeedsMeasuring() bool {
	return slices.ContainsFunc(s.Shape.Values, func(length *Length) bool { return table.Or(length, 0) == Greatest })
}

// Measure takes one more input's shape into account for --shape max.
func (s *Spec) Measure(shape tensor.Shape) error {
	axes, err := table.ChooseAxes(s.Axis, len(shape))
	if err != nil {
		return err
	}
	gaps, err := s.Interior.Spread(axes)
	if err != nil {
		return s.withHint(err, len(shape))
	}
	if s.greatest == nil {
		s.greatest = make([]int, len(axes.Chosen))
	}
	if len(s.greatest) != len(axes.Chosen) {
		return s.Shape.Errorf("its shape %v differs in rank from the first input's; choose axes with --axis, as in --axis -2,-1", shape)
	}
	for position, axis := range axes.Chosen {
		dilated := shape[axis] + max(shape[axis]-1, 0)*table.Or(gaps[axis], 0)
		s.greatest[position] = max(s.greatest[position], dilated)
	}
	return nil
}

// ForStack returns the spec that brings every item of a stack to one shape, and that
// shape. It is what the size flags make of the items' greatest length on each axis.
func (s *Spec) ForStack(greatest tensor.Shape) (*Spec, tensor.Shape, error) {
	axes, err := table.ChooseAxes(s.Axis, len(greatest))
	if err != nil {
		return nil, nil, err
	}
	target, err := s.target(greatest, axes)
	if err != nil {
		return nil, nil, s.withHint(err, len(greatest))
	}
	size := Size{like: like{shape: &target}, Align: s.Align, CropAlign: s.CropAlign, AllowCrop: s.AllowCrop}
	return &Spec{Axis: s.Axis, Size: size, Fill: s.Fill}, target, nil
}
