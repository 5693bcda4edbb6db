package explain

import (
	"cmp"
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

	Mask           *tensor.Array  // of the cells that are compared; nil for all
	Rounding       *compare.Loose // what another order of arithmetic may change; nil if nothing
	AllowsRounding bool
}

// Evidence is an open result, and the questions that can be asked of it. A question
// that meets an error gets the answer no: the verdict is in already, and only advice is lost.
type Evidence struct {
	Trial
	Outcome
	HoldsInput bool         // the whole input of a failure lies where it should
	got        tensor.Array // set if the result has the expected shape

	isLocated   bool // it is a failure with the right shape and dtype, so the rest is set
	data        tensor.Box
	dataIsRight bool
	wrongSides  []face
}

// Examine finds out which parts of a result are wrong.
func Examine(t Trial, o Outcome) *Evidence {
	e := &Evidence{Trial: t, Outcome: o}
	e.Fill.Arrays = nil // no answer could spell them
	e.got, _ = e.ResultAs(e.Want.Shape)
	e.isLocated = e.Pair.Reason == compare.Values && slices.Equal(e.To, e.Want.Shape)
	if e.isLocated {
		e.data = dataBox(e.To, e.Widths)
		e.dataIsRight = e.isRightIn(e.data)
		e.HoldsInput = e.dataIsRight && slices.Equal(e.data.Shape, e.From.Shape)
		e.wrongSides = slices.DeleteFunc(border(e.To, e.Widths), func(at face) bool { return e.isRightIn(at.box) })
	}
	return e
}

// options are those of the comparison that gave the verdict, for a box.
func (e *Evidence) options(box tensor.Box) compare.Options {
	options := compare.Options{Rule: e.Rule}
	if e.Mask != nil {
		options.Mask = new(transform.Crop(*e.Mask, box))
	}
	if e.AllowsRounding && e.Rounding != nil {
		options.Loose = &compare.Loose{Cells: transform.Crop(e.Rounding.Cells, box), Atol: e.Rounding.Atol}
	}
	return options
}

// CompareIn compares a box of a result that has the expected shape.
func (e *Evidence) CompareIn(box tensor.Box) (compare.Result, error) {
	options := e.options(box)
	options.MaxReport = min(box.Shape.Cells(), mostListed)
	return compare.Arrays(e.Scope, transform.Crop(e.got, box), transform.Crop(e.Want, box), options)
}

// mostListed is enough mismatches for a drawing.
const mostListed = 128

// match reports whether two arrays are equal, without counting their mismatches.
func (e *Evidence) match(got, want tensor.Array, options compare.Options) bool {
	options.StopEarly = true
	result, _ := compare.Arrays(e.Scope, got, want, options)
	return result.Equal()
}

func (e *Evidence) isRightIn(box tensor.Box) bool {
	return e.match(transform.Crop(e.got, box), transform.Crop(e.Want, box), e.options(box))
}

// passes reports whether a failure would pass another comparison.
func (e *Evidence) passes(options compare.Options) bool {
	options.Mask = cmp.Or(options.Mask, e.Mask)
	return e.Pair.Reason == compare.Values && e.match(e.got, e.Want, options)
}

// isWrongOnlyWhere reports whether every wrong cell passes a test, which is given native items.
func (e *Evidence) isWrongOnlyWhere(test func(got, want []byte) bool) bool {
	got, gotErr := transform.Convert(e.got, e.Want.DType.Native())
	want, wantErr := transform.Convert(e.Want, e.Want.DType.Native())
	if gotErr != nil || wantErr != nil {
		return false
	}
	others := transform.Pairwise(got, want, func(got, want []byte) bool { return !test(got, want) })
	if e.Mask != nil {
		others = transform.Pairwise(others, *e.Mask, func(a, b []byte) bool { return a[0] != 0 && b[0] != 0 })
	}
	options := e.options(tensor.Whole(e.To))
	options.Mask = &others
	return e.passes(options)
}

// itemAt is a cell in native byte order.
func (e *Evidence) itemAt(a tensor.Array, index []int) ([]byte, bool) {
	cell, err := transform.Convert(transform.Crop(a, cellBox(index)), a.DType.Native())
	if err != nil {
		return nil, false
	}
	item, err := cell.ReadAll(e.Scope)
	return item, err == nil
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
	options := compare.Options{Rule: e.Rule}
	if slices.Equal(got.Shape, e.Want.Shape) {
		options.Mask = e.Mask
	}
	if err != nil || !e.match(got, made, options) {
		return Answer{}, false
	}
	return answerOf(guess, only), true
}

// startsAs reports whether the result has the expected shape, and is the start of a pad
// with other widths before the data.
func (e *Evidence) startsAs(other [][2]int, only *spec.Mode) (Answer, bool) {
	if !slices.Equal(e.got.Shape, e.To) {
		return Answer{}, false
	}
	exact, enough := slices.Clone(other), slices.Clone(other)
	for axis, pair := range other {
		exact[axis][pad.After] = e.To[axis] - e.From.Shape[axis] - pair[pad.Before]
		enough[axis][pad.After] = max(exact[axis][pad.After], 0)
	}
	if answer, ok := e.isPad(exact, only, e.Fill); ok || slices.Equal(exact, enough) {
		return answer, ok
	}
	// A crop would change what a wrap repeats, so no flags give this.
	made, err := spec.Pad{Widths: enough, Fill: e.Fill}.Apply(e.Scope, e.In)
	return Answer{}, err == nil && e.match(e.got, transform.Crop(made, tensor.Whole(e.To)), compare.Options{Rule: e.Rule, Mask: e.Mask})
}

// isConstant reports whether the result is padded by the right widths with any one value.
func (e *Evidence) isConstant() (Answer, bool) {
	sides := border(e.To, e.Widths)
	if len(sides) == 0 || e.To.Cells() == 0 || !slices.Equal(e.got.Shape, e.To) {
		return Answer{}, false
	}
	last := sides[len(sides)-1]
	item, ok := e.itemAt(e.got, nearestIn(tensor.Whole(e.To), last.box.Start))
	if !ok {
		return Answer{}, false
	}
	var fill spec.Fill
	if value := spec.SpellValue(item, e.got.DType.Native()); value != "0" {
		if fill.SetOptions(pad.Constant, [2]string{value, value}) != nil {
			return Answer{}, false
		}
	}
	return e.isPad(e.Widths, &spec.Mode{Mode: pad.Constant}, fill)
}
