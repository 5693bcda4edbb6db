package explain

import (
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
)

// A style is what all the sides of a pad must have in common.
type style struct {
	modes        []pad.Mode // in order of preference
	odd          bool
	ownPrecision bool // --end-value has a group for each axis
	noOptions    bool
}

func copyModes() []pad.Mode { return []pad.Mode{pad.Edge, pad.Reflect, pad.Symmetric, pad.Wrap} }

func computedModes() []pad.Mode {
	return []pad.Mode{pad.Maximum, pad.Minimum, pad.Mean, pad.Median, pad.LinearRamp}
}

func allModes() []pad.Mode {
	return slices.Concat(copyModes(), []pad.Mode{pad.Constant, pad.Empty}, computedModes())
}

// styles lists the styles to try, the simplest first.
func (f *finder) styles() (oneMode, tables []style) {
	add := func(like style, modes ...pad.Mode) {
		for _, mode := range modes {
			like.modes = []pad.Mode{mode}
			if f.Only == nil || f.Only.Mode == mode && (f.Only.Odd == like.odd || !mode.IsMirror()) {
				oneMode = append(oneMode, like)
			}
		}
	}
	add(style{}, copyModes()...)
	add(style{}, pad.Constant, pad.Empty)
	add(style{noOptions: true}, computedModes()...)
	add(style{odd: true}, pad.Reflect, pad.Symmetric)
	add(style{}, computedModes()...)
	precisions := []bool{false}
	if f.in.DType.IsFloating() && len(f.in.Shape) > 1 {
		add(style{ownPrecision: true}, pad.LinearRamp)
		precisions = append(precisions, true)
	}
	if f.Only != nil {
		return oneMode, nil
	}
	// A ramp comes last in either list, since its end value ties it to the other ramps.
	oddModes := slices.Concat([]pad.Mode{pad.Edge, pad.Wrap, pad.Constant, pad.Empty, pad.Reflect, pad.Symmetric}, computedModes())
	for _, own := range precisions {
		tables = append(tables, style{modes: allModes(), ownPrecision: own}, style{modes: oddModes, odd: true, ownPrecision: own})
	}
	return oneMode, tables
}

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
	c.inner[offset] = inner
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
		f.allow(min(len(s.modes), 4))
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
	for _, mode := range s.modes {
		isCopy := slices.Contains(copyModes(), mode) && !(s.odd && mode.IsMirror())
		if isCopy && !slices.ContainsFunc(sides, func(d *side) bool { return d.fit(mode, s) == nil }) {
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
		choices = append(choices, choice{d, *best})
	}
	return choices, true
}
