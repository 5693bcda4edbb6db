package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
	"example.com/tpad.git/internal/words"
)

// sampleCells is how much of a large box is looked at, to judge which guess is nearest.
const sampleCells = 1 << 16

// A verdict is the nearest fill for a side, its corners aside.
type verdict struct {
	choice
	style style
	fits  bool
}

func (f *finder) note(format string, args ...any) {
	f.answer.Notes = append(f.answer.Notes, fmt.Sprintf(format, args...))
}

// describeFailure says how near the search came.
func (f *finder) describeFailure(root *core) {
	for axis, n := range f.in.Shape {
		if n > f.padded.Shape[axis] {
			f.note("Axis %d shrinks from %d to %d cells, so the input cannot lie whole in the padded array.", axis, n, f.padded.Shape[axis])
			f.noteCropSearch()
			return
		}
	}
	const mostStarts = 8
	f.allow(2)
	starts := f.startsIn(root, nil, mostStarts)
	if len(starts) == 0 {
		f.describeDamage(root)
		return
	}
	var best []verdict
	f.allow(4)
	for i, start := range starts {
		if i > 0 && f.exhausted() {
			break
		}
		verdicts := f.judgeSides(f.widthsAt(start))
		if i == 0 || misfits(verdicts) < misfits(best) {
			best, f.answer.Widths = verdicts, f.widthsAt(start)
		}
	}
	widths := f.answer.Widths
	f.note("The input lies at %s, so the widths are %s.", spellBox(f.dataBox(widths)), cmp.Or(table.Spell(widths), "0"))
	f.describeSides(best)
	if !slices.ContainsFunc(best, func(v verdict) bool { return !v.fits }) {
		f.describeCorners(best)
	}
}

func (f *finder) noteCropSearch() {
	if max(f.in.Bytes(), f.padded.Bytes()) > smallBytes {
		f.note("Crops and interior padding are looked for only in arrays of up to %s.", words.Bytes(smallBytes))
	} else {
		f.note("No crop or interior padding fits either.")
	}
}

// startsIn adds the places at which the whole input lies in a core, up to a limit.
func (f *finder) startsIn(c *core, starts [][]int, limit int) [][]int {
	f.explore(c)
	if c.isInput {
		return append(starts, c.box.Start)
	}
	for i, offset := range c.offsets {
		if len(starts) == limit || i > 0 && f.exhausted() {
			break
		}
		f.effort -= trialEffort / 16
		starts = f.startsIn(f.cut(c, offset), starts, limit)
	}
	return starts
}

// describeDamage is for an input that lies nowhere. It may have been copied wrongly, or overwritten.
func (f *finder) describeDamage(c *core) {
	rank := len(f.in.Shape)
	centre := make([]int, rank)
	for axis, pair := range f.widthsAt(centre) {
		centre[axis] = pair[pad.After] / 2
	}
	guesses := [][]int{centre, make([]int, rank), f.startByCells()}
	if f.Widths != nil && !hasCrop(f.Widths) {
		guesses = slices.Insert(guesses, 0, negated(toData(f.Widths)))
	}
	for f.explore(c); len(c.offsets) > 0; f.explore(c) {
		c = f.cut(c, c.offsets[0])
	}
	guesses = append(guesses, c.box.Start)

	wrongAt := func(start []int) int {
		return f.mismatches(f.shifted(f.in, negated(start)), sample(tensor.Box{Start: start, Shape: f.in.Shape}))
	}
	start := slices.MinFunc(guesses, func(a, b []int) int { return wrongAt(a) - wrongAt(b) })
	box := tensor.Box{Start: start, Shape: f.in.Shape}
	f.note("The input lies nowhere in the padded array.")
	data := f.shifted(f.in, negated(start))
	index := f.difference(data, box)
	if index == nil || rank > 0 && 4*wrongAt(start) > 3*sample(box).Shape.Cells() {
		f.noteCropSearch()
		return
	}
	f.note("It comes nearest at %s, where %d of its %s differ.", spellBox(box), f.mismatches(data, box), words.Count(box.Shape.Cells(), "cell", "cells"))
	f.note("The first is %s: it holds %s, where the input has %s at %s.",
		spellIndex(index), f.spellCell(f.padded, index), f.spellCell(data, index), spellIndex(sum(index, negated(start))))
}

// startByCells returns the start at which most of a few cells of the input are found.
// It looks only where there is little padding, and otherwise gives the origin.
func (f *finder) startByCells() []int {
	const cells = 16
	starts := tensor.Whole(slices.Clone(f.padded.Shape))
	for axis, n := range f.in.Shape {
		starts.Shape[axis] -= n - 1
	}
	rank := len(starts.Shape)
	if rank == 0 || f.in.Bytes() == 0 || starts.Shape.Cells() > f.cellsAtOnce() {
		return starts.Start
	}
	votes := make([]int, starts.Shape.Cells())
	for i := range uint64(cells) {
		index := indexIn(tensor.Whole(f.in.Shape), tensor.C, int(i*hashBase%uint64(f.in.Shape.Cells())))
		wanted, wantedMemory := f.keys(f.in, cellBox(index), rank-1)
		keys, memory := f.keys(f.padded, tensor.Box{Start: index, Shape: starts.Shape}, rank-1)
		for j, key := range keys {
			if key == wanted[0] {
				votes[j]++
			}
		}
		wantedMemory.Release()
		memory.Release()
	}
	return indexIn(starts, tensor.C, slices.Index(votes, slices.Max(votes)))
}

// judgeSides finds the nearest fill for each side. Among equals it takes the mode that
// fits most sides, which is likeliest to be the one that was meant.
func (f *finder) judgeSides(widths [][2]int) []verdict {
	var sides []*side
	for axis, pair := range widths {
		shift := toData(widths)
		shift[axis] = 0
		sides = append(sides, f.newSides(f.in, axis, pair, f.dataBox(widths), shift)...)
	}
	styles, _ := f.styles()
	type ranked struct {
		style
		fitting int
	}
	ranking := make([]ranked, len(styles))
	for i, s := range styles {
		ranking[i].style = s
		for _, d := range sides {
			// Some length or other fits a tiny side by chance, so that earns no rank.
			if (s.noOptions || !s.modes[0].IsStatistic()) && d.bestFit(s) != nil {
				ranking[i].fitting++
			}
		}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return b.fitting - a.fitting })
	for i, r := range ranking {
		styles[i] = r.style
	}
	verdicts := make([]verdict, len(sides))
	for i, d := range sides {
		verdicts[i] = d.judge(styles)
	}
	return verdicts
}

func (d *side) judge(styles []style) verdict {
	for _, s := range styles {
		if found := d.bestFit(s); found != nil {
			return verdict{choice{d, *found}, s, true}
		}
	}
	box := sample(d.box)
	nearest := verdict{choice: choice{side: d, fill: fill{mode: pad.FromArray}}}
	fewest := box.Shape.Cells() // a fill that gets no cell right is not near
	for _, s := range styles {
		mode := s.modes[0]
		options := []string{""}
		switch {
		case mode.IsStatistic() && (!s.noOptions || d.source.Bytes() > smallBytes && !d.isFlat()):
			continue
		case mode == pad.Constant || mode == pad.LinearRamp && !s.noOptions:
			options = append(options, spellings(d.cell(d.padded, d.outermost().Start), d.in.DType)...)
			options = append(options, spellings(d.cell(d.padded, indexIn(box, tensor.C, box.Shape.Cells()/2)), d.in.DType)...)
		}
		for _, option := range distinct(options) {
			made, ok := d.made(fill{mode, option}, s)
			if !ok {
				continue
			}
			wrong := d.mismatches(made, box)
			if option != "" {
				wrong++ // the cell that it was read from proves nothing
			}
			if wrong < fewest {
				nearest.fill, nearest.style, fewest = fill{mode, option}, s, wrong
			}
		}
	}
	return nearest
}

// misfits counts the sides that fit no mode.
func misfits(verdicts []verdict) (count int) {
	for _, v := range verdicts {
		if !v.fits {
			count++
		}
	}
	return count
}

func (f *finder) describeSides(verdicts []verdict) {
	if len(verdicts) > 1 && !slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.fits || v.name() != verdicts[0].name() }) {
		f.note("Every side is %s.", verdicts[0].name())
		return
	}
	for _, v := range verdicts {
		label := fmt.Sprintf("Axis %d, %s", v.side.axis, [2]string{"before", "after"}[v.side.end])
		if v.fits {
			f.note("%s, is %s.", label, v.name())
		} else {
			f.describeMisfit(label, v)
		}
	}
}

func (f *finder) describeMisfit(label string, v verdict) {
	d := v.side
	var index []int
	var made tensor.Array
	if v.mode != pad.FromArray {
		made, _ = d.made(v.fill, v.style)
		index = f.difference(made, d.box)
	}
	if index == nil {
		index = d.box.Start
		f.note("%s, is like no mode. Its first cell, %s, holds %s%s.", label, spellIndex(index), f.spellCell(f.padded, index), f.originOf(f.cell(f.padded, index)))
		return
	}
	f.note("%s, fits no mode. The nearest is %s, but for %d of %s. The first is %s: it holds %s%s, where %s gives %s%s.",
		label, v.name(), f.mismatches(made, d.box), words.Count(d.box.Shape.Cells(), "cell", "cells"), spellIndex(index),
		f.spellCell(f.padded, index), f.originOf(f.cell(f.padded, index)), v.mode, f.spellCell(made, index), f.originOf(f.cell(made, index)))
}

// originOf names the cell of a small input that an item was copied from, if only one has it.
func (f *finder) originOf(item []byte) string {
	if f.in.Bytes() > smallBytes {
		return ""
	}
	cells, err := f.in.ReadAll(f.scope)
	f.fail(err)
	var found []int
	for i := range len(cells) / len(item) {
		if slices.Equal(cells[i*len(item):][:len(item)], item) {
			found = append(found, i)
		}
		if len(found) > 1 {
			return ""
		}
	}
	if found == nil {
		return ""
	}
	return " (the input's " + spellIndex(indexIn(tensor.Whole(f.in.Shape), f.in.Order, found[0])) + ")"
}

// describeCorners is for sides that all fit, although no pad does.
func (f *finder) describeCorners(verdicts []verdict) {
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return a.side.axis - b.side.axis })
	whole := tensor.Whole(f.padded.Shape)
	made, ok := f.padBy(verdicts, false)
	if !ok {
		return
	}
	index := f.difference(made, whole)
	if index == nil {
		f.note("No flags say all of that at once: a pad has one reflect type, and its ramps have one precision.")
		return
	}
	corner, outside := f.cornerOf(index)
	if outside < 2 {
		f.note("Together they give %s at %s, which holds %s.", f.spellCell(made, index), spellIndex(index), f.spellCell(f.padded, index))
		return
	}
	f.answer.OnlyCorners = true
	f.note("Only the corners are wrong, in %s. The first is %s: it holds %s%s, where the pad gives %s%s.",
		words.Count(f.mismatches(made, whole), "cell", "cells"), spellIndex(index),
		f.spellCell(f.padded, index), f.originOf(f.cell(f.padded, index)), f.spellCell(made, index), f.originOf(f.cell(made, index)))
	if reversed, ok := f.padBy(verdicts, true); ok && f.matches(reversed, whole) {
		f.note("The axes were padded from last to first. np.pad goes from first to last, so later axes own the corners.")
		return
	}
	if option, ok := f.constantIn(corner); ok && (option == "" || corner.Shape.Cells() > 1) {
		f.note("That corner is all %s, as if it was never written.", cmp.Or(option, "0"))
	}
	f.note("Each axis must be padded from what the earlier axes made, their padding included.")
}

// padBy pads the input one axis at a time.
func (f *finder) padBy(verdicts []verdict, lastAxisFirst bool) (tensor.Array, bool) {
	order := tensor.Order(!lastAxisFirst).Axes(len(f.in.Shape))
	made := f.in
	for _, axis := range order {
		axes := make([]pad.Axis, len(order))
		for _, v := range verdicts {
			if v.side.axis == axis {
				target := &axes[axis].Sides[v.side.end]
				target.Width = v.side.widths[v.side.end]
				f.resolve(target, v.fill, v.style)
			}
		}
		var err error
		made, err = pad.Pad(made, axes)
		if err != nil {
			return made, false
		}
	}
	return made, true
}

// cornerOf returns the part of the border that holds a cell, and on how many axes that
// lies outside the data.
func (f *finder) cornerOf(index []int) (box tensor.Box, outside int) {
	box = f.dataBox(f.answer.Widths)
	for axis, i := range index {
		start, end := box.Start[axis], box.Start[axis]+box.Shape[axis]
		switch {
		case i < start:
			box = box.Along(axis, 0, start)
			outside++
		case i >= end:
			box = box.Along(axis, end, f.padded.Shape[axis]-end)
			outside++
		}
	}
	return box, outside
}

// mismatches counts the cells of a box in which an array differs from padded.
func (f *finder) mismatches(a tensor.Array, box tensor.Box) int {
	part := tensor.Meta{DType: a.DType, Shape: box.Shape, Order: a.Order}
	var count int
	f.reading(a, func(reader tensor.Reader) error {
		got := tensor.FromReader(part, transform.Shift(reader, box.Start))
		result, err := compare.Arrays(f.scope, got, transform.Crop(f.padded, box), compare.Options{Rule: f.Rule})
		count = result.Mismatched
		return err
	})
	return count
}

// sample is all of a small box, and the start of a large one.
func sample(box tensor.Box) tensor.Box {
	if box.Shape.Cells() <= sampleCells {
		return box
	}
	return tensor.Consecutive(box, tensor.C, sampleCells).At(0)
}

// name says the fill in words.
func (v verdict) name() string {
	switch {
	case v.mode == pad.Constant:
		return "constant " + cmp.Or(v.option, "0")
	case v.mode == pad.LinearRamp:
		return "linear_ramp to " + cmp.Or(v.option, "0")
	case v.mode.IsStatistic() && v.option != "":
		return fmt.Sprintf("%s of %s cells", v.mode, v.option)
	case v.mode.IsMirror() && v.style.odd:
		return "odd " + v.mode.String()
	}
	return v.mode.String()
}

func (f *finder) spellCell(a tensor.Array, index []int) string {
	return a.DType.Spell(f.cell(a, index))
}

func spellIndex(index []int) string { return "[" + words.Ints(index, ", ") + "]" }

func spellBox(box tensor.Box) string {
	ranges := make([]string, len(box.Shape))
	for axis, n := range box.Shape {
		ranges[axis] = fmt.Sprintf("%d:%d", box.Start[axis], box.Start[axis]+n)
	}
	return "[" + strings.Join(ranges, ", ") + "]"
}
