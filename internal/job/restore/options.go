// Package restore turns what a model made of a job's outputs back into arrays of the
// job's inputs' shapes, as the job's record says.
package restore

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
)

// Options say how the results differ from the outputs. The zero Options say that they do not.
type Options struct {
	Axis    table.List[int] // where the chosen axes lie in a result
	Trimmed table.Table[int]
	Scale   table.List[tile.Scale]
	Pooled  bool
	// LengthsFlag names the flag that gives the model's own lengths, if one does.
	LengthsFlag string

	Blend  tile.Blend   // of overlapping tiles; empty is Crop
	Argmax *int         // the axis of the scores
	Value  *table.Entry // of the cells that no result covers; nil is 0

	Flags FlagNames
}

// FlagNames are those of the flags that a command spells in its own way.
type FlagNames struct{ Axis, Value, Lengths string }

// CheckAlone refuses options that are wrong whatever the record is.
func (o Options) CheckAlone() error {
	reshapes := o.Scale.Given() || o.Trimmed.Given()
	switch {
	case slices.Contains(o.Axis.Values, nil):
		return o.Axis.Errorf("every entry must be an axis number")
	case o.LengthsFlag != "" && (reshapes || o.Pooled):
		return fmt.Errorf("%s says how long each result is, so it does not combine with --scale, --trimmed or --pooled", o.LengthsFlag)
	case o.Pooled && (reshapes || o.Axis.Given() || o.Blend != ""):
		return fmt.Errorf("--pooled results have lost the chosen axes, so it does not combine with --scale, --trimmed, %s or --blend", o.Flags.Axis)
	}
	_, err := o.label()
	return err
}

// label is the value of the holes among the indices of --argmax.
func (o Options) label() (uint64, error) {
	if o.Argmax == nil || o.Value == nil {
		return 0, nil
	}
	item, err := uint64s().Encode(o.Value.Text)
	if err != nil {
		return 0, fmt.Errorf("%s %s: with --argmax it is a label, so it must be whole and not negative", o.Flags.Value, o.Value.Text)
	}
	return strconv.ParseUint(uint64s().Spell(item), 10, 64)
}

// Check refuses options that are wrong for the record, whatever the results are.
func (o Options) Check(job *record.Record) error {
	switch {
	case o.Pooled && job.Command == record.Pad:
		return errors.New("--pooled is for the results of stack or tile; those of a pad have a file each already")
	case o.LengthsFlag != "" && job.Command != record.Stack:
		return fmt.Errorf("%s is for the results of stack, not of %s", o.LengthsFlag, job.Command)
	}
	for i, in := range job.Inputs {
		if i > 0 && in.Place == job.Inputs[i-1].Place {
			continue
		}
		mappings, err := o.mappings(job, in.Place)
		if err != nil {
			return err
		}
		if err := o.checkMappings(in.Place, mappings); err != nil {
			return fmt.Errorf("%s: %w", in.Name, err)
		}
	}
	return nil
}

// mappings says what became of each of an input's chosen axes. Their places in a result are
// numbers as they were typed, so they may count from the end.
func (o Options) mappings(job *record.Record, p *record.Place) ([]tile.Mapping, error) {
	typed := job.Axis
	if typed == nil {
		typed = table.AllAxes(len(p.Shape)).Chosen
	}
	mappings := make([]tile.Mapping, len(p.Axes))
	for i, axis := range p.Axes {
		position := slices.IndexFunc(typed, func(n int) bool { return n == axis || n == axis-len(p.Shape) })
		// entry finds the axis in a list, which may have entries for the axes that were given as _.
		entry := func(list table.Origin, length int, oneServesAll bool) (int, error) {
			switch {
			case length == len(p.Axes):
				return i, nil
			case length == len(typed):
				return position, nil
			case length == 1 && oneServesAll:
				return 0, nil
			}
			return 0, list.Errorf("%s, but the record has %s", words.Count(length, "entry", "entries"), words.Count(len(p.Axes), "chosen axis", "chosen axes"))
		}
		m := tile.Mapping{Axis: typed[position], Scale: tile.Unscaled()}
		if o.Axis.Given() {
			n, err := entry(o.Axis.Origin, len(o.Axis.Values), false)
			if err != nil {
				return nil, err
			}
			m.Axis = *o.Axis.Values[n]
		}
		if o.Scale.Given() {
			n, err := entry(o.Scale.Origin, len(o.Scale.Values), true)
			if err != nil {
				return nil, err
			}
			m.Scale = table.Or(o.Scale.Values[n], m.Scale)
		}
		if o.Trimmed.Given() {
			n, err := entry(o.Trimmed.Origin, len(o.Trimmed.Groups), true)
			if err != nil {
				return nil, err
			}
			m.Trimmed = table.OrZeros(o.Trimmed.Groups)[n]
		}
		mappings[i] = m
	}
	return mappings, nil
}

func (o Options) checkMappings(p *record.Place, mappings []tile.Mapping) error {
	if o.LengthsFlag != "" {
		return o.checkLengthsApply(p)
	}
	for i, m := range mappings {
		axis := p.Axes[i]
		if greatest := greatestLength(p); greatest > math.MaxInt64/4/m.Scale.Num {
			return o.Scale.Errorf("a length of %d would overflow", greatest)
		}
		if spare := spareCells(p, i); m.Trimmed[pad.Before] > spare[pad.Before] || m.Trimmed[pad.After] > spare[pad.After] {
			return o.Trimmed.Errorf("axis %d has only %d and %d cells of padding or halo to lose, so the results lack some of the input's; pad it more, or give tile a wider --halo",
				axis, spare[pad.Before], spare[pad.After])
		}
		if p.Tiles == nil {
			continue
		}
		if err := p.Tiles[i].CheckScale(p.Shape[axis], m); err != nil {
			return o.Scale.Errorf("on axis %d, %w", axis, err)
		}
	}
	return nil
}

func (o Options) checkLengthsApply(p *record.Place) error {
	switch {
	case len(p.Axes) != 1:
		return fmt.Errorf("%s is for a stack on one axis, but this one has %d; stack with --axis 0, or whichever is the time", o.LengthsFlag, len(p.Axes))
	case p.Offset[0] != 0:
		return fmt.Errorf("%s counts from cell 0, but this item starts at %d; stack with --align start", o.LengthsFlag, p.Offset[0])
	}
	return nil
}

// spareCells is the padding or halo before and after an input's chosen axis i.
func spareCells(p *record.Place, i int) [2]int {
	n := p.Shape[p.Axes[i]]
	if p.Tiles != nil {
		return p.Tiles[i].Spare(n)
	}
	return [2]int{max(p.Offset[i], 0), max(p.Padded[i]-p.Offset[i]-n, 0)}
}

func greatestLength(p *record.Place) int {
	greatest := 0
	for _, n := range slices.Concat(p.Shape, p.Padded, p.Offset) {
		greatest = max(greatest, n, -n)
	}
	for _, t := range p.Tiles {
		greatest = max(greatest, t.Core, t.Halo[0], t.Halo[1])
	}
	return greatest
}
