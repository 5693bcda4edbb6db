package compare

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// tryReals is judge.values for real numbers, but faster. It judges nothing, and returns
// false, unless float64 holds every value exactly.
func (j *judge) tryReals(f *field, got, want []byte, errs []float64) bool {
	p, isExact := j.widen(f, got, want, len(errs))
	if !isExact {
		return false
	}
	judgeAt := func(i int) float64 {
		return j.unusual(f, got, want, i, dtype.Number{Re: p.Got[i]}, dtype.Number{Re: p.Want[i]})
	}
	// Errors often grow along an array. The last pair then raises the limits for all the others.
	judgeAt(len(errs) - 1)
	f.screen.prepare(f, got, want, j.MaxULP)
	for i := f.screen.reals(errs, &p, 0); i < len(errs); i = f.screen.reals(errs, &p, i+1) {
		errs[i] = judgeAt(i)
		// A wrong constant brings the same pair again and again.
		for i+1 < len(errs) && repeats(p.Got, i+1) && repeats(p.Want, i+1) && !j.Bitwise {
			errs[i+1] = errs[i]
			i++
		}
	}
	return true
}

func repeats(values []float64, i int) bool {
	return math.Float64bits(values[i]) == math.Float64bits(values[i-1])
}

// unusual judges the pair at a position, whose numbers are x and y, and brings the screen up to date.
func (j *judge) unusual(f *field, got, want []byte, i int, x, y dtype.Number) float64 {
	err := passed
	if j.Bitwise { // widening may change the bits of a NaN
		err = j.value(f, itemRange(got, f.got.Type.Size, i, 1), itemRange(want, f.want.Type.Size, i, 1))
	} else if pass, d := j.signedNumbers(f, x, y); !pass {
		err = d
	}
	f.screen.follow(&j.Errors)
	return err.High
}

// widen converts a count of reals, or of parts of complex numbers, and reports whether that
// surely lost nothing. They hold until the next call.
func (j *judge) widen(f *field, got, want []byte, count int) (p simd.Pairs, isExact bool) {
	j.room = slices.Grow(j.room[:0], 3*count)[:3*count]
	p.Got = asFloat64s(j.room[:count], got, f.got.Type)
	p.Want = asFloat64s(j.room[count:2*count], want, f.want.Type)
	p.Sizes, p.CoarseGot, p.CoarseWant = p.Want, p.Got, p.Want
	if f.isMixed {
		finer := &p.CoarseGot
		if f.got.Type.FloatFormat() == f.ulpFormat {
			finer = &p.CoarseWant
		}
		*finer = rounded(j.room[2*count:], *finer, f.coarser())
	}
	return p, isExactly(p.Got, f.got.Type) && isExactly(p.Want, f.want.Type)
}

// asFloat64s returns values as float64s, in the room unless they are that already.
func asFloat64s(room []float64, values []byte, d *dtype.Type) []float64 {
	if len(values) == 8*len(room) && d.IsFloating() {
		return buffer.Cast[float64](values)
	}
	dtype.Widen(room, values, *d)
	return room
}

// rounded rounds values to those of a real type, in the room.
func rounded(room, values []float64, d dtype.Type) []float64 {
	narrow := buffer.Borrow(len(values) * d.Size)
	defer narrow.Release()
	dtype.Narrow(narrow.Bytes(), values, d)
	dtype.Widen(room, narrow.Bytes(), d)
	return room
}

// isExactly reports whether values that were widened from a type surely lost nothing.
func isExactly(values []float64, d *dtype.Type) bool {
	if d.Size < 8 || d.IsFloating() {
		return true
	}
	const greatest = 1<<52 - 1 // the difference of two such integers is exact too
	rest := values[simd.CountBetween(values, -greatest, greatest):]
	return !slices.ContainsFunc(rest, func(v float64) bool { return math.Abs(v) > greatest })
}
