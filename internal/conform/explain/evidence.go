package explain

import (
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A Request is the pad that was asked for, as it applies to one input.
type Request struct {
	From     tensor.Meta
	To       tensor.Shape
	Widths   [][2]int
	Modes    [][2]pad.Mode
	Only     *spec.Mode // nil if the sides differ in mode, or are filled from arrays
	constant string     // --value
}

// An Outcome is what is known of one result. It holds no cells.
type Outcome struct {
	Request
	Pair   compare.Pair // of the result and the expected one
	Answer Answer       // for a failure: the pad that the result really is
}

// NewRequest describes the pad that has been applied to an input.
func NewRequest(padded spec.Padded, in tensor.Meta) Request {
	return Request{From: in, To: padded.Shape, Widths: padded.Widths, Modes: padded.SideModes(), Only: padded.OneMode(), constant: constantOf(padded.Fill)}
}

// AnySide reports whether a test holds for some side that is padded.
func (r Request) AnySide(test func(axis, end int) bool) bool {
	return slices.ContainsFunc(border(r.To, r.Widths), func(at face) bool { return test(at.axis, at.end) })
}

// A Trial is a result that is open, with the input and the expected result.
type Trial struct {
	Scope    *work.Scope
	Rule     compare.Rule
	In, Want tensor.Array
	Fill     spec.Fill // that was asked for
	// ResultAs gives the result if it has a shape. A headerless one has any that fits its size.
	ResultAs func(tensor.Shape) (tensor.Array, bool)
}

// Evidence is an open failure, and the questions that can be asked of it. A question
// that meets an error gets the answer no: the verdict is in already, and only advice is lost.
type Evidence struct {
	Trial
	Outcome
	HoldsInput bool         // the whole input lies where it should
	got        tensor.Array // set if the result has the expected shape

	isLocated   bool // the result has the right shape and dtype, so the rest is set
	data        tensor.Box
	dataIsRight bool
	wrongSides  []face
}

// Examine finds out which parts of a failed result are wrong.
func Examine(t Trial, failure Outcome) *Evidence {
	e := &Evidence{Trial: t, Outcome: failure}
	e.Fill.Arrays = nil // no answer could spell them
	if e.Pair.Reason != compare.Values {
		return e
	}
	e.got, _ = e.ResultAs(e.Want.Shape)
	e.isLocated = slices.Equal(e.To, e.Want.Shape)
	if e.isLocated {
		e.data = dataBox(e.To, e.Widths)
		e.dataIsRight = e.isRightIn(e.data)
		e.HoldsInput = e.dataIsRight && slices.Equal(e.data.Shape, e.From.Shape)
		e.wrongSides = slices.DeleteFunc(border(e.To, e.Widths), func(at face) bool { return e.isRightIn(at.box) })
	}
	return e
}

func (e *Evidence) isRightIn(box tensor.Box) bool { return e.passesIn(box, e.Rule) }

func (e *Evidence) passesIn(box tensor.Box, rule compare.Rule) bool {
	result, _ := compareIn(e.Scope, e.got, e.Want, box, rule)
	return result.Equal()
}

// passes reports whether the result would pass under another rule.
func (e *Evidence) passes(rule compare.Rule) bool {
	return e.Pair.Reason == compare.Values && e.passesIn(tensor.Whole(e.Want.Shape), rule)
}

func (e *Evidence) isRightButForZeros() bool {
	lenient := e.Rule
	lenient.SignedZero = false
	return e.Rule.SignedZero && e.passes(lenient)
}

// isWrongOnly reports whether some sides are wrong, and all of those pass a test.
func (e *Evidence) isWrongOnly(test func(face) bool) bool {
	return e.dataIsRight && len(e.wrongSides) > 0 && !slices.ContainsFunc(e.wrongSides, func(s face) bool { return !test(s) })
}

// isWrongOnlyInTail reports whether the wrong cells are among those that whole vectors
// leave over, at the end of a row of the result or of the data.
func (e *Evidence) isWrongOnlyInTail() bool {
	const vectorCells = 16
	last := len(e.To) - 1
	if !e.isLocated || last < 0 {
		return false
	}
	inTail := func(start, n int) bool { return e.Pair.Least[last] >= start+n-n%vectorCells }
	return !e.dataIsRight && inTail(e.data.Start[last], e.data.Shape[last]) && e.data.Shape[last] > vectorCells ||
		e.To[last] > vectorCells && inTail(0, e.To[last])
}

// isRightForOneRound reports whether only cells beyond the first mirror image or repeat are wrong.
func (e *Evidence) isRightForOneRound() bool {
	round := func(axis, end int) int {
		return spec.FirstRound(e.Modes[axis][end], e.From.Shape[axis], e.Widths[axis][end])
	}
	isWide := func(axis, end int) bool { return e.Widths[axis][end] > round(axis, end) }
	if !e.dataIsRight || !e.AnySide(isWide) {
		return false
	}
	box := e.data
	for axis, start := range e.data.Start {
		n := e.data.Shape[axis]
		from := max(start-round(axis, pad.Before), 0)
		to := min(start+n+round(axis, pad.After), e.To[axis])
		box = box.Along(axis, from, to-from)
	}
	return e.isRightIn(box)
}

// isPad reports whether the result is the input padded by these widths and this fill.
// Trying a guess is far quicker than having a search rule it out.
func (e *Evidence) isPad(widths [][2]int, only *spec.Mode, fill spec.Fill) (Answer, bool) {
	got, ok := e.ResultAs(spec.PaddedShape(e.From.Shape, widths))
	if !ok {
		return Answer{}, false
	}
	guess := spec.Pad{Widths: widths, Fill: fill}
	if fill.Value.Given() {
		guess.View = spec.ViewName(e.From.DType)
	}
	made, err := guess.Apply(e.Scope, e.In)
	if err != nil {
		return Answer{}, false
	}
	result, _ := compare.Arrays(e.Scope, got, made, compare.Options{Rule: e.Rule})
	if !result.Equal() {
		return Answer{}, false
	}
	return answerOf(guess, only), true
}

// isConstant reports whether the result is padded by the right widths with any one value.
func (e *Evidence) isConstant() (Answer, bool) {
	if e.Pair.Mismatched == 0 {
		return Answer{}, false
	}
	item, err := transform.Crop(e.got, cellBox(e.Pair.Worst.Index)).ReadAll(e.Scope)
	if err != nil {
		return Answer{}, false
	}
	var fill spec.Fill
	if value := spec.SpellValue(item, e.got.DType); value != "0" {
		err = fill.SetOptions(pad.Constant, [2]string{value, value})
	}
	if err != nil {
		return Answer{}, false
	}
	return e.isPad(e.Widths, &spec.Mode{Mode: pad.Constant}, fill)
}
