package compare

import (
	"bytes"
	"math"
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// A field is a plain value of the items on both sides; a plain dtype has one.
type field struct {
	got, want tensor.Leaf
	// steps is the format in which ulps are counted, the coarser of the two, or
	// nil unless both sides are floats.
	steps *tensor.DType
}

func pairFields(got, want tensor.DType) []field {
	var fields []field
	others := want.Leaves()
	for i, leaf := range got.Leaves() {
		f := field{got: leaf, want: others[i]}
		if a, b := f.got.Type, f.want.Type; a.IsFloating() && b.IsFloating() {
			if f.steps = &a; b.Precision() < a.Precision() {
				f.steps = &b
			}
		}
		if f.got.Shape.Cells() > 0 && f.got.Item+f.want.Item > 0 {
			fields = append(fields, f)
		}
	}
	return fields
}

// A judge holds values to the rule, and keeps the greatest errors that it has seen.
type judge struct {
	Rule
	Errors
}

// values judges a run of one field's packed native values, and calls fail with
// the position and absolute error of each mismatch.
func (j *judge) values(f *field, got, want []byte, count int, fail func(i int, err float64)) {
	a, b := f.got.Type, f.want.Type
	if a.IsNumber() && a.Kind != tensor.Complex && b.Kind != tensor.Complex && !j.Bitwise && j.reals(f, got, want, count, fail) {
		return
	}
	sameType := a.Native().Equal(b.Native())
	for i := range count {
		g, w := got[i*a.Size:][:a.Size], want[i*b.Size:][:b.Size]
		sameBits := sameType && bytes.Equal(g, w)
		if sameBits && !j.NaNDiffers {
			continue
		}
		pass, err := false, math.NaN()
		switch {
		case a.IsNumber():
			pass, err = j.numbers(f, a.Number(g), b.Number(w))
		case a.IsTime():
			pass, err = j.times(tensor.Cast[int64](g)[0], tensor.Cast[int64](w)[0])
		default:
			pass = sameBits || a.IsText() && bytes.Equal(bytes.TrimRight(g, "\x00"), bytes.TrimRight(w, "\x00"))
			if !pass {
				j.unmeasurable(err)
			}
		}
		if j.Bitwise {
			pass, j.PassingAtol = false, math.Inf(1)
		}
		if !pass {
			fail(i, err)
		}
	}
}

// reals is the fast path, for values that float64 holds exactly. It returns false,
// having done nothing, if it does not.
func (j *judge) reals(f *field, got, want []byte, count int, fail func(i int, err float64)) bool {
	both, memory := tensor.BorrowOf[float64](2 * count)
	defer tensor.Return(memory)
	g, w := both[:count], both[count:]
	if !widenExactly(g, got, f.got.Type) || !widenExactly(w, want, f.want.Type) {
		return false
	}
	quiet := j.quietZone(f)
	for i := quiet.skip(g, w, 0); i < count; i = quiet.skip(g, w, i+1) {
		seen := j.Errors
		if pass, err := j.numbers(f, tensor.Number{Re: g[i]}, tensor.Number{Re: w[i]}); !pass {
			fail(i, err)
		}
		if j.MaxAbs.Re > seen.MaxAbs.Re || j.MaxRel > seen.MaxRel || j.MaxULP > seen.MaxULP {
			quiet = j.quietZone(f)
		}
	}
	return true
}

func widenExactly(dst []float64, src []byte, d tensor.DType) bool {
	tensor.Widen(dst, src, d)
	return d.Size < 8 || d.IsFloating() || !slices.ContainsFunc(dst, func(v float64) bool { return math.Abs(v) >= 1<<52 })
}

// numbers is the definition of a match for numbers.
func (j *judge) numbers(f *field, got, want tensor.Number) (pass bool, err float64) {
	switch {
	case got == want:
		return true, 0
	case got.IsNaN() && want.IsNaN() && !j.NaNDiffers:
		return true, 0
	case got.IsNaN() || want.IsNaN():
		return false, j.unmeasurable(math.NaN())
	case got.IsInf() || want.IsInf():
		return false, j.unmeasurable(math.Inf(1))
	}
	d := distanceBetween(got, want)
	if f.got.Type.IsFloating() || f.want.Type.IsFloating() {
		j.noteAbs(tensor.Number{Re: d.Re})
	} else {
		j.noteAbs(d.Number)
	}
	if rel := d.Re / magnitude(want); rel > j.MaxRel {
		j.MaxRel = rel
	}
	if f.steps != nil {
		steps := stepsBetween(f.steps, got.Re, want.Re)
		if got.Im != want.Im {
			steps = max(steps, stepsBetween(f.steps, got.Im, want.Im))
		}
		if steps != beyondRange {
			j.MaxULP = max(j.MaxULP, steps)
			pass = j.ULP > 0 && steps <= j.ULP
		}
	}
	if pass || j.within(got, want, d) {
		return true, d.Re
	}
	j.PassingAtol = max(j.PassingAtol, j.atolToPass(want, d))
	return false, d.Re
}

// beyondRange stands for the steps to a value that the format cannot reach.
const beyondRange = math.MaxUint64

func stepsBetween(format *tensor.DType, a, b float64) uint64 {
	m, n := format.Ordinal(a), format.Ordinal(b)
	if limit := format.Ordinal(math.Inf(1)); max(m, n) == limit || min(m, n) == -limit {
		return beyondRange
	}
	return uint64(max(m, n)) - uint64(min(m, n))
}

// times are not numbers, so no tolerance applies. Their error is in ticks.
func (j *judge) times(got, want int64) (pass bool, err float64) {
	switch {
	case got == want && (got != tensor.NaT || !j.NaNDiffers):
		return true, 0
	case got == tensor.NaT || want == tensor.NaT:
		return false, j.unmeasurable(math.NaN())
	}
	d := distanceBetween(tensor.IntNumber(got), tensor.IntNumber(want))
	j.noteAbs(d.Number)
	j.PassingAtol = math.Inf(1)
	return false, d.Re
}

// A quietZone holds the pairs of reals that surely pass and surely set no record,
// so that nothing need be done about them. Its bounds all err on the safe side.
type quietZone struct {
	abs, rel   float64
	atol, rtol float64
	// Counted between float64s, which is never fewer, for their size, than in a narrower format.
	steps, passingSteps uint64
}

func (j *judge) quietZone(f *field) quietZone {
	q := quietZone{
		abs: j.MaxAbs.Re, rel: j.MaxRel * (1 - slack),
		atol: j.Atol.value * (1 - slack), rtol: j.Rtol.value * (1 - slack),
		steps: math.MaxUint64,
	}
	if !(q.abs < math.MaxFloat64) {
		q.abs = math.MaxFloat64
	}
	if f.got.Type.IsInteger() && f.want.Type.IsInteger() && q.rtol == 0 && q.atol < 1<<40 {
		q.atol = math.Floor(j.Atol.value) + 0.5
	}
	if f.steps != nil {
		shift := 53 - f.steps.Precision()
		widen := func(steps uint64) uint64 { return min(steps, math.MaxUint64>>shift) << shift }
		q.steps = widen(j.MaxULP) | 7<<shift>>4 // under half a step more rounds to the same
		if f.got.Type.Precision() == f.want.Type.Precision() {
			q.passingSteps = widen(j.ULP)
		}
	}
	return q
}

// skip returns the first position from i on that is not in the zone.
func (q quietZone) skip(got, want []float64, i int) int {
	want = want[:len(got)]
	for ; i < len(got); i++ {
		g, w := got[i], want[i]
		d, size := math.Abs(g-w), math.Abs(w)
		m, n := ordinal(g), ordinal(w)
		steps := uint64(max(m, n) - min(m, n))
		if !(d <= q.abs) || d > q.rel*size || steps > q.steps || !(d < q.atol+q.rtol*size) && steps > q.passingSteps {
			break
		}
	}
	return i
}

func ordinal(v float64) int64 {
	bits := int64(math.Float64bits(v))
	sign := bits >> 63
	return (bits&math.MaxInt64 ^ sign) - sign
}
