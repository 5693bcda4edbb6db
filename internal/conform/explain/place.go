package explain

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// A place says where the input's cells lie in the padded array.
type place struct {
	widths    [][2]int
	gaps      []int    // the interior padding, or nil
	gapValues []string // for each axis, as a fill's option
}

func hasCrop(widths [][2]int) bool {
	return slices.ContainsFunc(widths, func(pair [2]int) bool { return min(pair[0], pair[1]) < 0 })
}

// toData is the shift from an index of padded to one of the data.
func toData(widths [][2]int) []int {
	shift := make([]int, len(widths))
	for axis, pair := range widths {
		shift[axis] = -pair[pad.Before]
	}
	return shift
}

// tryPlace looks for fills that complete a place. Padding may copy cells that a crop
// has removed, so this works forwards from the input, and not back from the result.
func (f *finder) tryPlace(p place, styles []style) bool {
	if !f.mayFit(p.widths) {
		return false
	}
	data, ok := f.in, true
	if p.gaps != nil {
		onlyGaps := candidate{place: place{make([][2]int, len(p.widths)), p.gaps, p.gapValues}}
		_, data, ok = f.apply(onlyGaps)
	}
	box := dataBox(f.padded.Shape, p.widths)
	if !ok || box.Shape.Cells() == 0 || !f.matches(f.shifted(data, toData(p.widths)), box) {
		return false
	}
	return slices.ContainsFunc(styles, func(s style) bool {
		return f.tryCropOrders(candidate{place: p, style: s}, data, nil)
	})
}

// mayFit rules out widths by the padded array alone. Many places share their last axes,
// so this is far cheaper than trying each.
func (f *finder) mayFit(widths [][2]int) bool {
	data, box := dataBox(f.padded.Shape, widths), tensor.Whole(f.padded.Shape)
	key := ""
	for axis, pair := range slices.Backward(widths) {
		added := [2]int{max(pair[pad.Before], 0), max(pair[pad.After], 0)}
		inner := box.Along(axis, data.Start[axis], data.Shape[axis])
		isMixed := growsAndShrinks(pair)
		key += fmt.Sprint(added, isMixed)
		fits, known := f.plausible[key]
		if !known {
			sides := f.newSides(transform.Crop(f.padded, inner), axis, added, box, negated(box.Start))
			fits = inner.Shape.Cells() > 0 && !slices.ContainsFunc(sides, func(d *side) bool { return !d.mayFit(isMixed) })
			f.plausible[key] = fits
		}
		// Cells that are cropped last have had a say in the earlier axes' arithmetic.
		if !fits || isMixed {
			return fits
		}
		box = inner
	}
	return true
}

// mayFit reports whether some mode could give the side. If the axis is cropped too, a
// mirror may reach cells that are gone, so only its first layers can be judged.
func (d *side) mayFit(isCropped bool) bool {
	if isCropped {
		mirrors := style{modes: []pad.Mode{pad.Reflect, pad.Symmetric}}
		if d.dataLength() == 1 || d.innerPart().bestFit(mirrors) != nil {
			return true
		}
	}
	oneMode, _ := d.styles()
	return slices.ContainsFunc(oneMode, func(s style) bool { return d.bestFit(s) != nil })
}

// cropsLast reports whether a side in this mode reads its axis before that is cropped.
func cropsLast(mode pad.Mode, s style) bool { return mode == pad.Edge || mode.IsMirror() && !s.odd }

// modesFor narrows a style to the modes that crop last, or to the others.
func modesFor(s style, last bool) style {
	s.modes = slices.DeleteFunc(slices.Clone(s.modes), func(mode pad.Mode) bool { return cropsLast(mode, s) != last })
	return s
}

// tryCropOrders decides, axis by axis, whether a crop comes first or last. What the
// sides of earlier axes are made from depends on it.
func (f *finder) tryCropOrders(c candidate, data tensor.Array, last []bool) bool {
	axis := len(last)
	if axis == len(c.widths) {
		return f.tryForwards(c, data, last)
	}
	if !growsAndShrinks(c.widths[axis]) {
		return f.tryCropOrders(c, data, append(last, false))
	}
	return slices.ContainsFunc([]bool{true, false}, func(isLast bool) bool {
		return len(modesFor(c.style, isLast).modes) > 0 && !f.exhausted() && f.tryCropOrders(c, data, append(last, isLast))
	})
}

func growsAndShrinks(pair [2]int) bool { return min(pair[0], pair[1]) < 0 && max(pair[0], pair[1]) > 0 }

// tryForwards makes the crops that come first, and then goes through the axes.
func (f *finder) tryForwards(c candidate, data tensor.Array, last []bool) bool {
	widths := slices.Clone(c.widths) // less the crops that come first
	kept := tensor.Whole(data.Shape)
	for axis, pair := range widths {
		if !last[axis] {
			before, after := min(pair[pad.Before], 0), min(pair[pad.After], 0)
			kept = kept.Along(axis, -before, data.Shape[axis]+before+after)
			widths[axis] = [2]int{pair[pad.Before] - before, pair[pad.After] - after}
		}
	}
	return f.tryAxis(c, forwards{widths, last}, transform.Crop(data, kept), 0)
}

// forwards is what is left to do once the crops that come first are made.
type forwards struct {
	widths [][2]int
	last   []bool // for each axis, whether it is padded and then cropped
}

// tryAxis finds fills for an axis and those after it. The data has the earlier ones padded.
func (f *finder) tryAxis(c candidate, plan forwards, data tensor.Array, axis int) bool {
	if axis == len(plan.widths) {
		return f.accept(c)
	}
	box, shift := dataBox(f.padded.Shape, plan.widths), toData(plan.widths)
	for done := range axis + 1 {
		box, shift[done] = box.Along(done, 0, f.padded.Shape[done]), 0
	}
	pair := plan.widths[axis]
	sides := f.newSides(data, axis, pair, box, shift)
	if c.gaps != nil && c.gaps[axis] > 0 && pair[pad.Before] > 0 {
		sides[0].gap = &c.gapValues[axis]
	}
	s := c.style
	if growsAndShrinks(c.widths[axis]) {
		s = modesFor(s, plan.last[axis])
	}
	goOn := func(choices []choice) bool {
		padded, ok := padAxis(data, axis, pair, choices)
		next := c
		next.choices = slices.Concat(c.choices, choices)
		return ok && f.tryAxis(next, plan, padded, axis+1)
	}
	simplest, ok := choose(sides, s)
	if !ok {
		return false
	}
	if goOn(simplest) {
		return true
	}
	// Fills that agree in what is left may differ in cells that a later axis mirrors and then crops.
	if !slices.Contains(plan.last[axis+1:], true) {
		return false
	}
	others := everyChoice(sides, s)
	return len(others) > 1 && slices.ContainsFunc(others, func(choices []choice) bool { return !f.exhausted() && goOn(choices) })
}

// everyChoice lists all the ways to give each side a mode that fits it.
func everyChoice(sides []*side, s style) [][]choice {
	ways := [][]choice{nil}
	for _, d := range sides {
		var longer [][]choice
		for _, mode := range s.modes {
			found := d.fit(mode, s)
			if found == nil {
				continue
			}
			for _, way := range ways {
				longer = append(longer, append(slices.Clone(way), choice{d, *found, s}))
			}
		}
		ways = longer
	}
	return ways
}
