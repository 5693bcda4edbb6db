package compare

import (
	"math"
	"math/big"

	"example.com/tpad.git/internal/dtype"
)

// A Distance is a size that is not negative, High + Low, where Low is what
// rounding to High left over. That holds any difference of two integers exactly.
type Distance struct{ High, Low float64 }

// exceeds orders distances by size, with NaN above all.
func (d Distance) exceeds(other Distance) bool {
	return d.High > other.High || d.High == other.High && d.Low > other.Low || math.IsNaN(d.High) && !math.IsNaN(other.High)
}

// String spells the distance so that ParseTolerance reads back no less, and a whole one exactly.
func (d Distance) String() string {
	if !(d.High >= 1e15 && d.High < 1<<66) || d.High != math.Floor(d.High) {
		return dtype.SpellFloat(d.High)
	}
	return exactly(d.High, d.Low).FloatString(0)
}

// distanceBetween is |got - want| for finite numbers: exact for two integers, and
// otherwise rounded.
func distanceBetween(got, want dtype.Number, integers bool) Distance {
	if !integers {
		return Distance{High: magnitude(dtype.Number{Re: got.Re - want.Re + (got.Low - want.Low), Im: got.Im - want.Im})}
	}
	high, low := twoSum(got.Re, -want.Re)
	high, low = twoSum(high, low+(got.Low-want.Low))
	return Distance{math.Abs(high), math.Copysign(1, high) * low}
}

func magnitude(n dtype.Number) float64 {
	if n.Im == 0 {
		return math.Abs(n.Re)
	}
	return math.Hypot(n.Re, n.Im)
}

// twoSum returns a+b rounded, and what the rounding lost.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// An expansion is an exact sum, kept as floats that do not overlap, smallest first.
type expansion struct {
	terms [16]float64
	count int
}

func (e *expansion) add(values ...float64) {
	for _, v := range values {
		if v == 0 {
			continue
		}
		kept := 0
		for _, term := range e.terms[:e.count] {
			if v, term = twoSum(v, term); term != 0 {
				e.terms[kept], kept = term, kept+1
			}
		}
		if e.terms[kept], e.count = v, kept; v != 0 {
			e.count++
		}
	}
}

func (e *expansion) positive() bool { return e.count > 0 && e.terms[e.count-1] > 0 }

// roundedUp is the least float that is no less than the sum.
func (e *expansion) roundedUp() float64 {
	sum := 0.0
	for _, term := range e.terms[:e.count] {
		sum += term
	}
	for sum = math.Nextafter(sum, math.Inf(-1)); ; sum = math.Nextafter(sum, math.Inf(1)) {
		rest := *e
		if rest.add(-sum); !rest.positive() {
			return sum
		}
	}
}

// excess is |got - want| - rtol * |want|, exactly. It fails where that needs a square
// root, or comes near the ends of float64's range.
func excess(got, want dtype.Number, rtol Distance) (e expansion, ok bool) {
	size := want
	if got.Im != want.Im && got.Re == want.Re && got.Low == want.Low {
		got, want = dtype.Number{Re: got.Im}, dtype.Number{Re: want.Im}
	}
	if got.Im != want.Im || size.Im != 0 && rtol.High != 0 || math.Abs(got.Re)+math.Abs(want.Re) > 1e300 {
		return e, false
	}
	if got.Re < want.Re || got.Re == want.Re && got.Low < want.Low {
		got, want = want, got
	}
	e.add(got.Re, got.Low, -want.Re, -want.Low)
	for _, factor := range [...]float64{rtol.High, rtol.Low} {
		for _, part := range [...]float64{size.Re, size.Low} {
			if factor == 0 || part == 0 {
				continue
			}
			part *= -math.Copysign(1, size.Re)
			product := float64(factor * part)
			if math.Abs(product) < 1e-280 || math.Abs(product) > 1e300 {
				return e, false
			}
			e.add(product, math.FMA(factor, part, -product))
		}
	}
	return e, true
}

func exactly(terms ...float64) *big.Rat {
	sum := new(big.Rat)
	for _, term := range terms {
		if term != 0 {
			sum.Add(sum, new(big.Rat).SetFloat64(term))
		}
	}
	return sum
}

// withinByFractions is the slow way, for all numbers. It squares twice to be rid of the
// roots in magnitudes: D <= a + rW if D² - a² - r²W² is negative, or its square is at most 4a²r²W².
func withinByFractions(got, want dtype.Number, atol, rtol Distance) bool {
	squares := func(terms ...*big.Rat) *big.Rat {
		sum := new(big.Rat)
		for _, term := range terms {
			sum.Add(sum, new(big.Rat).Mul(term, term))
		}
		return sum
	}
	over := squares(exactly(got.Re, got.Low, -want.Re, -want.Low), exactly(got.Im, -want.Im))
	absolute, relative := squares(exactly(atol.High, atol.Low)), squares(exactly(want.Re, want.Low), exactly(want.Im))
	relative.Mul(relative, squares(exactly(rtol.High, rtol.Low)))
	over.Sub(over.Sub(over, absolute), relative)
	cross := absolute.Mul(absolute, relative.Mul(relative, big.NewRat(4, 1)))
	return over.Sign() <= 0 || squares(over).Cmp(cross) <= 0
}
