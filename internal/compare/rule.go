// Package compare finds where, and by how much, two arrays differ.
package compare

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A Rule says when two cells match. The zero Rule asks for equal values.
type Rule struct {
	Atol, Rtol  Distance
	ULP         uint64
	Bitwise     bool
	NaNDiffers  bool
	IgnoreDType bool
}

// ParseTolerance reads digits exactly. Anything else is the decimal as typed or
// its float64, whichever is greater, so that 0.1 passes both a difference of a
// tenth and one of float64(0.1).
func ParseTolerance(text string) (Distance, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case value < 0 || math.Signbit(value) && strings.ContainsAny(text, "123456789"):
		return Distance{}, errors.New("a tolerance cannot be negative")
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return Distance{}, errors.New("it is not a finite number")
	case value == 0:
		return Distance{}, nil
	}
	rest, ok := new(big.Rat).SetString(text)
	if !ok {
		return Distance{High: value}, nil
	}
	low, exact := rest.Sub(rest, exactly(value)).Float64()
	switch {
	case low <= 0 && strings.Trim(text, "0123456789") != "":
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

// A Reason is why two arrays differ. It is empty if they do not.
type Reason string

const (
	Values  Reason = "values"
	Shape   Reason = "shape"
	DType   Reason = "dtype"
	Missing Reason = "missing"
)

// Obstacle is the reason, if any, why two arrays cannot be compared cell by cell.
func (r Rule) Obstacle(got, want tensor.Meta) Reason {
	switch {
	case !slices.Equal(got.Shape, want.Shape):
		return Shape
	case got.DType.Native().Equal(want.DType.Native()):
		return ""
	case r.IgnoreDType && slices.EqualFunc(got.DType.Leaves(), want.DType.Leaves(), alike):
		return ""
	}
	return DType
}

// alike reports whether two leaves hold the same kind of thing, whatever their widths.
func alike(got, want dtype.Leaf) bool {
	a, b := got.Type.Native(), want.Type.Native()
	return got.Name == want.Name && slices.Equal(got.Shape, want.Shape) &&
		(a.Equal(b) || a.IsNumber() && b.IsNumber() || a.IsText() && a.Kind == b.Kind)
}

// slack is well over the relative error of a few float64 operations.
const slack = 1e-14

// within reports whether |got - want| <= atol + rtol * |want|, exactly, for finite
// numbers that are about d apart. Rounded floats decide all but the closest calls.
func (j *judge) within(got, want dtype.Number, d float64) bool {
	if j.Atol.High == 0 && j.Rtol.High == 0 {
		return false
	}
	const underflow = 1e-320
	bound := j.Atol.High + j.Rtol.High*magnitude(want)
	if gap := math.Abs(d - bound); gap > slack*(d+bound)+underflow && !math.IsInf(gap, 0) {
		return d < bound
	}
	if e, ok := excess(got, want, j.Rtol); ok && j.Atol.High < 1e300 {
		e.add(-j.Atol.High, -j.Atol.Low)
		return !e.positive()
	}
	if pair := [2]dtype.Number{got, want}; pair != j.lastClose { // a wrong constant comes again and again
		j.lastClose, j.lastWithin = pair, withinByFractions(got, want, j.Atol, j.Rtol)
	}
	return j.lastWithin
}

// notePassingAtol raises the atol that would pass everything to cover a finite pair.
func (j *judge) notePassingAtol(got, want dtype.Number, d Distance, integers bool) {
	need := d
	if j.Rtol.High != 0 || !integers {
		rough := d.High - float64(j.Rtol.High*min(magnitude(want), math.MaxFloat64))
		if need = (Distance{High: rough + float64(d.High*1e-15)}); need.High < j.PassingAtol.High {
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
