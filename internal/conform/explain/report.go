package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// sampleCells is how much of a large box is looked at, to judge which guess is nearest.
const sampleCells = 1 << 16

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
	f.note("The input lies at %s, so the widths are %s.", spellBox(dataBox(f.padded.Shape, widths)), cmp.Or(table.Spell(widths), "0"))
	f.describeSides(best)
	if misfits(best) == 0 {
		f.describeCorners(best)
	}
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
		return f.compareIn(f.shifted(f.in, negated(start)), sample(tensor.Box{Start: start, Shape: f.in.Shape})).Mismatched
	}
	start := slices.MinFunc(guesses, func(a, b []int) int { return wrongAt(a) - wrongAt(b) })
	box := tensor.Box{Start: start, Shape: f.in.Shape}
	f.note("The input lies nowhere in the padded array.")
	data := f.shifted(f.in, negated(start))
	index := f.difference(data, box)
	isFar := 4*wrongAt(start) > 3*sample(box).Shape.Cells()
	if index == nil || isFar {
		f.noteCropSearch()
		return
	}
	f.note("It comes nearest at %s, where it differs in %s.", spellBox(box), spellExtent(f.compareIn(data, box), box))
	f.note("The first is %s: it holds %s, where the input has %s at %s.",
		spellIndex(index), f.spellCopy(f.padded, index, true), f.spellCell(data, index), spellIndex(sum(index, negated(start))))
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
	if v.rounding != "" {
		f.note("%s, is %s but for rounding: it is off by up to %s.", label, v.name(), v.rounding)
		return
	}
	if note := d.copiedLayers(v.meant); note != "" {
		f.note("%s, fits no mode. %s", label, note)
		if v.meant != nil && v.meant.isCopy() {
			v.fill, v.style = v.meant.fill, v.meant.style
		}
	} else {
		f.note("%s, fits no mode.", label)
	}
	if v.mode == pad.FromArray {
		f.note("  Its first cell, %s, holds %s.", spellIndex(d.box.Start), f.spellCopy(f.padded, d.box.Start, true))
		return
	}
	made, _ := d.made(v.fill, v.style)
	result := f.compareIn(made, d.box)
	if result.Mismatched == 0 { // the work has failed
		return
	}
	index, isCopy := sum(d.box.Start, result.First[0].Index), v.isCopy()
	f.note("  It differs from %s in %s.", v.name(), spellExtent(result, d.box))
	f.note("  The first is %s: it holds %s, where %s gives %s.",
		spellIndex(index), f.spellCopy(f.padded, index, isCopy), v.mode, f.spellCopy(made, index, isCopy))
}

// copiedLayers says which of the input's layers a side is made of, beside those that the
// mode which was meant would take. That shows a slip in an index at a glance.
func (d *side) copiedLayers(meant *verdict) string {
	const mostLayers, longestAxis = 16, 256
	n, width := d.in.Shape[d.axis], d.widths[d.end]
	if width > mostLayers || n > longestAxis || d.in.Bytes() > smallBytes {
		return ""
	}
	var copied []int
	for i := range width {
		layer := d.box.Along(d.axis, d.box.Start[d.axis]+i, 1)
		var sources []int
		for source := range n {
			shift := slices.Clone(d.shift)
			shift[d.axis] = source - layer.Start[d.axis]
			if d.matches(d.shifted(d.in, shift), layer) {
				sources = append(sources, source)
			}
		}
		if len(sources) != 1 {
			return ""
		}
		copied = append(copied, sources[0])
	}
	note := "It copies the input at " + words.Ints(copied, ", ") + " on that axis"
	if meant != nil && meant.isCopy() {
		note += fmt.Sprintf(", where %s copies %s", meant.mode, words.Ints(d.layersOf(meant.mode), ", "))
	}
	return note + "."
}

// layersOf lists the layers that a copy mode takes for a side, by padding their numbers.
func (d *side) layersOf(mode pad.Mode) []int {
	numbers := make([]byte, d.in.Shape[d.axis])
	for i := range numbers {
		numbers[i] = byte(i)
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{len(numbers)}}
	out, err := pad.Pad(tensor.FromBytes(meta, numbers), pad.Uniform([][2]int{d.widths}, pad.Side{Mode: mode}))
	d.fail(err)
	var layers []int
	for i := 0; i < d.widths[d.end] && err == nil; i++ {
		layers = append(layers, int(d.cell(out, []int{d.box.Start[d.axis] + i})[0]))
	}
	return layers
}

// spellCopy spells a cell, and if it may be a copy, says of what.
func (f *finder) spellCopy(a tensor.Array, index []int, mayBeCopy bool) string {
	if !mayBeCopy {
		return f.spellCell(a, index)
	}
	return f.spellCell(a, index) + f.originOf(f.cell(a, index))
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

// compareIn compares an array with padded in a box.
func (f *finder) compareIn(a tensor.Array, box tensor.Box) compare.Result {
	result, err := compareIn(f.scope, a, f.padded, box, f.Rule)
	f.fail(err)
	return result
}

// spellExtent says how many cells of a box differ, and where if they keep to a part of it.
func spellExtent(result compare.Result, box tensor.Box) string {
	text := fmt.Sprintf("%d of %s", result.Mismatched, words.Count(box.Shape.Cells(), "cell", "cells"))
	if result.Mismatched < 2 {
		return text
	}
	part := box
	for axis, least := range result.Least {
		part = part.Along(axis, box.Start[axis]+least, result.Most[axis]-least+1)
	}
	if slices.Equal(part.Shape, box.Shape) {
		return text
	}
	return text + ", all within " + spellBox(part)
}

// sample is all of a small box, and the start of a large one.
func sample(box tensor.Box) tensor.Box {
	if box.Shape.Cells() <= sampleCells {
		return box
	}
	return tensor.Consecutive(box, tensor.C, sampleCells).At(0)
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
