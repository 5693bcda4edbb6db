package compare

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work/buffer"
)

// nudged is v, or the float64 on either side of it.
func nudged(r *rand.Rand, v float64) float64 {
	return math.Nextafter(v, v+float64(r.IntN(3)-1))
}

func TestComplexBoundaryAgainstFractions(t *testing.T) {
	for seed, r := range tensortest.Seeds(2000) {
		im, re := math.Sincos(7 * r.Float64())
		want := dtype.Number{Re: re, Im: im}
		got := []dtype.Number{{}, {Re: nudged(r, 2*re), Im: nudged(r, 2*im)}, {Re: re - im, Im: re + im}}[r.IntN(3)]
		j := judge{Rule: Rule{Rtol: Distance{High: nudged(r, 1)}}}
		if r.IntN(3) == 0 {
			j.Atol, j.Rtol = j.Rtol, j.Atol
		}
		if j.within(got, want, distanceBetween(got, want, false).High, magnitude(want)) != withinByFractions(got, want, j.Atol, j.Rtol) {
			t.Fatalf("seed %d: wrong verdict on %v against %v under %+v", seed, got, want, j.Rule)
		}
	}
}

func TestStepsAgainstOrdinals(t *testing.T) {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 0.1, 5e-324, -1e-45, math.MaxFloat32, 1e39, -math.MaxFloat64, math.Inf(1)}
	for _, format := range []*dtype.FloatFormat{dtype.Float32, dtype.Float64} {
		for _, a := range values {
			for _, b := range values {
				if got, want := stepsBetween(format, a, b), stepsBetweenOrdinals(format, a, b); got != want {
					t.Errorf("%s: %d steps from %v to %v, want %d", format.Name, got, a, b, want)
				}
			}
		}
	}
}

func TestValuesAgainstJudgingEachPair(t *testing.T) {
	types := []dtype.Type{{Kind: dtype.Float, Size: 8}, {Kind: dtype.Float, Size: 4}, {Kind: dtype.Int, Size: 2}, {Kind: dtype.Complex, Size: 16}}
	for seed, r := range tensortest.Seeds(400) {
		const count = 100
		d := types[r.IntN(len(types))]
		items := func() []byte {
			parts := make([]float64, count*d.Size/d.Part().Size)
			for i := range parts {
				parts[i] = nudged(r, float64(r.IntN(8)-2))
			}
			packed := make([]byte, count*d.Size)
			dtype.Narrow(packed, parts, d)
			return packed
		}
		rule := Rule{Atol: Distance{High: float64(r.IntN(3))}, Rtol: Distance{High: float64(r.IntN(3)) / 2}, ULP: uint64(r.IntN(3))}
		checkAgainstEachPair(t, seed, rule, d, items(), items())
	}
}

func checkAgainstEachPair(t *testing.T, seed any, rule Rule, d dtype.Type, got, want []byte) {
	t.Helper()
	checkTypesAgainstEachPair(t, seed, rule, d, d, got, want)
}

func checkTypesAgainstEachPair(t *testing.T, seed any, rule Rule, a, b dtype.Type, got, want []byte) {
	t.Helper()
	fast, plain, count := newWorker(rule, a, b), judge{Rule: rule}, len(got)/a.Size
	errorAt := fast.errs.at
	if fast.hasShorts {
		shorts := make([]uint16, count)
		fast.judgeShorts(shorts, got, want)
		errorAt = func(i int) Distance { return Distance{High: cmp.Or(float64(shorts[i]), passed.High)} }
	} else {
		fast.judgeCells(got, want, count)
	}
	for i := range count {
		err := plain.value(&fast.fields[0], itemRange(got, a.Size, i, 1), itemRange(want, b.Size, i, 1))
		if fastErr := errorAt(i); differ(fastErr, err) {
			t.Fatalf("seed %d: value %d has the error %v, want %v", seed, i, fastErr, err)
		}
	}
	x, y := fast.judge.Errors, plain.Errors
	if differ(x.MaxAbs, y.MaxAbs) || differ(x.PassingAtol, y.PassingAtol) || x.MaxRel != y.MaxRel || x.MaxULP != y.MaxULP {
		t.Fatalf("seed %d: found %#v, want %#v", seed, x, y)
	}
}

// differ takes NaN to equal itself.
func differ(a, b Distance) bool { return a.exceeds(b) || b.exceeds(a) }

// The runs are long enough for the greatest errors to settle, so that most pairs are screened.
func TestScreensAgainstJudgingEachPair(t *testing.T) {
	types := []dtype.Type{
		{Kind: dtype.Uint, Size: 1}, {Kind: dtype.Int, Size: 1}, {Kind: dtype.Uint, Size: 2}, {Kind: dtype.Int, Size: 2},
		{Kind: dtype.Int, Size: 8}, {Kind: dtype.Float, Size: 2}, {Kind: dtype.Float, Size: 4}, {Kind: dtype.Float, Size: 8},
		dtype.Type{Kind: dtype.Void, Size: 2}.Viewed(dtype.BFloat16), {Kind: dtype.Complex, Size: 8}, {Kind: dtype.Complex, Size: 16},
	}
	extremes := []float64{0, math.Copysign(0, -1), 1e-20, -1e-20, 5e-324, 1.7e308, math.Inf(1), math.NaN()}
	for seed, r := range tensortest.Seeds(1200) {
		a := types[r.IntN(len(types))]
		b, count := a, 2*valuesAtOnce+r.IntN(200)
		rule := Rule{SignedZero: r.IntN(4) == 0, NaNDiffers: r.IntN(4) == 0, ULP: oneOf[uint64](r, 0, 0, 0, 1, 9)}
		rule.Atol = oneOf(r, Distance{}, Distance{}, Distance{High: 1}, Distance{1, 1e-17}, Distance{1, -1e-17})
		rule.Rtol.High = oneOf(r, 0, 0, 0, 0x1p-10, 1)
		if r.IntN(8) == 0 {
			rule = Rule{Bitwise: true}
		} else if r.IntN(4) == 0 && a.Kind != dtype.Complex {
			b = types[r.IntN(len(types)-2)]
		}
		scale, mean, change := oneOf(r, 1, 1, 20, 9000, 1e-6, 1e-40), oneOf(r, 0.0, 5), r.IntN(6)
		got := make([]float64, count*a.Size/a.Part().Size)
		want := make([]float64, len(got))
		for i := range want {
			w := scale * (mean + r.NormFloat64())
			got[i], want[i] = []float64{w + 1, w + float64(i%2), w * (1 + 0x1p-10), 0, -w, w + r.Float64()*scale}[change], w
		}
		for range r.IntN(2) * r.IntN(4) {
			i := r.IntN(len(got))
			got[i], want[i] = oneOf(r, 1, oneOf(r, extremes...)), oneOf(r, extremes...)
		}
		gotItems, wantItems := make([]byte, count*a.Size), make([]byte, count*b.Size)
		dtype.Narrow(gotItems, got, a)
		dtype.Narrow(wantItems, want, b)
		checkTypesAgainstEachPair(t, seed, rule, a, b, gotItems, wantItems)
	}
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Each distance rounds to 1, but that of the pair in the middle is above it.
func TestATieThatWasRoundedDownRaisesThePassingAtol(t *testing.T) {
	for _, pair := range [][2]float64{{1, -1e-20}, {-1e-20, 1}, {-1, 1e-20}, {1e-20, -1}} {
		got, want := make([]float64, 40), make([]float64, 40)
		for i := range got {
			got[i], want[i] = 1, 0
		}
		got[0], want[0] = 0.5, -0.5 // the most steps
		got[20], want[20] = pair[0], pair[1]
		d := dtype.Type{Kind: dtype.Float, Size: 8}
		result := mustCompare(t, vector(t, d, got...), vector(t, d, want...), Options{})
		if result.PassingAtol.High != 1+0x1p-52 {
			t.Errorf("%v: the passing atol is %v", pair, result.PassingAtol)
		}
	}
}

// Most pairs pass, so the shortcut is at work when one comes that fails, is extreme, or raises an error.
func TestCloseComplexValuesAgainstJudgingEachPair(t *testing.T) {
	extremes := []float64{0, 5e-324, 1e-310, 1e-40, 3e38, 1.7e308, math.Inf(1), math.NaN()}
	for seed, r := range tensortest.Seeds(600) {
		const count = 203
		d := dtype.Type{Kind: dtype.Complex, Size: []int{8, 16}[r.IntN(2)]}
		rtol := []float64{1e-3, 1, math.Nextafter(1, 0)}[r.IntN(3)]
		gotParts, wantParts := make([]float64, 2*count), make([]float64, 2*count)
		for i := range wantParts {
			wantParts[i] = r.NormFloat64()
			gotParts[i] = wantParts[i] * (1 + 1.1*rtol*r.Float64())
			if rtol > 0.5 && r.IntN(20) > 0 {
				gotParts[i] = 0
			}
		}
		for range r.IntN(4) {
			parts := [][]float64{gotParts, wantParts}[r.IntN(2)]
			parts[r.IntN(len(parts))] = extremes[r.IntN(len(extremes))]
		}
		got, want := make([]byte, count*d.Size), make([]byte, count*d.Size)
		dtype.Narrow(got, gotParts, d)
		dtype.Narrow(want, wantParts, d)
		checkAgainstEachPair(t, seed, Rule{Atol: Distance{High: float64(r.IntN(2)) / 1e4}, Rtol: Distance{High: rtol}}, d, got, want)
	}
}

// The first two pairs raise every greatest error, so only its infinity sets the third apart.
func TestAComplexInfinityIsNoUsualPass(t *testing.T) {
	got := buffer.BytesOf([]float64{0, 0, -1e300, 0, 0, 0})
	want := buffer.BytesOf([]float64{math.Inf(1), 0, 1e300, 0, math.Inf(1), 0})
	checkAgainstEachPair(t, 0, Rule{Rtol: Distance{High: 3}}, dtype.Type{Kind: dtype.Complex, Size: 16}, got, want)
}
