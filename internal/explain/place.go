package explain

import (
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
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

// dataBox is the part of padded that lies within the widths.
func (f *finder) dataBox(widths [][2]int) tensor.Box {
	box := tensor.Whole(f.padded.Shape)
	for axis, pair := range widths {
		before, after := max(pair[pad.Before], 0), max(pair[pad.After], 0)
		box = box.Along(axis, before, max(f.padded.Shape[axis]-before-after, 0))
	}
	return box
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
	data, ok := f.in, true
	if p.gaps != nil {
		onlyGaps := candidate{place: p}
		onlyGaps.widths = make([][2]int, len(p.widths))
		data, ok = f.apply(onlyGaps.args(f.in.DType))
	}
	box := f.dataBox(p.widths)
	if !ok || box.Shape.Cells() == 0 || !f.matches(f.shifted(data, toData(p.widths)), box) {
		return false
	}
	return slices.ContainsFunc(styles, func(s style) bool {
		return f.tryCropOrders(candidate{place: p, style: s}, data, nil)
	})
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
	data = transform.Crop(data, kept)

	box, shift := f.dataBox(widths), toData(widths)
	for axis, pair := range widths {
		box, shift = box.Along(axis, 0, f.padded.Shape[axis]), slices.Clone(shift)
		shift[axis] = 0
		sides := f.newSides(data, axis, pair, box, shift)
		if c.gaps != nil && c.gaps[axis] > 0 && pair[pad.Before] > 0 {
			sides[0].gap = &c.gapValues[axis]
		}
		s := c.style
		if growsAndShrinks(c.widths[axis]) {
			s = modesFor(s, last[axis])
		}
		choices, ok := choose(sides, s)
		if !ok {
			return false
		}
		c.choices = append(c.choices, choices...)

		axes := make([]pad.Axis, len(widths))
		axes[axis] = pad.Uniform([][2]int{pair}, pad.Side{Mode: pad.Empty})[0]
		for _, chosen := range choices {
			f.resolve(&axes[axis].Sides[chosen.side.end], chosen.fill, s)
		}
		var err error
		data, err = pad.Pad(data, axes)
		if err != nil {
			return false
		}
	}
	return f.accept(c)
}
