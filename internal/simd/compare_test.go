package simd

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"testing"
)

// usualError is the definition of Limits, for float64s that are not near overflow.
func usualError(got, want float64, l Limits) (err float64, isUsual bool) {
	d, size := math.Abs(got-want), math.Abs(want)
	if !(d <= l.Abs) || d/size > l.Rel || l.SeesSigns && d == 0 && math.Signbit(got) != math.Signbit(want) {
		return 0, false
	}
	exact := new(big.Float).SetPrec(2200).Sub(big.NewFloat(got), big.NewFloat(want))
	up := d
	if exact.Abs(exact).Cmp(big.NewFloat(d)) > 0 {
		up = math.Nextafter(d, math.Inf(1))
	}
	need, doubt := up-float64(l.Rtol*size), 0.0
	if size > l.ExactUpTo {
		doubt = float64(l.Slack*d) + l.Tiny
	}
	m, n := math.Float64bits(math.Abs(got)), math.Float64bits(size)
	steps := max(m, n) - min(m, n)
	if math.Signbit(got) != math.Signbit(want) {
		steps = m + n
	}
	if l.CountsSteps && steps > l.Steps {
		return 0, false
	}
	if d == 0 || need+doubt <= l.PassesUpTo || l.CountsSteps && steps < l.PassingSteps {
		return Passed, true
	}
	return d, need-doubt > l.FailsOver && need+doubt <= l.PassingAtol
}

func TestScreenMatchesItsDefinition(t *testing.T) {
	r := needAVX2(t)
	const pairs = 12
	inf := math.Inf(1)
	for range 20000 {
		l := Limits{
			Abs: oneOf(r, 1e280, 1e280, 2), Rel: oneOf(r, inf, inf, 9), PassingAtol: oneOf(r, inf, inf, 1),
			Rtol: oneOf(r, 0, 0.02), PassesUpTo: oneOf(r, 0.0, 1), Slack: 0.01, Tiny: 0.01, ExactUpTo: oneOf(r, 0, inf),
			LeastNormal: 0x1p-1022, Steps: oneOf[uint64](r, math.MaxUint64, 0x7FE0<<48), PassingSteps: oneOf[uint64](r, 0, 1<<51),
			CountsSteps: r.IntN(2) == 0, SeesSigns: r.IntN(2) == 0,
		}
		l.FailsOver = l.PassesUpTo
		got, want, expected := make([]float64, pairs), make([]float64, pairs), make([]float64, pairs)
		count := pairs
		for i := range got {
			want[i] = oneOf(r, r.NormFloat64(), r.NormFloat64(), 0)
			got[i] = oneOf(r, want[i], want[i]+1, want[i]-1, -want[i], r.NormFloat64())
			if r.IntN(40) == 0 {
				got[i] = awkwardFloat(r)
			}
			var isUsual bool
			expected[i], isUsual = usualError(got[i], want[i], l)
			if !isUsual {
				count = min(count, i-i%4)
			}
		}
		errs := make([]float64, pairs)
		n := Screen(errs, &Pairs{got, want, want, got, want}, 0, &l)
		if n != count || !slices.Equal(errs[:n], expected[:n]) {
			t.Fatalf("screened %d, not %d, under %+v\n%v\n%v\n%v", n, count, l, got, want, errs)
		}
	}
}

func TestPairsNextToALimitAreScreenedByTheDefinition(t *testing.T) {
	r := needAVX2(t)
	for range 20000 {
		l := Limits{Abs: oneOf(r, 1e280, 0.5), Rel: oneOf(r, 9, 0.25), Rtol: oneOf(r, 0, 0.1, 9), PassesUpTo: oneOf(r, 0, 0.3, 9), Slack: 1e-14, Tiny: 1e-280}
		l.FailsOver = l.PassesUpTo
		want := oneOf(r, r.NormFloat64(), 1e-310, 0)
		d := oneOf(r, min(l.Abs, 1), l.Rel*math.Abs(want), l.PassesUpTo+l.Rtol*math.Abs(want))
		got := want + d*(1+r.NormFloat64()*oneOf(r, 0, 1e-16, 1e-14, 0.1))
		gots, wants := slices.Repeat([]float64{got}, 4), slices.Repeat([]float64{want}, 4)
		expected, isUsual := usualError(got, want, l)
		errs := make([]float64, 4)
		if n := Screen(errs, &Pairs{gots, wants, wants, gots, wants}, 0, &l); isUsual != (n > 0) || isUsual && errs[0] != expected {
			t.Fatalf("%v and %v under %+v: %d were screened, as %v", got, want, l, n, errs)
		}
	}
}

func TestStepsWithinSeesAnyOnePair(t *testing.T) {
	r := needAVX2(t)
	for range 3000 {
		size := oneOf(r, 2, 4, 8)
		count, sign := 32/size+r.IntN(40), uint64(1)<<(8*size-1)
		a, b := 1+r.Uint64N(sign-1), r.Uint64N(sign)
		steps := max(a, b) - min(a, b)
		aSign, bSign := oneOf(r, 0, sign), oneOf(r, 0, sign)
		if aSign != bSign {
			steps = a + b
		}
		got, want, at := make([]byte, count*size), make([]byte, count*size), size*r.IntN(count)
		copy(got[at:], binary.LittleEndian.AppendUint64(nil, a|aSign)[:size])
		copy(want[at:], binary.LittleEndian.AppendUint64(nil, b|bSign)[:size])
		if !StepsWithin(got, want, size, steps) || steps > 0 && StepsWithin(got, want, size, steps-1) {
			t.Fatalf("%x and %x are %d steps apart", got, want, steps)
		}
	}
}

func TestScreenShortsSeesAnyOnePair(t *testing.T) {
	r := needAVX2(t)
	for range 20000 {
		size, signed, count := 1+r.IntN(2), r.IntN(2) == 0, 16+r.IntN(40)
		span, least := 1<<(8*size), 0
		if signed {
			least = -span / 2
		}
		g, w, at := least+r.IntN(span), least+r.IntN(span), r.IntN(count)
		got, want := make([]byte, count*size), make([]byte, count*size)
		copy(got[at*size:], []byte{byte(g), byte(g >> 8)}[:size])
		copy(want[at*size:], []byte{byte(w), byte(w >> 8)}[:size])
		d, magnitude := max(g-w, w-g), max(w, -w)
		abs, base, times, fraction, passes := max(d-r.IntN(2), 0), r.IntN(2)*r.IntN(span), r.IntN(3), r.IntN(1<<16), max(d-r.IntN(2), 0)
		const limit = 20000
		l := ShortLimits{uint16(abs), uint16(base), limit, uint16(times), uint16(fraction), uint16(passes)}
		isUsual := d <= abs && d <= base+times*min(magnitude, limit)+fraction*magnitude>>16
		errs, expected := slices.Repeat([]uint16{9}, count), make([]uint16, count)
		if d > passes {
			expected[at] = uint16(d)
		}
		if ScreenShorts(errs, got, want, size, signed, &l) != isUsual || !slices.Equal(errs, expected) {
			t.Fatalf("%d against %d under %+v gave %v", g, w, l, errs)
		}
	}
}
