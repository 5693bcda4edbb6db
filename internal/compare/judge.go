package compare

import (
	"bytes"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work/buffer"
)

// A judge holds values to the rule, and keeps the greatest errors that it has seen.
type judge struct {
	Rule
	Errors
	room []float64 // for widened values

	// The last pair that needed withinByFractions, and its answer.
	lastClose  [2]dtype.Number
	lastWithin bool
}

// values judges a run of one field's packed native values, and sets their errors from a position on.
func (j *judge) values(f *field, got, want []byte, errs *failures, from, count int) {
	a, b := f.got.Type, f.want.Type
	highs := errs.highs[from:][:count]
	losesBits := j.Bitwise && a.Kind == dtype.Bool // true has many spellings
	widens := count > 1 && !losesBits && a.IsNumber() && b.IsNumber()
	switch {
	case widens && a.Kind == dtype.Complex && b.Kind == dtype.Complex:
		j.complexes(f, got, want, highs)
	case widens && a.Kind != dtype.Complex && b.Kind != dtype.Complex && j.tryReals(f, got, want, highs):
	default:
		for i := range count {
			errs.set(from+i, j.value(f, itemRange(got, a.Size, i, 1), itemRange(want, b.Size, i, 1)))
		}
	}
}

// value is the definition of a match. It returns the absolute error of a pair, or passed.
func (j *judge) value(f *field, got, want []byte) Distance {
	a, b := f.got.Type, f.want.Type
	sameBits := f.sameType && bytes.Equal(got, want)
	if sameBits && !j.NaNDiffers {
		return passed
	}
	pass, err := false, noSize
	switch {
	case a.IsNumber():
		pass, err = j.signedNumbers(f, a.Number(got), b.Number(want))
	case a.IsTime():
		pass, err = j.times(f, buffer.Cast[int64](got)[0], buffer.Cast[int64](want)[0])
	default:
		pass = sameBits || a.IsText() && equalButForTrailingZeros(got, want)
		if !pass {
			j.unmeasurable(err)
		}
		if !pass && differOnlyInUnusedBytes(*a, got, want) {
			j.InUnusedBytes++
		}
	}
	if j.Bitwise {
		pass = false
		j.PassingAtol = infinite
	}
	if pass {
		return passed
	}
	return err
}

// signedNumbers is numbers, but heeds SignedZero.
func (j *judge) signedNumbers(f *field, got, want dtype.Number) (pass bool, err Distance) {
	pass, err = j.numbers(f, got, want)
	if pass && j.SignedZero && f.ulpFormat != nil {
		pass = !areOppositeZeros(got.Re, want.Re) && !areOppositeZeros(got.Im, want.Im)
	}
	return pass, err
}

func areOppositeZeros(a, b float64) bool {
	return a == 0 && b == 0 && math.Signbit(a) != math.Signbit(b)
}

// differOnlyInUnusedBytes reports whether two unequal items are long doubles that x86 would
// find equal. They still differ, since other processors use all the bytes.
func differOnlyInUnusedBytes(d dtype.Type, got, want []byte) bool {
	const stored, used = 16, 10
	if part := d.Part(); part.Kind != dtype.Float || part.Size != stored {
		return false
	}
	for from := 0; from < len(got); from += stored {
		if !bytes.Equal(got[from:][:used], want[from:][:used]) {
			return false
		}
	}
	return true
}

func equalButForTrailingZeros(a, b []byte) bool {
	return bytes.Equal(bytes.TrimRight(a, "\x00"), bytes.TrimRight(b, "\x00"))
}

// numbers is the definition of a match for numbers.
func (j *judge) numbers(f *field, got, want dtype.Number) (pass bool, err Distance) {
	switch {
	case got == want:
		return true, Distance{}
	case math.Abs(got.Re+got.Im+want.Re+want.Im) <= math.MaxFloat64: // all finite, as is usual
	case got.IsNaN() && want.IsNaN() && !j.NaNDiffers:
		return true, Distance{}
	case got.IsNaN() || want.IsNaN():
		return false, j.unmeasurable(noSize)
	case got.IsInf() || want.IsInf():
		return false, j.unmeasurable(infinite)
	}
	d := distanceBetween(got, want, f.integers)
	return j.unequalFinite(f, got, want, d, magnitude(want)), d
}

// unequalFinite judges finite numbers that are d apart. Size is want's magnitude.
func (j *judge) unequalFinite(f *field, got, want dtype.Number, d Distance, size float64) (pass bool) {
	j.noteAbs(d)
	if rel := d.High / size; rel > j.MaxRel {
		j.MaxRel = rel
	}
	if f.ulpFormat != nil {
		steps := stepsBetween(f.ulpFormat, got.Re, want.Re)
		if got.Im != want.Im {
			steps = max(steps, stepsBetween(f.ulpFormat, got.Im, want.Im))
		}
		if steps != beyondRange {
			j.MaxULP = max(j.MaxULP, steps)
			pass = j.ULP > 0 && steps <= j.ULP
		}
	}
	if pass || j.within(got, want, d.High, size) {
		return true
	}
	j.notePassingAtol(got, want, d, size, f.integers)
	return false
}

// times judges two datetimes or timedeltas. The error is in ticks, and no tolerance applies to dates.
func (j *judge) times(f *field, got, want int64) (pass bool, err Distance) {
	switch {
	case got == want && (got != dtype.NaT || !j.NaNDiffers):
		return true, Distance{}
	case got == dtype.NaT || want == dtype.NaT:
		return false, j.unmeasurable(noSize)
	case f.got.Type.Kind == dtype.Timedelta:
		return j.numbers(f, dtype.IntNumber(got), dtype.IntNumber(want))
	}
	d := distanceBetween(dtype.IntNumber(got), dtype.IntNumber(want), true)
	j.noteAbs(d)
	j.PassingAtol = infinite
	return false, d
}
