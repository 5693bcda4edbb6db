package compare

import (
	"bytes"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work/buffer"
)

// A judge holds values to the rule, and keeps the greatest errors that it has seen.
type judge struct {
	Rule
	Errors
	shortcut shortcut

	// The last pair that needed withinByFractions, and its answer.
	lastClose  [2]dtype.Number
	lastWithin bool
}

// values judges a run of one field's packed native values, and gives fail
// the position and absolute error of each mismatch.
func (j *judge) values(f *field, got, want []byte, count int, fail *failures) {
	a, b := f.got.Type, f.want.Type
	seesSigns := j.SignedZero && f.ulpFormat != nil
	byValue := !j.Bitwise && !seesSigns
	if isReal(*a) && isReal(*b) && byValue && j.tryReals(f, got, want, count, fail) {
		return
	}
	if a.Kind == dtype.Complex && b.Kind == dtype.Complex && !a.IsOpaque() && byValue {
		j.complexes(f, got, want, count, fail)
		return
	}
	for i := range count {
		g, w := itemRange(got, a.Size, i, 1), itemRange(want, b.Size, i, 1)
		sameBits := f.sameType && bytes.Equal(g, w)
		if sameBits && !j.NaNDiffers {
			continue
		}
		pass, err := false, noSize
		switch {
		case a.IsNumber():
			x, y := a.Number(g), b.Number(w)
			pass, err = j.numbers(f, x, y)
			if seesSigns && (areOppositeZeros(x.Re, y.Re) || areOppositeZeros(x.Im, y.Im)) {
				pass = false
			}
		case a.IsTime():
			pass, err = j.times(f, buffer.Cast[int64](g)[0], buffer.Cast[int64](w)[0])
		default:
			pass = sameBits || a.IsText() && equalButForTrailingZeros(g, w)
			if !pass {
				j.unmeasurable(err)
			}
			if !pass && differOnlyInUnusedBytes(*a, g, w) {
				j.InUnusedBytes++
			}
		}
		if j.Bitwise {
			pass = false
			j.PassingAtol = infinite
		}
		if !pass {
			fail.add(i, err)
		}
	}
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

// tryReals is the fast path of values. It judges nothing, and returns false, unless
// float64 holds every value exactly.
func (j *judge) tryReals(f *field, got, want []byte, count int, fail *failures) bool {
	both, memory := buffer.BorrowOf[float64](2 * count)
	defer memory.Release()
	g, w := both[:count], both[count:]
	if !widenExactly(g, got, *f.got.Type) || !widenExactly(w, want, *f.want.Type) {
		return false
	}
	shortcut := &j.shortcut
	j.updateShortcut(f)
	for i := shortcut.skip(g, w, 0); i < count; i = shortcut.skip(g, w, i+1) {
		before := j.Errors
		pass, err := j.numbers(f, dtype.Number{Re: g[i]}, dtype.Number{Re: w[i]})
		if !pass {
			fail.add(i, err)
		}
		if j.MaxAbs.High > before.MaxAbs.High || j.MaxRel > before.MaxRel || j.MaxULP > before.MaxULP {
			j.updateShortcut(f)
		}
		if !pass {
			run := j.measureFailures(f, g[i+1:], w[i+1:])
			fail.addRun(i+1, run)
			i += len(run)
		}
	}
	return true
}

// widenExactly converts values to float64, and reports whether that surely lost nothing.
func widenExactly(dst []float64, src []byte, d dtype.Type) bool {
	dtype.Widen(dst, src, d)
	if d.Size < 8 || d.IsFloating() {
		return true
	}
	const exactBelow = 1 << 52 // the difference of two such integers is exact too
	return !slices.ContainsFunc(dst, func(v float64) bool { return math.Abs(v) >= exactBelow })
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
