package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
)

// A shortcut recognises pairs of reals that need no judging: they pass, and they raise
// none of the greatest errors. Its limits err towards judging. It counts steps between
// float64s, and scales the limits of a narrower format to match.
type shortcut struct{ simd.Limits }

// updateShortcut sets the limits from the rule and the greatest errors so far.
func (j *judge) updateShortcut(f *field) {
	s := &j.shortcut
	s.Limits = simd.Limits{
		Abs:   j.MaxAbs.High,
		Rel:   j.MaxRel * (1 - slack),
		Atol:  j.Atol.High * (1 - slack),
		Rtol:  j.Rtol.High * (1 - slack),
		Steps: math.MaxInt64,
	}
	if math.IsNaN(s.Abs) || s.Abs > math.MaxFloat64 {
		s.Abs = math.MaxFloat64
	}
	// Integers differ by whole numbers, so a limit between two of those needs no slack.
	const halvesAreExactBelow = 1 << 40
	if f.integers && s.Rtol == 0 && s.Atol < halvesAreExactBelow {
		s.Atol = math.Floor(j.Atol.High) + 0.5
	}
	if f.ulpFormat == nil {
		return
	}
	extraBits := dtype.Float64.Digits - f.ulpFormat.Digits
	oneStep := int64(1) << extraBits
	underHalfStep := oneStep * 7 / 16 // this much more still rounds to the same count
	s.Steps = asFloat64Steps(j.MaxULP, extraBits) + underHalfStep
	if f.got.Type.FloatFormat() == f.want.Type.FloatFormat() {
		s.PassingSteps = asFloat64Steps(j.ULP, extraBits)
	}
}

// asFloat64Steps converts steps of a format that has extraBits fewer digits than float64.
// It caps the result, leaving room for one step more.
func asFloat64Steps(steps uint64, extraBits int) int64 {
	most := uint64(math.MaxInt64)>>extraBits - 1
	return int64(min(steps, most) << extraBits)
}

// skip returns the first position from i on that needs judging.
func (s *shortcut) skip(got, want []float64, i int) int {
	const streak = 4 // after so many skips in a row, the vector code is worth a call
	for skipped := 1; i < len(got) && s.covers(got[i], want[i]); skipped++ {
		i++
		if skipped%streak == 0 {
			i += simd.CountWithin(got[i:], want[i:], &s.Limits)
		}
	}
	return i
}

// covers is the test that simd.Limits describes, for one pair.
func (s *shortcut) covers(got, want float64) bool {
	d, size := math.Abs(got-want), math.Abs(want)
	// Among floats of one sign, neighbours have consecutive bit patterns.
	gotBits, wantBits := int64(math.Float64bits(got)), int64(math.Float64bits(want))
	steps := max(gotBits-wantBits, wantBits-gotBits)
	signsDiffer := gotBits^wantBits < 0
	if signsDiffer {
		steps = math.MaxInt64
	}
	// Rel*size is NaN for infinity times zero, which must not count as exceeded.
	if !(d <= s.Abs) || d > s.Rel*size || steps > s.Steps {
		return false
	}
	return d < s.Atol+s.Rtol*size || steps <= s.PassingSteps
}

// measureFailures returns the errors of the leading pairs that clearly fail, and raise none
// of the greatest errors. It stores them in place of got's values.
func (j *judge) measureFailures(f *field, got, want []float64) []float64 {
	maxAbs, maxRel, rtol := j.shortcut.Abs, j.MaxRel, j.Rtol.High
	// What an error needs of atol is exact for integers, and otherwise a little uncertain.
	uncertainty := 1.0
	if f.integers && rtol == 0 {
		uncertainty = 0
	}
	want = want[:len(got)]
	for i, g := range got {
		d, size := math.Abs(g-want[i]), math.Abs(want[i])
		need := d - float64(rtol*size)
		roundingError := float64(slack*d) + nearUnderflow
		fails := need-roundingError > j.Atol.High
		if !fails || !(d <= maxAbs) || d/size > maxRel || need+uncertainty*roundingError > j.PassingAtol.High {
			return got[:i]
		}
		var steps uint64
		switch format := f.ulpFormat; {
		case format == nil:
			got[i] = d
			continue
		case format == dtype.Float32 && d+size <= math.MaxFloat32/2:
			steps = float32Steps(g, want[i])
		default:
			steps = stepsBetween(format, g, want[i])
		}
		if steps > j.MaxULP || steps <= j.ULP {
			return got[:i]
		}
		got[i] = d
	}
	return got
}
