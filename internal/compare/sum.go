package compare

import (
	"math"
	"math/big"
	"math/bits"
)

// A productSum adds up products of float64s. Each is rounded to 53 bits, but never
// overflows or underflows, and the adding is exact. So the order of the terms, and how
// they are shared among workers, cannot change the total.
type productSum struct {
	bins      [binCount]int128 // bin i counts units of 2^(leastExponent + i*binWidth)
	notFinite float64          // the sum of the products that are infinite or NaN
}

const (
	// These are beyond the exponents of the last bit of any product, with room to spare.
	leastExponent    = -2240
	greatestExponent = 2048

	binWidth = 8 // a significand that is shifted by less than this fits an int64
	binCount = (greatestExponent - leastExponent) / binWidth
)

type int128 struct {
	high int64
	low  uint64
}

func (n *int128) add(other int128) {
	low, carry := bits.Add64(n.low, other.low, 0)
	n.low = low
	n.high += other.high + int64(carry)
}

// add adds a * b * 2^exponent.
func (s *productSum) add(a, b float64, exponent int) {
	product := a * b
	if size := math.Abs(product); !(size > nearUnderflow && size < nearOverflow) {
		if !isFinite(a) || !isFinite(b) {
			s.notFinite += product
			return
		}
		if a == 0 || b == 0 {
			return
		}
		aFraction, aExponent := math.Frexp(a)
		bFraction, bExponent := math.Frexp(b)
		product = aFraction * bFraction
		exponent += aExponent + bExponent
	}
	significand, lastBit := splitNormal(product)
	place := uint(exponent + lastBit - leastExponent)
	term := significand << (place % binWidth)
	signExtension := term >> 63
	s.bins[place/binWidth].add(int128{signExtension, uint64(term)})
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// splitNormal writes a normal float as significand * 2^exponent. It is several times
// faster than math.Frexp.
func splitNormal(v float64) (significand int64, exponent int) {
	const fractionBits, exponentMask, bias = 52, 0x7FF, 1023
	const hiddenBit = 1 << fractionBits
	pattern := int64(math.Float64bits(v))
	magnitude := pattern&(hiddenBit-1) + hiddenBit
	sign := pattern>>63 | 1 // -1 or 1, without a branch that random signs would mispredict
	return sign * magnitude, int(pattern>>fractionBits&exponentMask) - bias - fractionBits
}

func (s *productSum) merge(other *productSum) {
	for i, bin := range other.bins {
		s.bins[i].add(bin)
	}
	s.notFinite += other.notFinite
}

// total is the sum as fraction * 4^power, so that its square root is sqrt(fraction) * 2^power.
func (s *productSum) total() (fraction float64, power int) {
	if s.notFinite != 0 {
		return s.notFinite, 0
	}
	units := new(big.Int)
	for i, bin := range s.bins {
		if bin == (int128{}) {
			continue
		}
		term := new(big.Int).Lsh(big.NewInt(bin.high), 64)
		term.Add(term, new(big.Int).SetUint64(bin.low))
		units.Add(units, term.Lsh(term, uint(i*binWidth)))
	}
	power = units.BitLen() / 2
	scaled := new(big.Float).SetMantExp(new(big.Float).SetInt(units), -2*power)
	fraction, _ = scaled.Float64()
	return fraction, power + leastExponent/2
}
