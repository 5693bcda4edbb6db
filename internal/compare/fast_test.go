package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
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
	f, count := &pairFields(d, d)[0], len(got)/d.Size
	fast, plain := judge{Rule: rule}, judge{Rule: rule}
	found := failures{perCell: 1}
	fast.values(f, got, want, count, &found)
	found.passUpTo(count)
	for i, fastErr := range found.errs {
		pass, err := plain.numbers(f, d.Number(itemRange(got, d.Size, i, 1)), d.Number(itemRange(want, d.Size, i, 1)))
		if pass {
			err = passed
		}
		if fastErr.exceeds(err) || err.exceeds(fastErr) {
			t.Fatalf("seed %d: value %d has the error %v, want %v", seed, i, fastErr, err)
		}
	}
	if fmt.Sprintf("%#v", fast.Errors) != fmt.Sprintf("%#v", plain.Errors) { // NaN is not equal to itself
		t.Fatalf("seed %d: found %+v, want %+v", seed, fast.Errors, plain.Errors)
	}
}

// Under a mask, even one that hides nothing, mismatches are located one by one.
func TestRunsAgainstSingleMismatches(t *testing.T) {
	for seed, r := range tensortest.Seeds(60) {
		shape := []tensor.Shape{{3, 1100}, {1100, 2}, {21, 30}}[r.IntN(3)]
		cells := make([]uint64, shape.Cells())
		for i := range cells {
			cells[i] = math.Float64bits(float64(r.IntN(40)))
		}
		if r.IntN(3) == 0 {
			cells[r.IntN(len(cells))] = math.Float64bits(math.NaN())
		}
		got, want := stored(r, "f8", shape, cells), stored(r, "f8", shape, make([]uint64, len(cells)))
		opt := Options{MaxReport: 3, Border: [][2]int{{r.IntN(3), r.IntN(3)}, {r.IntN(9), r.IntN(9)}}}
		report := func() string {
			result, err := Arrays(work.NewScope(t.Context(), work.Budget{}), got, want, opt)
			if err != nil {
				t.Fatal(err)
			}
			heat := *result.Heat
			return fmt.Sprint(result.Mismatched, result.First, result.Worst, result.Least, result.Most, result.InBorder, result.deepest, heat)
		}
		byRuns := report()
		all := tensor.FromReader(tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: shape}, tensor.Constant{1})
		opt.Mask = &all
		if singly := report(); byRuns != singly {
			t.Fatalf("seed %d: found %.300s, want %.300s", seed, byRuns, singly)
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

func TestARunOfValuesIsSharedAmongTheirCells(t *testing.T) {
	found := failures{perCell: 3}
	found.add(0, Distance{High: 1})
	found.addRun(1, []float64{5, 2, 3, 4})
	if want := []Distance{{High: 5}, {High: 4}}; !slices.Equal(found.errs, want) {
		t.Errorf("the cells' errors are %v, want %v", found.errs, want)
	}
}
