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
	if d.High == other.High {
		return d.Low > other.Low
	}
	return d.High > other.High || math.IsNaN(d.High) && !math.IsNaN(other.High)
}

// IsWhole reports whether the distance is a whole number, small enough to be the
// difference of two integers.
func (d Distance) IsWhole() bool {
	const beyondIntegers = 1 << 66
	return d.High == math.Floor(d.High) && d.High < beyondIntegers
}

// String spells the distance. ParseTolerance never reads the text back as less, and
// reads a whole distance back exactly.
func (d Distance) String() string {
	const spelledInFullBelow = 1e15
	if !d.IsWhole() || d.High < spelledInFullBelow {
		return dtype.SpellFloat(d.High)
	}
	return exactly(d.High, d.Low).FloatString(0)
}

// distanceBetween is |got - want| for finite numbers: exact for two integers, and
// otherwise rounded.
func distanceBetween(got, want dtype.Number, integers bool) Distance {
	if !integers {
		difference := dtype.Number{Re: got.Re - want.Re + (got.Low - want.Low), Im: got.Im - want.Im}
		return Distance{High: magnitude(difference)}
	}
	high, low := twoSum(got.Re, -want.Re)
	high, low = twoSum(high, low+(got.Low-want.Low))
	return Distance{math.Abs(high), math.Copysign(1, high) * low}
}

func magnitude(n dtype.Number) float64 {
	if n.Im == 0 || math.IsInf(n.Re, 0) {
		return math.Abs(n.Re)
	}
	return hypot(n.Re, n.Im)
}

// hypot is math.Hypot in a form that can be inlined. It gives NaN if both parts are zero
// or both are infinite.
func hypot(re, im float64) float64 {
	a, b := magnitudeBits(re), magnitudeBits(im)
	greater := math.Float64frombits(max(a, b))
	ratio := math.Float64frombits(min(a, b)) / greater
	return greater * math.Sqrt(1+float64(ratio*ratio))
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
			v, term = twoSum(v, term)
			if term != 0 {
				e.terms[kept] = term
				kept++
			}
		}
		e.count = kept
		if v != 0 {
			e.terms[kept] = v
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
	sum = math.Nextafter(sum, math.Inf(-1)) // the rounded sum may be a step too high
	for {
		rest := *e
		rest.add(-sum)
		if !rest.positive() {
			return sum
		}
		sum = math.Nextafter(sum, math.Inf(1))
	}
}

// Beyond these sizes, sums and products of floats may not be exact.
const (
	nearUnderflow = 1e-280
	nearOverflow  = 1e300
)

// excess is |got - want| - rtol * |want|, exactly. It fails where that needs a square
// root, or comes near the ends of float64's range.
func excess(got, want dtype.Number, rtol Distance) (e expansion, ok bool) {
	size := want
	onlyImaginaryDiffers := got.Im != want.Im && got.Re == want.Re && got.Low == want.Low
	if onlyImaginaryDiffers {
		got, want = dtype.Number{Re: got.Im}, dtype.Number{Re: want.Im}
	}
	needsRoot := got.Im != want.Im || size.Im != 0 && rtol.High != 0
	if needsRoot || math.Abs(got.Re)+math.Abs(want.Re) > nearOverflow {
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
			if math.Abs(product) < nearUnderflow || math.Abs(product) > nearOverflow {
				return e, false
			}
			lost := math.FMA(factor, part, -product)
			e.add(product, lost)
		}
	}
	return e, true
}

// withinBySquares decides the rule under a single tolerance, by comparing the squares of
// its two sides exactly. It fails where a number to be squared is not exactly a float,
// or comes near the ends of float64's range.
func withinBySquares(got, want dtype.Number, atol, rtol Distance) (pass, ok bool) {
	bothTolerances := atol.High != 0 && rtol.High != 0
	if bothTolerances || atol.Low != 0 || rtol.Low != 0 || got.Low != 0 || want.Low != 0 {
		return false, false
	}
	isModerate := func(v float64) bool { return v == 0 || math.Abs(v) > 1e-60 && math.Abs(v) < 1e60 }
	var e expansion
	addSquare := func(sign, v float64) {
		square := float64(v * v)
		e.add(sign*square, sign*math.FMA(v, v, -square))
	}
	if !isModerate(atol.High) || !isModerate(rtol.High) {
		return false, false
	}
	addSquare(-1, atol.High)
	for _, part := range [...][2]float64{{got.Re, want.Re}, {got.Im, want.Im}} {
		g, w := part[0], part[1]
		difference, lost := twoSum(g, -w)
		bound := float64(rtol.High * w)
		if !isModerate(g) || !isModerate(w) || lost != 0 || math.FMA(rtol.High, w, -bound) != 0 {
			return false, false
		}
		addSquare(1, difference)
		addSquare(-1, bound)
	}
	return !e.positive(), true
}

// exactly adds floats with no rounding.
func exactly(terms ...float64) *big.Rat {
	sum := new(big.Rat)
	for _, term := range terms {
		if term != 0 {
			sum.Add(sum, new(big.Rat).SetFloat64(term))
		}
	}
	return sum
}

// withinByFractions decides D <= a + rW for any finite numbers, slowly. D is |got - want|,
// W is |want|, and a and r are the tolerances. D and W are square roots, so both sides
// are squared, which gives D² - a² - r²W² <= 2arW. A positive left side is squared again.
func withinByFractions(got, want dtype.Number, atol, rtol Distance) bool {
	squares := func(terms ...*big.Rat) *big.Rat {
		sum := new(big.Rat)
		for _, term := range terms {
			sum.Add(sum, new(big.Rat).Mul(term, term))
		}
		return sum
	}
	distance2 := squares(exactly(got.Re, got.Low, -want.Re, -want.Low), exactly(got.Im, -want.Im))
	want2 := squares(exactly(want.Re, want.Low), exactly(want.Im))
	absolute2 := squares(exactly(atol.High, atol.Low))
	relative2 := squares(exactly(rtol.High, rtol.Low))
	relative2.Mul(relative2, want2)

	left := new(big.Rat).Sub(distance2, absolute2)
	left.Sub(left, relative2)
	if left.Sign() <= 0 {
		return true
	}
	right2 := new(big.Rat).Mul(absolute2, relative2)
	right2.Mul(right2, big.NewRat(4, 1))
	return squares(left).Cmp(right2) <= 0
}
