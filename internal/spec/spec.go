// Package spec turns the size and fill flags into the typed values that package pad
// takes, one array at a time, and pad's errors into messages that name flags.
package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// A Spec is a pad or crop, as far as it can be read without knowing the array.
type Spec struct {
	Axis     table.List[int]
	Interior table.List[int]
	Size
	Tiling
	Fill
}

// Paths lists the files that the flags name, each once.
func (s *Spec) Paths() []input.Path {
	var paths []input.Path
	for _, array := range s.Arrays {
		if array.list == nil && !slices.Contains(paths, array.path) {
			paths = append(paths, array.path)
		}
	}
	if s.hasLike() {
		paths = append(paths, s.LikePath)
	}
	if s.Where.File != (input.Path{}) {
		paths = append(paths, s.Where.File)
	}
	return paths
}

// Load warns of flags that do nothing, and opens the files that flags name until the
// scope closes.
func (s *Spec) Load(scope *work.Scope, opener *input.Opener) error {
	for _, flag := range s.unusedFlags(s.Interior.Given()) {
		scope.Reporter().Unused(flag, "no chosen mode uses it")
	}
	s.warnOfUnusedSizeFlags(scope.Reporter())
	if s.hasLike() {
		like, err := loadLike(scope, opener, s.LikePath)
		if err != nil {
			return err
		}
		s.like = like
	}
	return s.loadArrays(scope, opener)
}

func (s *Spec) warnOfUnusedSizeFlags(reporter *work.Reporter) {
	hasTarget := !s.hasWidths() && !s.Slice.Given()
	if !hasTarget && s.Align.Given() {
		reporter.Unused("--align", "it places data in a target shape, and widths are given")
	}
	if s.Grid.Given() && s.Last != "" {
		reporter.Unused("--last", "the parts of --grid leave nothing over")
	}
	if !hasTarget && s.AllowCrop {
		reporter.Unused("--allow-crop", "it is for a target shape, and widths are given")
	}
	if s.CropAlign.Given() && !(hasTarget && s.AllowCrop) {
		reporter.Unused("--crop-align", "it needs --allow-crop and a target shape")
	}
}

// Padded is an array that a Spec has been applied to.
type Padded struct {
	tensor.Array
	Pad                   // what the spec came down to; zero for a slice
	From     tensor.Shape // the input's
	Warnings []string
}

// Apply pads or crops an array. Whatever the flags and the header can refuse is
// refused here, before any of the array's cells is read.
func (s *Spec) Apply(scope *work.Scope, in tensor.Array) (Padded, error) {
	padded, err := s.apply(scope, in)
	return padded, s.withHint(err, len(in.Shape))
}

func (s *Spec) apply(scope *work.Scope, in tensor.Array) (Padded, error) {
	if s.Slice.Given() {
		ranges, err := table.Select(s.Slice, in.Shape)
		if err != nil {
			return Padded{}, err
		}
		return Padded{Array: transform.Slice(in, ranges), From: in.Shape}, nil
	}
	chosen, err := table.ChooseAxes(s.Axis, len(in.Shape))
	if err != nil {
		return Padded{}, err
	}
	p := Pad{Fill: s.Fill, chosen: &chosen, cropsPassData: s.OnnxPads.Given()}
	p.Gaps, err = s.gaps(chosen)
	if err != nil {
		return Padded{}, err
	}
	dilated, err := p.dilate(in) // for its shape, which a target is measured from
	if err != nil {
		return Padded{}, err
	}
	p.Widths, err = s.widths(dilated.Shape, chosen)
	if err != nil {
		return Padded{}, err
	}
	out, err := p.Apply(scope, in)
	if err != nil {
		return Padded{}, err
	}
	return Padded{Array: out, Pad: p, From: in.Shape, Warnings: s.idleArrayWarnings(p.Widths)}, nil
}

// Mask is the bool array of the padded shape that is true on the input's cells.
func (p Padded) Mask() (tensor.Array, error) { return pad.Mask(p.From, p.Gaps, p.Widths) }

// SpellSize spells what the spec did to an array as flags.
func (s *Spec) SpellSize(p Padded) string {
	if s.Slice.Given() {
		return fmt.Sprintf("--slice %q", s.Slice.Text)
	}
	widths := p.Widths
	if s.Removes {
		widths = negated(widths)
	}
	flags := fmt.Sprintf("--width %q", cmp.Or(table.Spell(widths), "0"))
	if len(p.Gaps) > 0 {
		return "--interior " + words.Ints(p.Gaps, ",") + " " + flags
	}
	return flags
}

// withHint says which flag an error of a lower layer is about, or which would mend it.
func (s *Spec) withHint(err error, rank int) error {
	if _, ok := errors.AsType[*table.LengthError](err); ok {
		return fmt.Errorf("%w, or choose axes with --axis", err)
	}
	if _, ok := errors.AsType[*pad.EmptyAxisError](err); ok {
		return fmt.Errorf("%w; use --mode constant", err)
	}
	if e, ok := errors.AsType[*pad.NoCellsError](err); ok {
		return fmt.Errorf("axis %d: --stat-length 0 %s", e.Axis, e.Consequence())
	}
	if e, ok := errors.AsType[*pad.ValuesError](err); ok {
		return s.arrayFor(e.Axis, e.End, rank).Errorf("%w", e.Err)
	}
	if e, ok := errors.AsType[*dtype.OpaqueError](err); ok && len(e.Type.PossibleViews()) > 0 {
		return fmt.Errorf("%w%s", err, e.Type.ViewHint())
	}
	if errors.Is(err, dtype.ErrHugeRecord) {
		return fmt.Errorf("%w; use --mode empty", err)
	}
	return err
}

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
