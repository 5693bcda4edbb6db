package explain

import (
	"slices"

	"example.com/tpad.git/internal/pad"
)

// A style is what all the sides of a pad must have in common.
type style struct {
	modes        []pad.Mode // in order of preference
	odd          bool
	ownPrecision bool // --end-value has a group for each axis
	noOptions    bool
}

// shares is how much effort a style gets. Only a ramp needs many places tried, and each
// of its trials reads a whole face.
func (s style) shares() int {
	switch {
	case len(s.modes) > 1:
		return 2
	case s.modes[0] == pad.LinearRamp && !s.noOptions:
		return 6
	}
	return 1
}

// copies reports whether a mode only copies cells in this style.
func (s style) copies(mode pad.Mode) bool {
	return mode == pad.Edge || mode == pad.Wrap || mode.IsMirror() && !s.odd
}

// computes reports whether a mode does arithmetic, or picks from a lane, in this style.
func (s style) computes(mode pad.Mode) bool { return mode.NeedsData() && !s.copies(mode) }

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
