package explain

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// describeCorners is for sides that all fit, although no pad does.
func (f *finder) describeCorners(verdicts []verdict) {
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
	copies := slices.ContainsFunc(verdicts, verdict.isCopy)
	f.note("Only the corners are wrong, in %s.", words.Count(f.compareIn(made, whole).Mismatched, "cell", "cells"))
	f.note("The first is %s: it holds %s, where the pad gives %s.",
		spellIndex(index), f.spellCopy(f.padded, index, copies), f.spellCopy(made, index, copies))
	if reversed, ok := f.padBy(verdicts, true); ok && f.matches(reversed, whole) {
		f.note("The axes were padded from last to first. np.pad goes from first to last, so later axes own the corners.")
		return
	}
	switch option, isConstant := f.constantIn(corner); {
	case isConstant && option == "":
		f.note("That corner is all 0, as if it was never written.")
	case isConstant && corner.Shape.Cells() > 1:
		f.note("That corner is all %s.", option)
	}
	f.note("Each axis must be padded from what the earlier axes made, their padding included.")
}

// padBy pads the input one axis at a time.
func (f *finder) padBy(verdicts []verdict, lastAxisFirst bool) (tensor.Array, bool) {
	order := tensor.C.Axes(len(f.in.Shape))
	if !lastAxisFirst {
		slices.Reverse(order)
	}
	var choices []choice
	for _, v := range verdicts {
		choices = append(choices, v.choice)
	}
	made, ok := f.in, true
	for i := 0; i < len(order) && ok; i++ {
		made, ok = padAxis(made, order[i], f.answer.Pad.Widths[order[i]], choices)
	}
	return made, ok
}

// cornerOf returns the part of the border that holds a cell, and on how many axes that
// lies outside the data.
func (f *finder) cornerOf(index []int) (box tensor.Box, outside int) {
	box = dataBox(f.padded.Shape, f.answer.Pad.Widths)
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
