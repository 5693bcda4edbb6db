// Package compare finds where, and by how much, two arrays differ.
package compare

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/tensor"
)

// A Rule says when two cells match. The zero Rule asks for equal values.
type Rule struct {
	Atol, Rtol  Tolerance
	ULP         uint64
	Bitwise     bool
	NaNDiffers  bool
	IgnoreDType bool
}

// A Tolerance is a finite number that is not negative.
type Tolerance struct {
	value float64  // never more than exact
	exact *big.Rat // nil for zero
}

// ParseTolerance reads digits exactly. Anything else is the decimal as typed or
// its float64, whichever is greater, so that 0.1 passes both a difference of a
// tenth and one of float64(0.1).
func ParseTolerance(text string) (Tolerance, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case value < 0:
		return Tolerance{}, errors.New("a tolerance cannot be negative")
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return Tolerance{}, errors.New("it is not a finite number")
	case value == 0:
		return Tolerance{}, nil
	}
	exact := new(big.Rat).SetFloat64(value)
	if typed, ok := new(big.Rat).SetString(text); ok && typed.Cmp(exact) > 0 {
		exact = typed
	} else if ok && typed.Cmp(exact) < 0 && strings.Trim(text, "0123456789") == "" {
		exact, value = typed, math.Nextafter(value, 0)
	}
	return Tolerance{value, exact}, nil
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
func alike(got, want tensor.Leaf) bool {
	a, b := got.Type.Native(), want.Type.Native()
	return got.Name == want.Name && slices.Equal(got.Shape, want.Shape) &&
		(a.Equal(b) || a.IsNumber() && b.IsNumber() || a.IsText() && a.Kind == b.Kind)
}

// slack is well over the relative error of a few float64 operations.
const slack = 1e-14

// within reports whether |got - want| <= atol + rtol * |want|, exactly, for finite
// numbers. Floats decide all but the closest calls.
func (r *Rule) within(got, want tensor.Number, d distance) bool {
	if r.Atol.exact == nil && r.Rtol.exact == nil {
		return false
	}
	if r.Rtol.exact == nil && d.exact && d.Re == r.Atol.value && d.Low <= 0 {
		return true
	}
	const underflow = 1e-320
	bound := r.Atol.value + r.Rtol.value*magnitude(want)
	if gap := math.Abs(d.Re - bound); gap > slack*max(d.Re, bound)+underflow && !math.IsInf(gap, 0) {
		return d.Re < bound
	}
	return r.withinExactly(got, want)
}

// withinExactly squares twice to be rid of the roots in complex magnitudes:
// D <= a + rW if D² - a² - r²W² is negative, or its square is at most 4a²r²W².
func (r *Rule) withinExactly(got, want tensor.Number) bool {
	sum := func(terms ...float64) *big.Rat {
		total := new(big.Rat)
		for _, term := range terms {
			total.Add(total, new(big.Rat).SetFloat64(term))
		}
		return total
	}
	squares := func(terms ...*big.Rat) *big.Rat {
		total := new(big.Rat)
		for _, term := range terms {
			if term != nil {
				total.Add(total, new(big.Rat).Mul(term, term))
			}
		}
		return total
	}
	excess := squares(sum(got.Re, got.Low, -want.Re, -want.Low), sum(got.Im, -want.Im))
	absolute, relative := squares(r.Atol.exact), squares(sum(want.Re, want.Low), sum(want.Im))
	relative.Mul(relative, squares(r.Rtol.exact))
	excess.Sub(excess.Sub(excess, absolute), relative)
	cross := absolute.Mul(absolute, relative.Mul(relative, big.NewRat(4, 1)))
	return excess.Sign() <= 0 || squares(excess).Cmp(cross) <= 0
}

// A distance is |got - want|, as Re + Low. For two integers or two reals it is exact.
type distance struct {
	tensor.Number
	exact bool
}

func distanceBetween(got, want tensor.Number) distance {
	high, low := exactSum(got.Re, -want.Re)
	d := distance{tensor.Number{Re: high, Low: low}, true}
	if rest := got.Low - want.Low; rest != 0 {
		low, lost := exactSum(low, rest)
		d.Re, d.Low = exactSum(high, low)
		d.exact = lost == 0
	}
	switch {
	case got.Im != want.Im:
		return distance{Number: tensor.Number{Re: math.Hypot(d.Re, got.Im-want.Im)}}
	case math.IsInf(high, 0):
		return distance{Number: tensor.Number{Re: math.Inf(1)}}
	}
	sign := math.Copysign(1, d.Re)
	d.Re, d.Low = sign*d.Re, sign*d.Low
	return d
}

// exactSum returns a+b rounded, and what the rounding lost.
func exactSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

func magnitude(n tensor.Number) float64 {
	if n.Im == 0 {
		return math.Abs(n.Re)
	}
	return math.Hypot(n.Re, n.Im)
}

// atolToPass is the least atol that passes a finite pair, rounded up.
func (r *Rule) atolToPass(want tensor.Number, d distance) float64 {
	switch {
	case r.Rtol.exact != nil || !d.exact:
		need := d.Re - float64(r.Rtol.value*min(magnitude(want), math.MaxFloat64))
		return math.Nextafter(max(need, 0)+float64(d.Re*1e-15), math.Inf(1))
	case d.Low > 0:
		return math.Nextafter(d.Re, math.Inf(1))
	}
	return d.Re
}
