package compare

import (
	"math"

	"example.com/tpad.git/internal/simd"
)

// A quietZone holds the pairs of reals that surely pass and surely set no record, so
// that nothing need be done about them. Its limits all err on the safe side. Steps are
// counted between float64s, which for their size are never fewer than in a narrower format.
type quietZone struct{ simd.Limits }

func (j *judge) quietZone(f *field) *quietZone {
	q := &j.quiet
	q.Limits = simd.Limits{
		Abs: j.MaxAbs.High, Rel: j.MaxRel * (1 - slack),
		Atol: j.Atol.High * (1 - slack), Rtol: j.Rtol.High * (1 - slack),
		Steps: math.MaxInt64,
	}
	if !(q.Abs < math.MaxFloat64) {
		q.Abs = math.MaxFloat64
	}
	if f.integers && q.Rtol == 0 && q.Atol < 1<<40 {
		q.Atol = math.Floor(j.Atol.High) + 0.5
	}
	if f.steps != nil {
		shift := 53 - f.steps.Digits
		widen := func(steps uint64) int64 { return int64(min(steps, math.MaxInt64>>shift-1) << shift) }
		q.Steps = widen(j.MaxULP) | 7<<shift>>4 // under half a step more rounds to the same
		if f.got.Type.FloatFormat() == f.want.Type.FloatFormat() {
			q.PassingSteps = widen(j.ULP)
		}
	}
	return q
}

// skip returns the first position from i on that is not in the zone.
func (q *quietZone) skip(got, want []float64, i int) int {
	for run := 1; i < len(got) && q.holds(got[i], want[i]); run++ {
		if i++; run%4 == 0 { // likely to go on
			i += simd.CountWithin(got[i:], want[i:], &q.Limits)
		}
	}
	return i
}

func (q *quietZone) holds(got, want float64) bool {
	d, size := math.Abs(got-want), math.Abs(want)
	g, w := int64(math.Float64bits(got)), int64(math.Float64bits(want))
	steps := max(g-w, w-g)
	if g^w < 0 {
		steps = math.MaxInt64
	}
	return d <= q.Abs && !(d > q.Rel*size) && steps <= q.Steps && (d < q.Atol+q.Rtol*size || steps <= q.PassingSteps)
}
