package restore

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
)

// This file finds the flags under which a result of the wrong shape would fit.

// hint ends the error about such a result. It is empty if nothing would help.
func (o Options) hint(f fitting) string {
	hasItsCount := len(f.found) >= len(f.lead) && slices.Equal(f.found[:len(f.lead)], f.lead)
	if !hasItsCount || o.Pooled {
		return ""
	}
	hints := o.reshapingHints(f)
	hasLengths := o.Scale.Given() || o.Trimmed.Given() || o.LengthsFlag != ""
	takesLengths := f.job.Command == record.Stack && o.checkLengthsApply(f.place) == nil
	if hints == nil && takesLengths && !hasLengths && len(f.row()) >= len(f.place.Shape) {
		hints = append(hints, "if the model gives lengths of its own, add "+o.Flags.Lengths)
	}
	mayBePooled := f.job.Command != record.Pad && len(f.row()) <= len(f.place.Shape)-len(f.place.Axes)+1
	if mayBePooled && !hasLengths && !o.Axis.Given() {
		hint := "if the model gives one row for each, add --pooled"
		if o.Blend != "" {
			hint += " in place of --blend"
		}
		hints = append(hints, hint)
	}
	if hints == nil && len(f.row()) != len(f.place.Shape) && !o.Axis.Given() {
		hints = append(hints, fmt.Sprintf("if its axes have moved, say with %s where those of lengths %v lie now", o.Flags.Axis, o.neededLengths(f)))
	}
	return strings.Join(slices.Insert(hints, 0, ""), "; ")
}

// reshapingHints tries other places for the axes, and failing that other lengths too.
func (o Options) reshapingHints(f fitting) []string {
	if axes := findLengths(f.row(), o.neededLengths(f)); axes != nil && o.LengthsFlag == "" {
		wording := "if its axes have moved, add %s %s"
		if o.Axis.Given() {
			wording = "if its axes lie elsewhere, change %s to %s" // a second flag would lengthen the list
		}
		return []string{fmt.Sprintf(wording, o.Flags.Axis, words.Ints(axes, ","))}
	}
	if mappings, err := o.mappings(f.job, f.place); err == nil && (o.Axis.Given() || f.job.Axis != nil || len(f.row()) == len(f.place.Shape)) {
		axes := make([]int, len(mappings))
		for i, m := range mappings {
			axes[i] = m.Axis
		}
		if hints := o.lengthHints(f, axes, ""); hints != nil || o.Axis.Given() {
			return hints
		}
	}
	for _, gained := range []int{len(f.row()) - len(f.place.Shape), 0} { // new axes in front, or behind
		axes := slices.Clone(f.place.Axes)
		for i := range axes {
			axes[i] += gained
		}
		if hints := o.lengthHints(f, axes, fmt.Sprintf(" %s %s", o.Flags.Axis, words.Ints(axes, ","))); hints != nil && gained >= 0 {
			return hints
		}
	}
	return nil
}

// timeAxisHint ends the error about a length that is too long, if another axis has just that length.
func (o Options) timeAxisHint(row tensor.Shape, length int) string {
	axis := slices.Index(row, length)
	if axis < 0 || o.Axis.Given() {
		return ""
	}
	return fmt.Sprintf("; if its axes have moved, add %s %d", o.Flags.Axis, axis)
}

// findLengths returns different axes of a shape that have the given lengths, or nil. It
// prefers the last ones, since channels as a rule come first.
func findLengths(shape, lengths tensor.Shape) []int {
	axes := make([]int, len(lengths))
	for i, n := range slices.Backward(lengths) {
		axis := len(shape) - 1
		for axis >= 0 && (shape[axis] != n || slices.Contains(axes[i+1:], axis)) {
			axis--
		}
		if axis < 0 {
			return nil
		}
		axes[i] = axis
	}
	return axes
}

// lengthHints tries a trim and a scale, with the chosen axes at some places.
func (o Options) lengthHints(f fitting, axes []int, axisFlag string) (hints []string) {
	if o.Scale.Given() || o.LengthsFlag != "" || len(axes) == 0 {
		return nil
	}
	mappings, _ := o.mappings(f.job, f.place) // Check has passed them
	var trims, scales []string
	for i, number := range axes {
		axis, err := table.Axis(number, len(f.row()))
		if err != nil {
			return nil
		}
		from, to := mappings[i].Length(f.lengths[i]), f.row()[axis]
		trims = append(trims, guessTrim(from-to, f.leastSpare(i, from-to)))
		scales = append(scales, guessScale(from, to))
	}
	if !o.Trimmed.Given() && !slices.Contains(trims, "") {
		hints = append(hints, "if the model drops its border, add --trimmed "+spellEntries(trims, ";")+axisFlag)
	}
	// Two lengths always have some ratio, so one of each axis's own is more likely chance.
	scaled := slices.DeleteFunc(slices.Clone(scales), func(s string) bool { return s == "1" })
	if !slices.Contains(scales, "") && len(slices.Compact(scaled)) == 1 {
		hints = append(hints, scaleHint(f.place, mappings, scales, axisFlag))
	}
	return hints
}

// scaleHint offers the scales as a flag, or else says how to cut tiles that would take them.
func scaleHint(p *record.Place, mappings []tile.Mapping, scales []string, axisFlag string) string {
	spelled := spellEntries(scales, ",")
	for i, rule := range p.Tiles {
		m := mappings[i]
		scale, err := tile.ParseScale(scales[i])
		if err != nil {
			break // its terms are too large, as the flag would say
		}
		m.Scale = scale
		if err := rule.CheckScale(p.Shape[p.Axes[i]], m); err != nil {
			return fmt.Sprintf("if the model changes the resolution, it needs --scale %s, but on axis %d, %v", spelled, p.Axes[i], err)
		}
	}
	return "if the model changes the resolution, add --scale " + spelled + axisFlag
}

// leastSpare is the padding or halo on chosen axis i that all items have, since one trim serves a
// whole stack. It stops looking once there is too little for the cells that were lost.
func (f fitting) leastSpare(i, lost int) [2]int {
	least := spareCells(f.place, i)
	for _, in := range f.job.Inputs {
		if f.job.Command != record.Stack || lost < 0 || least[0]+least[1] < lost {
			break
		}
		spare := spareCells(in.Place, i)
		least = [2]int{min(least[0], spare[0]), min(least[1], spare[1])}
	}
	return least
}

// guessTrim spells the cells lost at each side, or is empty if there are not so many to spare.
func guessTrim(lost int, spare [2]int) string {
	switch {
	case lost >= 0 && lost%2 == 0 && lost/2 <= min(spare[0], spare[1]):
		return fmt.Sprint(lost / 2)
	case lost == spare[0]+spare[1]:
		return fmt.Sprintf("%d,%d", spare[0], spare[1])
	}
	return ""
}

// guessScale spells a simple scale that takes one length to another, or is empty.
func guessScale(from, to int) string {
	const largestTerm = 4 // of a fraction that is neither whole nor one over a whole number
	if from < 1 || to < 1 {
		return ""
	}
	exact := big.NewRat(int64(to), int64(from))
	if num, den := exact.Num().Int64(), exact.Denom().Int64(); min(num, den) == 1 || max(num, den) <= largestTerm {
		return exact.RatString()
	}
	// Strides are powers of two more often than not.
	for den := 2; den <= from; den *= 2 {
		if (tile.Scale{Num: 1, Den: den}).Ceil(from) == to {
			return fmt.Sprint("1/", den)
		}
	}
	if den := tensor.CeilDiv(from, to); den > 1 && tensor.CeilDiv(from, den) == to {
		return fmt.Sprint("1/", den)
	}
	return ""
}

// spellEntries spells one entry for each axis, or just one if all are the same.
func spellEntries(entries []string, separator string) string {
	if len(slices.Compact(slices.Clone(entries))) == 1 {
		return entries[0]
	}
	return words.ShellLine([]string{strings.Join(entries, separator)})
}
