package compare

import (
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
)

// A screen settles the usual pairs of a field, as simd.Limits defines them. They need no exact
// arithmetic and raise none of the greatest errors. Its limits err towards judging.
type screen struct {
	simd.Limits
	ulpFormat  *dtype.FloatFormat
	passesZero bool // see Rule.passesZero
}

// largestUsual keeps the numbers of a usual pair below nearOverflow, unless they are equal.
const largestUsual = 1e280

// newScreen sets the limits that follow from the rule.
func newScreen(rule Rule, f *field) screen {
	s := screen{ulpFormat: f.ulpFormat}
	if rule.Bitwise {
		rule = Rule{SignedZero: true}
	}
	s.passesZero = rule.passesZero()
	s.Slack, s.Tiny, s.Rtol = slack, nearUnderflow, rule.Rtol.High
	s.PassesUpTo, s.FailsOver = rule.Atol.High, rule.Atol.High
	if rule.Atol.Low < 0 {
		s.PassesUpTo = math.Nextafter(rule.Atol.High, 0)
	}
	if rule.Atol.Low > 0 {
		s.FailsOver = math.Nextafter(rule.Atol.High, math.Inf(1))
	}
	if s.Rtol == 0 {
		s.ExactUpTo = math.Inf(1)
	}
	s.ExactDistances = f.integers || f.ulpFormat == dtype.Float16 && !f.isMixed
	if f.ulpFormat == nil {
		return s
	}
	s.SeesSigns = rule.SignedZero
	s.LeastNormal = f.leastNormal()
	if rule.ULP > 0 {
		s.PassingSteps = s.scaled(rule.ULP) + 1
	}
	return s
}

// scaled converts ulps to units of a float64's last bit. It caps them, leaving room for one unit more.
func (s *screen) scaled(steps uint64) uint64 {
	extraBits := dtype.Float64.Digits - s.ulpFormat.Digits
	most := uint64(math.MaxUint64-1) >> extraBits
	return min(steps, most) << extraBits
}

// follow sets the limits that follow from the greatest errors so far.
func (s *screen) follow(e *Errors) {
	s.Abs, s.Rel, s.PassingAtol = largestUsual, e.MaxRel, e.PassingAtol.High
	if e.MaxAbs.High < largestUsual {
		s.Abs = e.MaxAbs.High
	}
	if s.ulpFormat != nil {
		s.Steps = s.scaled(e.MaxULP)
	}
}

// prepare says whether the steps between some packed values must be counted pair by pair.
// It is far quicker to see from their bits that none would raise the greatest.
func (s *screen) prepare(f *field, got, want []byte, maxULP uint64) {
	s.CountsSteps = s.ulpFormat != nil
	if s.CountsSteps && !f.isMixed && s.PassingSteps == 0 {
		s.CountsSteps = !simd.StepsWithin(got, want, s.ulpFormat.Size, maxULP)
	}
}

// reals stores the errors of the usual pairs from a position on, and returns the position
// of the first that is unusual.
func (s *screen) reals(errs []float64, p *simd.Pairs, from int) int {
	for i := from; i < len(errs); i++ {
		if i == from+1 { // not sooner, since unusual pairs often come together
			i = simd.Screen(errs, p, i, &s.Limits)
			if i == len(errs) {
				break
			}
		}
		got, want := p.Got[i], p.Want[i]
		d, size := math.Abs(got-want), math.Abs(want)
		need, doubt := distanceUp(got, want)-float64(s.Rtol*size), 0.0
		if size > s.ExactUpTo {
			doubt = s.doubt(d)
		}
		var steps uint64
		if s.CountsSteps {
			steps = s.steps(p.CoarseGot[i], p.CoarseWant[i])
		}
		if !s.raisesNothing(d, size, steps) || s.SeesSigns && areOppositeZeros(got, want) {
			return i
		}
		err, isClear := s.verdict(d, need, doubt, steps)
		if !isClear {
			return i
		}
		errs[i] = err
	}
	return len(errs)
}

func (s *screen) doubt(d float64) float64 { return float64(s.Slack*d) + s.Tiny }

func (s *screen) raisesNothing(d, size float64, steps uint64) bool {
	return d <= s.Abs && !(d/size > s.Rel) && steps <= s.Steps
}

func (s *screen) verdict(d, need, doubt float64, steps uint64) (err float64, isClear bool) {
	if d == 0 || need+doubt <= s.PassesUpTo || steps < s.PassingSteps {
		return simd.Passed, true
	}
	return d, need-doubt > s.FailsOver && need+doubt <= s.PassingAtol
}

// steps counts the ulps between two values of the format, scaled.
func (s *screen) steps(a, b float64) uint64 {
	return gap(scaledOrdinal(a, s.LeastNormal), scaledOrdinal(b, s.LeastNormal))
}

// scaledOrdinal counts the steps from zero to v, scaled. Among normal floats those follow from
// the bits. Adding the least normal float puts smaller ones on its scale, and the rest are
// doubled to make room for them.
func scaledOrdinal(v, leastNormal float64) int64 {
	size, least := magnitudeBits(v), math.Float64bits(leastNormal)
	moved := math.Float64frombits(size) + math.Float64frombits(max(size, least))
	minusOneIfNegative := int64(math.Float64bits(v)) >> 63
	return (int64(math.Float64bits(moved)-least) ^ minusOneIfNegative) - minusOneIfNegative
}

// distanceUp is |a - b|, rounded up. Taking the rounded difference from whichever number
// is larger is exact, so that shows which way it was rounded.
func distanceUp(a, b float64) float64 {
	d := a - b
	sign := math.Float64bits(d) &^ math.MaxInt64
	high := math.Float64frombits(math.Float64bits(a) ^ sign)
	low := math.Float64frombits(math.Float64bits(b) ^ sign)
	d = high - low
	if high-d > low || low+d < high {
		return math.Float64frombits(math.Float64bits(d) + 1)
	}
	return d
}
