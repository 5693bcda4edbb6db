package compare

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
)

// ParseTolerance reads a tolerance. Plain digits are read exactly. Any other number is
// the greater of its decimal value and its float64, so that 0.1 passes a difference
// of a tenth and also one of float64(0.1).
func ParseTolerance(text string) (Distance, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	roundsToMinusZero := math.Signbit(value) && strings.ContainsAny(text, "123456789")
	switch {
	case value < 0 || roundsToMinusZero:
		return Distance{}, errors.New("a tolerance cannot be negative")
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return Distance{}, errors.New("it is not a finite number")
	case value == 0:
		return Distance{}, nil
	}
	typed, ok := new(big.Rat).SetString(text)
	if !ok {
		return Distance{High: value}, nil
	}
	low, exact := new(big.Rat).Sub(typed, exactly(value)).Float64()
	plainDigits := strings.Trim(text, "0123456789") == ""
	switch {
	case low <= 0 && !plainDigits:
		low = 0
	case !exact:
		low = math.Nextafter(low, math.Inf(1))
	}
	return Distance{value, low}, nil
}

// ParseSteps reads a count of ulps.
func ParseSteps(text string) (uint64, error) {
	steps, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, errors.New("it must be a whole number, and not negative")
	}
	return steps, nil
}

// slack is well over the relative error of a few float64 operations.
const slack = 1e-14

// within reports whether |got - want| <= atol + rtol * |want|, exactly, for finite
// numbers that are about d apart. Size is about |want|. Rounded floats decide all but the
// closest calls.
func (j *judge) within(got, want dtype.Number, d, size float64) bool {
	if j.Atol.High == 0 && j.Rtol.High == 0 {
		return false
	}
	if got == (dtype.Number{}) && j.passesZero() {
		return true
	}
	const underflow = 1e-320
	bound := j.Atol.High + j.Rtol.High*size
	gap := math.Abs(d - bound)
	roundingError := slack*(d+bound) + underflow
	if gap > roundingError && !math.IsInf(gap, 0) {
		return d < bound
	}
	if e, ok := excess(got, want, j.Rtol); ok && j.Atol.High < nearOverflow {
		e.add(-j.Atol.High, -j.Atol.Low)
		return !e.positive()
	}
	if pass, ok := withinBySquares(got, want, j.Atol, j.Rtol); ok {
		return pass
	}
	// Fractions are slow, and a wrong constant brings the same pair again and again.
	pair := [2]dtype.Number{got, want}
	if pair != j.lastClose {
		j.lastClose = pair
		j.lastWithin = withinByFractions(got, want, j.Atol, j.Rtol)
	}
	return j.lastWithin
}

// passesZero reports whether rtol is at least 1. A got of zero is |want| away, so it then passes.
func (r Rule) passesZero() bool { return !(Distance{High: 1}).exceeds(r.Rtol) }

// notePassingAtol raises the atol that would pass everything to cover a finite pair.
func (j *judge) notePassingAtol(got, want dtype.Number, d Distance, size float64, integers bool) {
	need := d
	if j.Rtol.High != 0 || !integers {
		rough := d.High - float64(j.Rtol.High*min(size, math.MaxFloat64))
		roundingError := float64(d.High * 1e-15)
		need = Distance{High: rough + roundingError}
		if need.High < j.PassingAtol.High {
			return
		}
		if e, ok := excess(got, want, j.Rtol); ok {
			need.High = e.roundedUp()
		} else {
			need.High = math.Nextafter(max(need.High, 0), math.Inf(1))
		}
	}
	if need.exceeds(j.PassingAtol) {
		j.PassingAtol = need
	}
}
