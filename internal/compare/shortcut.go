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

// streak is how many pairs of a kind must come in a row for the vector code to be worth a call.
const streak = 4

// skip returns the first position from i on that needs judging.
func (s *shortcut) skip(got, want []float64, i int) int {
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
	limits := simd.FailureLimits{
		Abs: j.shortcut.Abs, Rel: j.MaxRel, Atol: j.Atol.High, Rtol: j.Rtol.High, PassingAtol: j.PassingAtol.High,
		Slack: slack, Tiny: nearUnderflow, Caution: 1,
		Steps: math.MaxUint64, Narrow: f.ulpFormat == dtype.Float32,
	}
	if f.integers && limits.Rtol == 0 { // what an error needs of atol is then exact
		limits.Caution = 0
	}
	if f.ulpFormat != nil {
		limits.Steps, limits.PassingSteps = j.MaxULP, j.ULP
	}
	suitsVectors := f.ulpFormat == nil || f.ulpFormat == dtype.Float32 || f.ulpFormat == dtype.Float64
	i := 0
	for measured := 1; i < len(got) && isUsualFailure(&limits, f.ulpFormat, got[i], want[i]); measured++ {
		got[i] = math.Abs(got[i] - want[i])
		i++
		if measured%streak == 0 && suitsVectors {
			i += simd.MeasureFailures(got[i:], want[i:], &limits)
		}
	}
	return got[:i]
}

// isUsualFailure is the test that simd.FailureLimits describes, for one pair. Its steps
// are those of any format, or of none.
func isUsualFailure(l *simd.FailureLimits, format *dtype.FloatFormat, got, want float64) bool {
	d, size := math.Abs(got-want), math.Abs(want)
	if !(d <= l.Abs) || d/size > l.Rel {
		return false
	}
	need := d - float64(l.Rtol*size)
	doubt := float64(l.Slack*d) + l.Tiny
	if !(need-doubt > l.Atol) || !(need+l.Caution*doubt <= l.PassingAtol) {
		return false
	}
	if format == nil {
		return true
	}
	steps := stepsBetween(format, got, want)
	return l.PassingSteps < steps && steps <= l.Steps
}
