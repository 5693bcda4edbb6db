package explain

import (
	"bytes"
	"math"
	"slices"
	"sync"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
)

// A Symptom is something that can be seen in a failure. Unlike a Mistake, it names no cause.
type Symptom struct {
	Claim string // follows "These results"
	Shows func(*Evidence) bool
	// IsAllThereIs says that a failure that shows it needs no other explanation.
	IsAllThereIs bool
}

// Symptoms lists what failures may show, the most telling first. Every failure shows at least one.
// The list is built on first use, so that other commands do not pay for it when they start.
var Symptoms = sync.OnceValue(func() []Symptom {
	return slices.Concat(plainSymptoms(), places(), []Symptom{
		{Claim: "have the data right and the padding wrong", Shows: func(e *Evidence) bool { return e.dataIsRight }},
		{Claim: "are wrong in the data itself", Shows: func(e *Evidence) bool { return e.isLocated && !e.dataIsRight }},
		{Claim: "have wrong cells", Shows: hasReason(compare.Values)},
		{Claim: "have the wrong shape or size", Shows: hasReason(compare.Shape)},
	})
})

func hasReason(reason compare.Reason) func(*Evidence) bool {
	return func(e *Evidence) bool { return e.Pair.Reason == reason }
}

func plainSymptoms() []Symptom {
	return []Symptom{
		{"are missing", hasReason(compare.Missing), true},
		{"have another dtype", hasReason(compare.DType), true},
		{"differ only in the sign of a zero or the bits of a NaN", func(e *Evidence) bool { return e.Rule.Bitwise && e.passes(compare.Options{}) }, true},
		{"differ only in the sign of a zero", (*Evidence).isRightButForZeros, true},
		{"are off only by rounding, which --rounding accepts", (*Evidence).IsRounding, true},
	}
}

// IsRounding reports whether another order of arithmetic explains a failure.
func (e *Evidence) IsRounding() bool {
	rule := e.Rule
	rule.Bitwise, rule.SignedZero = false, true
	return e.Rounding != nil && e.passes(compare.Options{Rule: rule, Loose: e.Rounding})
}

func (e *Evidence) isRightButForZeros() bool {
	lenient := e.Rule
	lenient.SignedZero = false
	return e.Rule.SignedZero && e.passes(compare.Options{Rule: lenient})
}

// places lists the symptoms that say where the wrong cells lie.
func places() []Symptom {
	only := func(place string, test func(e *Evidence, last int) bool) Symptom {
		shows := func(e *Evidence) bool { return e.isLocated && len(e.To) > 0 && test(e, len(e.To)-1) }
		return Symptom{Claim: "are wrong only " + place, Shows: shows}
	}
	inPadding := func(place string, test func(side face, last int) bool) Symptom {
		return only("in the padding "+place, func(e *Evidence, last int) bool {
			isElsewhere := func(side face) bool { return !test(side, last) }
			return e.dataIsRight && len(e.wrongSides) > 0 && !slices.ContainsFunc(e.wrongSides, isElsewhere)
		})
	}
	return []Symptom{
		only("in their very last cell", func(e *Evidence, _ int) bool {
			return slices.EqualFunc(e.Pair.Least, e.To, func(i, n int) bool { return i == n-1 })
		}),
		only("in the corners", func(e *Evidence, _ int) bool { return e.dataIsRight && len(e.wrongSides) == 0 }),
		only("in the first cell of a row", func(e *Evidence, last int) bool { return e.Pair.Most[last] == 0 }),
		only("in the last cell of a row", func(e *Evidence, last int) bool { return e.Pair.Least[last] == e.To[last]-1 }),
		inPadding("before the data", func(side face, _ int) bool { return side.end == pad.Before }),
		inPadding("after the data", func(side face, _ int) bool { return side.end == pad.After }),
		inPadding("of the last axis", func(side face, last int) bool { return side.axis == last }),
		inPadding("of axes before the last two", func(side face, last int) bool { return side.axis < last-1 }),
		inPadding("of axes before the last", func(side face, last int) bool { return side.axis < last }),
		only("in the tail of a row, past the last multiple of 16 cells", (*Evidence).isWrongOnlyInTail),
		only("beyond the first mirror image or repeat of the data", func(e *Evidence, _ int) bool { return e.isRightForOneRound() }),
		only("after the first item of a batch", func(e *Evidence, last int) bool {
			return last > 0 && e.Widths[0] == [2]int{} && e.Pair.Least[0] == 1
		}),
	}
}

// isWrongOnlyInTail reports whether the wrong cells are among those that whole vectors
// leave over, at the end of a row of the result or of the data.
func (e *Evidence) isWrongOnlyInTail(last int) bool {
	const vectorCells = 16
	inTail := func(start, n int) bool { return n > vectorCells && e.Pair.Least[last] >= start+n-n%vectorCells }
	return inTail(0, e.To[last]) || !e.dataIsRight && inTail(e.data.Start[last], e.data.Shape[last])
}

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

// WrongCells lists what is true of the values of all the wrong cells, each to follow "Every
// wrong cell". The most telling comes first.
func (e *Evidence) WrongCells() []string {
	d := e.Want.DType.Native()
	if !e.isLocated || !d.IsNumber() || !e.got.DType.Equivalent(d) {
		return nil
	}
	got, ok := e.itemAt(e.got, e.Pair.Worst.Index)
	want, wantOK := e.itemAt(e.Want, e.Pair.Worst.Index)
	if !ok || !wantOK {
		return nil
	}
	var claims []string
	try := func(claim string, test func(got, want []byte) bool) {
		if test(got, want) && e.isWrongOnlyWhere(test) { // one cell rules out most
			claims = append(claims, claim)
		}
	}
	for _, fault := range valueFaults(d) {
		try(fault.claim, func(got, want []byte) bool { return fault.fits(d.Number(got).Re, d.Number(want).Re) })
	}
	try("holds "+d.Spell(got), func(other, _ []byte) bool { return bytes.Equal(other, got) })
	return claims
}

type valueFault struct {
	claim string
	fits  func(got, want float64) bool
}

func valueFaults(d dtype.Type) []valueFault {
	if d.Kind == dtype.Complex || d.Kind == dtype.Bool {
		return nil
	}
	var faults []valueFault
	digits := 8 * d.Size
	if format := d.FloatFormat(); format != nil {
		digits = format.Digits
		leastNormal := format.Limits().LeastNormal
		faults = []valueFault{
			{"should be a subnormal number", func(_, want float64) bool { return want != 0 && math.Abs(want) < leastNormal }},
			{"should be NaN", func(_, want float64) bool { return math.IsNaN(want) }},
			{"should be infinite", func(_, want float64) bool { return math.IsInf(want, 0) }},
		}
	}
	faults = append(faults, valueFault{"has the wrong sign", func(got, want float64) bool { return got == -want }})
	for _, narrow := range []*dtype.FloatFormat{dtype.Float64, dtype.Float32, dtype.Float16, dtype.BFloat16} {
		if narrow.Digits < digits {
			isRounded := func(got, want float64) bool { return got == narrow.Round(want) }
			faults = append(faults, valueFault{"holds the right value, rounded to " + narrow.Name, isRounded})
		}
	}
	return faults
}
