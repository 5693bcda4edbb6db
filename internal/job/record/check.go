package record

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/tpad.git/internal/tensor"
)

// longest bounds the lengths and offsets in a record, so that sums of a few cannot overflow.
const longest = 1 << 60

// Check refuses a record that could not be undone. Code that uses one that passes need not
// fear its numbers or its names.
func (r *Record) Check() error {
	if r.Command != Pad && r.Command != Stack && r.Command != Tile {
		return fmt.Errorf("%.40q is not pad, stack or tile", r.Command)
	}
	if len(r.Inputs) == 0 {
		return errors.New("the record has no inputs")
	}
	for _, in := range r.Inputs {
		if err := r.checkInput(in); err != nil {
			return fmt.Errorf("input %.200q: %w", in.Name, err)
		}
	}
	originals := r.Originals()
	if !r.Folder && r.Command != Stack && len(originals) > 1 {
		return fmt.Errorf("one output cannot hold %d inputs", len(originals))
	}
	slices.SortFunc(originals, func(a, b []Input) int { return strings.Compare(a[0].Name, b[0].Name) })
	for i := 1; i < len(originals); i++ {
		if name := originals[i][0].Name; name == originals[i-1][0].Name {
			return fmt.Errorf("two inputs would come back as %s; give their common folder as the input, or rename one", name)
		}
	}
	return nil
}

func (r *Record) checkInput(in Input) error {
	if err := checkName(in.Name); err != nil {
		return err
	}
	if r.Folder {
		if err := checkName(in.Output); err != nil {
			return fmt.Errorf("its output %.200q: %w", in.Output, err)
		}
	}
	switch {
	case in.Member != nil && (r.Command != Pad || !utf8.ValidString(*in.Member)):
		return errors.New("it cannot come back as that member of an archive")
	case r.Command == Stack && (in.Item < 0 || in.Item >= in.Items):
		return fmt.Errorf("there is no item %d among %d", in.Item, in.Items)
	}
	if err := r.checkAxes(in.Place); err != nil {
		return err
	}
	if r.Command == Tile {
		return checkTiles(in.Place)
	}
	return checkPadding(in.Place)
}

func checkName(name string) error {
	if !utf8.ValidString(name) {
		return errors.New("the name is not UTF-8, so JSON cannot hold it")
	}
	if _, err := filepath.Localize(name); err != nil || name == "." {
		return errors.New("the name leads outside its folder, or is no file's name")
	}
	return nil
}

func isOutOfRange(n int) bool { return n < 0 || n > longest }

func (r *Record) checkAxes(p *Place) error {
	rank := len(p.Shape)
	if p.Shape == nil || rank > tensor.MaxRank || slices.ContainsFunc(p.Shape, isOutOfRange) {
		return errors.New("its shape is missing or impossible")
	}
	for i, axis := range p.Axes {
		isTyped := r.Axis == nil || slices.Contains(r.Axis, axis) || slices.Contains(r.Axis, axis-rank)
		if axis < 0 || axis >= rank || slices.Contains(p.Axes[:i], axis) || !isTyped {
			return fmt.Errorf("axis %d is repeated, or is not one of its axes", axis)
		}
	}
	return nil
}

func checkPadding(p *Place) error {
	if len(p.Padded) != len(p.Axes) || len(p.Offset) != len(p.Axes) {
		return errors.New("padded and offset need an entry for each of its axes")
	}
	for i, offset := range p.Offset {
		if isOutOfRange(p.Padded[i]) || offset < -longest || offset > longest {
			return errors.New("a length is negative or too large")
		}
	}
	return nil
}

func checkTiles(p *Place) error {
	if len(p.Tiles) != len(p.Axes) {
		return errors.New("tiles needs an entry for each of its axes")
	}
	counts := make(tensor.Shape, len(p.Axes))
	for i, axis := range p.Axes {
		if err := p.Tiles[i].Check(p.Shape[axis]); err != nil {
			return fmt.Errorf("axis %d: %w", axis, err)
		}
		counts[i] = p.Tiles[i].Count(p.Shape[axis])
	}
	if _, err := counts.Bytes(1); err != nil {
		return errors.New("it has too many tiles to count")
	}
	return p.Kept.Check(p.Grid())
}
