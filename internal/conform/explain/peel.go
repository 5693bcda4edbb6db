package explain

import (
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// mostRemembered bounds the bytes that cores take. Further ones are worked out afresh.
const mostRemembered = 4 << 20

// A core is the padded array with the sides of its last axes cut off. It remembers what
// has been learnt about it, which every style needs again.
type core struct {
	box   tensor.Box
	axis  int     // the next to cut, or -1 if only the input should be left
	sides []*side // that were cut off last

	explored bool
	offsets  []int
	inner    map[int]*core // by offset
	isInput  bool
}

func (f *finder) wholeArray() *core {
	return &core{box: tensor.Whole(f.padded.Shape), axis: len(f.in.Shape) - 1}
}

// explore finds where a core can be cut, or else whether it is the input.
func (f *finder) explore(c *core) {
	if c.explored {
		return
	}
	c.explored = true
	if c.axis < 0 {
		c.isInput = f.matches(f.shifted(f.in, negated(c.box.Start)), c.box)
		return
	}
	c.offsets, c.inner = f.offsets(c.box, c.axis), map[int]*core{}
	f.remembered += 8 * cap(c.offsets)
}

// cut returns what is left of a core if the input starts at an offset on its axis.
func (f *finder) cut(c *core, offset int) *core {
	if known := c.inner[offset]; known != nil {
		return known
	}
	n := f.in.Shape[c.axis]
	inner := &core{box: c.box.Along(c.axis, offset, n), axis: c.axis - 1}
	widths := [2]int{offset, c.box.Shape[c.axis] - n - offset}
	inner.sides = f.newSides(transform.Crop(f.padded, inner.box), c.axis, widths, c.box, negated(c.box.Start))
	const coreBytes = 2 << 10 // roughly, with its sides and what they learn
	if f.remembered < mostRemembered {
		c.inner[offset] = inner
		f.remembered += coreBytes
	}
	return inner
}

// tryGrowing looks for a pad that has no crops and no interior padding.
func (f *finder) tryGrowing(root *core, styles []style) bool {
	for axis, n := range f.in.Shape {
		if n > f.padded.Shape[axis] {
			return false
		}
	}
	f.explore(root)
	for _, s := range styles {
		f.allow(s.shares())
		if f.peel(root, s, nil) {
			return true
		}
	}
	return false
}

// peel explains a core in one style, given the choices for the sides that are gone.
func (f *finder) peel(c *core, s style, outer []choice) bool {
	f.explore(c)
	if c.axis < 0 {
		return c.isInput && f.accept(candidate{place{widths: f.widthsAt(c.box.Start)}, s, slices.Clone(outer)})
	}
	for i, offset := range c.offsets {
		if i > 0 && f.exhausted() {
			break
		}
		inner := f.cut(c, offset)
		f.effort -= trialEffort / 16 // even what is remembered takes time
		choices, ok := choose(inner.sides, s)
		if ok && f.peel(inner, s, append(choices, outer...)) {
			return true
		}
	}
	return false
}

// choose gives each side of one axis a fill. Where one copy mode serves both, both get it.
func choose(sides []*side, s style) ([]choice, bool) {
	// What refuted the last guess is likely to refute this one, and then spares a pass.
	if len(sides) == 2 && slices.ContainsFunc(sides[1].witnesses, sides[1].holds) {
		sides = []*side{sides[1], sides[0]}
	}
	for _, mode := range s.modes {
		if s.copies(mode) && !slices.ContainsFunc(sides, func(d *side) bool { return d.fit(mode, s) == nil }) {
			s.modes = []pad.Mode{mode}
			break
		}
	}
	// Looking for a statistic's length takes long, so the other side may rule it out first.
	if s.modes[0].IsStatistic() && slices.ContainsFunc(sides, func(d *side) bool { return !d.isFlat() }) {
		return nil, false
	}
	var choices []choice
	for _, d := range sides {
		best := d.bestFit(s)
		if best == nil {
			return nil, false
		}
		choices = append(choices, choice{d, *best, s})
	}
	return choices, true
}
