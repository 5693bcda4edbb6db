package explain

import (
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
)

// A Request is the pad that was asked for, as it applies to one input.
type Request struct {
	From   tensor.Meta
	To     tensor.Shape
	Widths [][2]int
	Modes  [][2]pad.Mode
	Only   *spec.Mode // nil if the sides differ in mode, or are filled from arrays
	fill   spec.Fill  // without its arrays
}

// An Outcome is what is known of one result. It holds no cells.
type Outcome struct {
	Request
	Pair   compare.Pair // of the result and the expected one
	Answer Answer       // for a failure: the pad that the result really is
}

// NewRequest describes the pad that has been applied to an input.
func NewRequest(padded spec.Padded, in tensor.Meta) Request {
	r := Request{From: in, To: padded.Shape, Widths: padded.Widths, Modes: padded.SideModes(), Only: padded.OneMode(), fill: padded.Fill}
	r.fill.Arrays = nil // their files do not stay open
	return r
}

// AnySide reports whether a test holds for some side that is padded.
func (r Request) AnySide(test func(axis, end int) bool) bool {
	return slices.ContainsFunc(border(r.To, r.Widths), func(at face) bool { return test(at.axis, at.end) })
}
