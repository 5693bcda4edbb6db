package simd

import (
	"math"
	"slices"
	"testing"
)

// within is the definition of Limits.
func within(got, want float64, l Limits) bool {
	d, magnitude := math.Abs(got-want), math.Abs(want)
	steps := int64(math.MaxInt64)
	if math.Signbit(got) == math.Signbit(want) {
		gotBits, wantBits := math.Float64bits(got), math.Float64bits(want)
		steps = int64(max(gotBits, wantBits) - min(gotBits, wantBits))
	}
	passes := d < l.Atol+float64(l.Rtol*magnitude) || steps <= l.PassingSteps
	return d <= l.Abs && !(d > l.Rel*magnitude) && steps <= l.Steps && passes
}

func TestCountWithinMatchesItsDefinition(t *testing.T) {
	r := needAVX2(t)
	const pairs = 16
	for range 3000 {
		l := Limits{
			Abs:          oneOf(r, 1e-3, math.MaxFloat64),
			Rel:          oneOf(r, 1e-3, math.Inf(1)),
			Atol:         oneOf(r, 0, 1e-3),
			Rtol:         oneOf(r, 0, 1e-3),
			Steps:        oneOf[int64](r, 1<<42, math.MaxInt64),
			PassingSteps: oneOf[int64](r, 0, 1<<42),
		}
		got, want := make([]float64, pairs), make([]float64, pairs)
		firstOutside := pairs
		for i := range got {
			want[i] = awkwardFloat(r)
			nearby := want[i] * (1 + 4e-4*r.NormFloat64())
			got[i] = oneOf(r, want[i], want[i], nearby)
			if r.IntN(16) == 0 {
				got[i] = -want[i]
			}
			if !within(got[i], want[i], l) {
				firstOutside = min(firstOutside, i)
			}
		}
		if n := CountWithin(got, want, &l); n != firstOutside-firstOutside%4 {
			t.Fatalf("counted %d, but pair %d is the first outside %+v\n%v\n%v", n, firstOutside, l, got, want)
		}
	}
}

// failsWithin is the definition of FailureLimits.
func failsWithin(got, want float64, l FailureLimits) bool {
	d, size := math.Abs(got-want), math.Abs(want)
	need, doubt := d-float64(l.Rtol*size), float64(l.Slack*d)+l.Tiny
	m, n := math.Float64bits(math.Abs(got)), math.Float64bits(size)
	if l.Narrow {
		m, n = uint64(math.Float32bits(float32(math.Abs(got)))), uint64(math.Float32bits(float32(size)))
	}
	steps := max(m, n) - min(m, n)
	if math.Signbit(got) != math.Signbit(want) {
		steps = m + n
	}
	return d <= l.Abs && !(d/size > l.Rel) && need-doubt > l.Atol && need+float64(l.Caution*doubt) <= l.PassingAtol &&
		l.PassingSteps < steps && steps <= l.Steps
}

func TestMeasureFailuresMatchesItsDefinition(t *testing.T) {
	r := needAVX2(t)
	const pairs = 12
	for range 20000 {
		l := FailureLimits{
			Abs: math.MaxFloat64, Rel: math.Inf(1), PassingAtol: math.Inf(1), Steps: math.MaxUint64,
			Rtol: oneOf(r, 0, 0.02), Slack: 0.01, Tiny: 0.01, Caution: oneOf(r, 0.0, 1), Narrow: r.IntN(2) == 0,
		}
		oneStep := uint64(1) // of a float32
		if !l.Narrow {
			oneStep <<= 29
		}
		switch r.IntN(7) {
		case 0:
			l.Abs = 3
		case 1:
			l.Rel = 9
		case 2:
			l.Atol = 0.1
		case 3:
			l.PassingAtol = 3
		case 4:
			l.Steps = oneStep * 0x7F00_0000
			if !l.Narrow {
				l.Steps = 0x7FE0 << 48
			}
		case 5:
			l.PassingSteps = oneStep << 21
		}
		got, want := make([]float64, pairs), make([]float64, pairs)
		count := pairs
		for i := range got {
			got[i], want[i] = r.NormFloat64(), r.NormFloat64()
			if r.IntN(20) == 0 {
				got[i], want[i] = oneOf(r, got[i], awkwardFloat(r)), awkwardFloat(r)
			}
			if !failsWithin(got[i], want[i], l) {
				count = min(count, i-i%4)
			}
		}
		measured := slices.Clone(got)
		for i := range count {
			measured[i] = math.Abs(got[i] - want[i])
		}
		if n := MeasureFailures(got, want, &l); n != count || slices.Compare(got, measured) != 0 {
			t.Fatalf("counted %d, not %d, under %+v\n%v\n%v", n, count, l, got, measured)
		}
	}
}
