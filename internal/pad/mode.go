package pad

import "example.com/tpad.git/internal/dtype"

// A Mode says where the cells of a side's padding come from.
type Mode int

// The modes of np.pad, and one more.
const (
	Constant Mode = iota
	Edge
	Reflect
	Symmetric
	Wrap
	LinearRamp
	Maximum
	Minimum
	Mean
	Median
	Empty // zeros, where NumPy leaves the cells undefined
	FromArray
)

// Modes lists the modes of np.pad.
func Modes() []Mode {
	return []Mode{Constant, Edge, Reflect, Symmetric, Wrap, LinearRamp, Maximum, Minimum, Mean, Median, Empty}
}

// String is NumPy's name for the mode.
func (m Mode) String() string {
	return [...]string{
		Constant: "constant", Edge: "edge", Reflect: "reflect", Symmetric: "symmetric", Wrap: "wrap",
		LinearRamp: "linear_ramp", Maximum: "maximum", Minimum: "minimum", Mean: "mean", Median: "median",
		Empty: "empty", FromArray: "array",
	}[m]
}

// IsMirror reports whether the mode has an even and an odd kind.
func (m Mode) IsMirror() bool { return m == Reflect || m == Symmetric }

// IsStatistic reports whether the mode repeats one number that it works out from each lane.
func (m Mode) IsStatistic() bool { return m == Maximum || m == Minimum || m == Mean || m == Median }

// Computes reports whether the mode, or its odd kind, does more with cells than copy them.
func (m Mode) Computes(odd bool) bool {
	return m.IsStatistic() || m == LinearRamp || m.IsMirror() && odd
}

// NeedsData reports whether the mode makes its cells from those of the array.
func (m Mode) NeedsData() bool { return m != Constant && m != Empty && m != FromArray }

// Takes reports whether the mode, or its odd kind, works on a dtype. That is as in
// NumPy, except that long double takes no arithmetic.
func (m Mode) Takes(d dtype.Type, odd bool) bool {
	number := d.IsNumber() && d.View == nil
	switch {
	case m == Maximum || m == Minimum:
		return number || d.Kind == dtype.Datetime
	case m == Mean || m == Median || m == LinearRamp:
		return number
	case odd:
		return number || d.Kind == dtype.Timedelta
	}
	return true
}

// skippedAtEdge is how many cells a mirror leaves out: reflect does not repeat the edge cell.
func (m Mode) skippedAtEdge() int {
	if m == Reflect {
		return 1
	}
	return 0
}
