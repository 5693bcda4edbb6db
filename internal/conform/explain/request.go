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
	r := Request{From: in, To: padded.Shape, Widths: padded.Widths, Modes: padded.SideModes(), fill: padded.Fill}
	r.fill.Arrays = nil // their files do not stay open
	var used []pad.Mode
	for axis, pair := range r.Widths {
		for end, width := range pair {
			if width > 0 {
				used = append(used, r.Modes[axis][end])
			}
		}
	}
	if used == nil { // nothing is added, but the case still belongs to the mode that it names
		used = padded.NamedModes()[:1]
	}
	if len(slices.Compact(used)) == 1 && len(padded.Arrays) == 0 {
		r.Only = &spec.Mode{Mode: used[0], Odd: used[0].IsMirror() && padded.ReflectType == "odd"}
	}
	return r
}

// AnySide reports whether a test holds for some side of some axis.
func (r Request) AnySide(test func(axis, end int) bool) bool {
	for axis := range r.Widths {
		if test(axis, pad.Before) || test(axis, pad.After) {
			return true
		}
	}
	return false
}

func (r Request) round(axis, end int) int {
	return spec.FirstRound(r.Modes[axis][end], r.From.Shape[axis], r.Widths[axis][end])
}

func (r Request) isWide(axis, end int) bool { return r.Widths[axis][end] > r.round(axis, end) }
