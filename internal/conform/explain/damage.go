package explain

import (
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
)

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
