package dtype

import (
	"math"
	"testing"
)

// ieeeValue is the slow reference: the value of a sign bit, an exponent and a fraction.
func ieeeValue(bits, exponentBits, fractionBits int) float64 {
	fraction := bits % (1 << fractionBits)
	exponent := (bits >> fractionBits) % (1 << exponentBits)
	bias := 1<<(exponentBits-1) - 1
	sign := 1.0
	if bits>>(exponentBits+fractionBits) == 1 {
		sign = -1
	}
	switch {
	case exponent == 0:
		return sign * math.Ldexp(float64(fraction), 1-bias-fractionBits)
	case exponent < 1<<exponentBits-1:
		return sign * math.Ldexp(float64(1<<fractionBits+fraction), exponent-bias-fractionBits)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// A smallFloat is a dtype with few enough values to test them all.
type smallFloat struct {
	dtype                      Type
	exponentBits, fractionBits int
}

func (s smallFloat) value(bits int) float64 { return ieeeValue(bits, s.exponentBits, s.fractionBits) }

func sixteenBitFloats() []smallFloat {
	return []smallFloat{{plain(Float, 2), 5, 10}, {plain(Void, 2).Viewed(BFloat16), 8, 7}}
}

func sameFloat(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || (math.IsNaN(a) && math.IsNaN(b))
}

func TestRoundAndOrdinalAroundEverySixteenBitValue(t *testing.T) {
	for _, s := range sixteenBitFloats() {
		format := s.dtype.FloatFormat()
		if format.Digits != s.fractionBits+1 {
			t.Errorf("%s has %d digits", format.Name, format.Digits)
		}
		check := func(v float64, wantBits int) {
			want := s.value(wantBits)
			for _, sign := range []float64{1, -1} {
				rounded := format.Round(sign * v)
				n, finite := format.Ordinal(sign * v)
				if !sameFloat(rounded, sign*want) || n != int(sign)*wantBits || finite == math.IsInf(want, 0) {
					t.Fatalf("%s: %v gives %v, ordinal %d, finite %t; want the bits %#x", format.Name, sign*v, rounded, n, finite, wantBits)
				}
			}
		}
		for bits := 0; !math.IsInf(s.value(bits), 0); bits++ {
			v := s.value(bits)
			step := s.value(bits+1) - v
			if math.IsInf(step, 0) {
				step = v - s.value(bits-1)
			}
			tie := v + step/2
			even := bits + bits%2
			check(v, bits)
			check(tie, even)
			check(float64(math.Nextafter32(float32(tie), 0)), bits)
			check(float64(math.Nextafter32(float32(tie), math.MaxFloat32)), bits+1)

			below, above := bits, bits+1
			if format == BFloat16 { // it goes through float32, which lands on the tie
				below, above = even, even
			}
			check(math.Nextafter(tie, 0), below)
			check(math.Nextafter(tie, math.MaxFloat64), above)
		}
	}
}

func TestEveryFormatKeepsNaNAndKnowsItsGreatestValue(t *testing.T) {
	nanWithEveryBitSet := math.Float64frombits(math.MaxUint64)
	for format, greatest := range map[*FloatFormat]float64{
		Float16: 65504, BFloat16: 0x1.FEp127, Float32: math.MaxFloat32, Float64: math.MaxFloat64,
	} {
		last, lastIsFinite := format.Ordinal(greatest)
		next, nextIsFinite := format.Ordinal(math.Inf(1))
		if !lastIsFinite || nextIsFinite || next != last+1 {
			t.Errorf("%s: %v is %d (%t), and inf is %d (%t)", format.Name, greatest, last, lastIsFinite, next, nextIsFinite)
		}
		if got := format.Round(nanWithEveryBitSet); !math.IsNaN(got) {
			t.Errorf("%s: NaN became %v", format.Name, got)
		}
	}
}
