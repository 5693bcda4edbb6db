package spec

import (
	"cmp"
	"math"
	"slices"

	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
)

// CheckAlone refuses flags that fit no array at all. A batch calls it first, so that
// it does not report the same mistake for every file.
func (s *Spec) CheckAlone() error {
	least := s.leastRank()
	for rank := least + 1; rank <= tensor.MaxRank; rank++ {
		if s.checkRank(rank) == nil {
			return nil
		}
	}
	return s.withHint(s.checkRank(least), least)
}

// leastRank is the rank that the flags seem to be written for.
func (s *Spec) leastRank() int {
	rank := len(s.TorchWidth.Values) / 2
	reach := func(axis int) { rank = max(rank, min(axis, tensor.MaxRank)+1, -max(axis, -tensor.MaxRank)) }
	for _, axis := range s.Axis.Values {
		reach(table.Or(axis, 0))
	}
	for _, a := range s.Arrays {
		for _, axis := range a.axes {
			reach(axis)
		}
	}
	if !s.Axis.Given() {
		rank = max(rank, len(s.Width.Groups), len(s.OnnxPads.Values)/2, len(s.Shape.Values), len(s.MinShape.Values), len(s.Slice.Values), len(s.Multiple.Values))
	}
	return min(rank, tensor.MaxRank)
}

// checkRank refuses what is wrong with the flags for every array of a rank.
func (s *Spec) checkRank(rank int) error {
	chosen, err := table.ChooseAxes(s.Axis, rank)
	if err != nil {
		return err
	}
	shape := make(tensor.Shape, rank)
	switch {
	case s.Slice.Given():
		_, err = table.Select(s.Slice, slices.Repeat([]int{math.MaxInt64}, rank))
	case s.hasWidths():
		_, err = s.widths(shape, chosen)
	default:
		_, targetErr := s.targetEntries(chosen)
		_, alignErr := s.Align.Spread(chosen)
		_, cropAlignErr := s.CropAlign.Spread(chosen)
		err = cmp.Or(targetErr, alignErr, cropAlignErr)
	}
	_, fillErr := s.spread(chosen)
	_, interiorErr := s.Interior.Spread(chosen)
	return cmp.Or(err, fillErr, interiorErr, s.checkArrays(rank))
}
