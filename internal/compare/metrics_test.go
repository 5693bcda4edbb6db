package compare

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

var float64Type = dtype.Type{Kind: dtype.Float, Size: 8}

// slowMetrics applies the formulas in floats that are wide enough to lose nothing.
func slowMetrics(got, want []float64) Metrics {
	wide := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(300) }
	gotGot, wantWant, gotWant, noise := wide(0), wide(0), wide(0), wide(0)
	for i := range got {
		g, w := wide(got[i]), wide(want[i])
		d := wide(0).Sub(g, w)
		gotGot.Add(gotGot, wide(0).Mul(g, g))
		wantWant.Add(wantWant, wide(0).Mul(w, w))
		gotWant.Add(gotWant, wide(0).Mul(g, w))
		noise.Add(noise, d.Mul(d, d))
	}
	rms, _ := wide(0).Sqrt(wide(0).Quo(noise, wide(float64(len(got))))).Float64()
	cosine, _ := wide(0).Quo(gotWant, wide(0).Sqrt(wide(0).Mul(gotGot, wantWant))).Float64()
	ratio, _ := wide(0).Quo(wantWant, noise).Float64()
	return Metrics{rms, cosine, 10 * math.Log10(ratio)}
}

func near(a, b, slack float64) bool {
	return a == b || math.Abs(a-b) <= 1e-13*math.Abs(b)+slack || math.IsNaN(a) && math.IsNaN(b)
}

func (m Metrics) near(want Metrics) bool {
	return near(m.RMS, want.RMS, 5e-324) && near(m.Cosine, want.Cosine, 1e-15) && near(m.SNR, want.SNR, 1e-13)
}

// randomMask has some of a shape's leading axes, a few of them cut to length 1.
func randomMask(r *rand.Rand, shape tensor.Shape) tensortest.Cells {
	shape = slices.Clone(shape[:r.IntN(len(shape)+1)])
	for axis := range shape {
		if r.IntN(4) == 0 {
			shape[axis] = 1
		}
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: shape, Order: r.IntN(2) == 0}
	return tensortest.Build(meta, func([]int) []byte { return []byte{byte(r.IntN(3))} })
}

func TestMaskAndMetricsAgainstSlowReference(t *testing.T) {
	for seed, r := range tensortest.Seeds(400) {
		shape := tensortest.Shape(r, 300)
		scale := []float64{1, 1e-160, 1e-315, 1e200, math.MaxFloat64}[r.IntN(5)]
		random := func([]int) []byte {
			return binary.LittleEndian.AppendUint64(nil, math.Float64bits((2*r.Float64()-1)*scale))
		}
		want := tensortest.Build(tensor.Meta{DType: float64Type, Shape: shape, Order: r.IntN(2) == 0}, random)
		got := tensortest.Build(tensor.Meta{DType: float64Type, Shape: shape, Order: r.IntN(2) == 0}, func(index []int) []byte {
			if r.IntN(4) == 0 {
				return random(index)
			}
			return want.At(index)
		})
		mask := randomMask(r, shape)

		var gotValues, wantValues []float64
		var wrong [][]int
		maxAbs := 0.0
		for index := range tensortest.Indices(shape) {
			inMask := make([]int, len(mask.Shape))
			for axis, n := range mask.Shape {
				inMask[axis] = index[axis] % n
			}
			if mask.At(inMask)[0] == 0 {
				continue
			}
			g := math.Float64frombits(binary.LittleEndian.Uint64(got.At(index)))
			w := math.Float64frombits(binary.LittleEndian.Uint64(want.At(index)))
			gotValues, wantValues = append(gotValues, g), append(wantValues, w)
			maxAbs = max(maxAbs, math.Abs(g-w))
			if g != w {
				wrong = append(wrong, slices.Clone(index))
			}
		}

		run := func() Result {
			fitted, err := FitMask(mask.File(), got.Meta)
			if err != nil {
				t.Fatal(err)
			}
			options := Options{Mask: &fitted, Metrics: true, MaxReport: MaxListed}
			result, err := Arrays(tensortest.Scope(t, r), got.Array(r), want.Array(r), options)
			if err != nil {
				t.Fatal(err)
			}
			return result
		}
		result := run()
		samePlaces := slices.EqualFunc(result.First, wrong, func(m Mismatch, index []int) bool { return slices.Equal(m.Index, index) })
		if result.Compared != len(gotValues) || result.Mismatched != len(wrong) || result.MaxAbs.High != maxAbs || !samePlaces {
			t.Fatalf("seed %d: found %+v; want %d cells, wrong at %v by up to %v", seed, result, len(gotValues), wrong, maxAbs)
		}
		if len(gotValues) == 0 {
			continue
		}
		if slow := slowMetrics(gotValues, wantValues); !result.Metrics.near(slow) {
			t.Fatalf("seed %d: %+v, want %+v", seed, *result.Metrics, slow)
		}
		if again := run(); *again.Metrics != *result.Metrics {
			t.Fatalf("seed %d: %+v, but %+v with other workers and blocks", seed, *result.Metrics, *again.Metrics)
		}
	}
}

func TestMetricsAtTheLimits(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	floats := func(values ...float64) tensor.Array { return vector(t, float64Type, values...) }
	int64Type := dtype.Type{Kind: dtype.Int, Size: 8}
	bigEndian := dtype.Type{Kind: dtype.Uint, Size: 2, BigEndian: true}
	for name, c := range map[string]struct {
		got, want tensor.Array
		metrics   Metrics
	}{
		"equal":      {floats(1, 2), floats(1, 2), Metrics{0, 1, inf}},
		"no signal":  {floats(3), floats(0), Metrics{3, nan, -inf}},
		"no cells":   {floats(), floats(), Metrics{nan, nan, nan}},
		"NaN":        {floats(1, nan), floats(1, 2), Metrics{nan, nan, nan}},
		"infinity":   {floats(1, inf), floats(1, 2), Metrics{inf, nan, -inf}},
		"least":      {floats(5e-324), floats(-5e-324), Metrics{1e-323, -1, -20 * math.Log10(2)}},
		"both ends":  {floats(1e300, 2e-300), floats(1e300, 1e-300), Metrics{1e-300 / math.Sqrt2, 1, 12000}},
		"int64":      {vector[int64](t, int64Type, 1e18+1), vector[int64](t, int64Type, 1e18), Metrics{1, 1, 360}},
		"big-endian": {vector[byte](t, bigEndian, 0, 11), floats(10), Metrics{1, 1, 20}},
	} {
		result := mustCompare(t, c.got, c.want, Options{Rule: Rule{IgnoreDType: true}, Metrics: true})
		if !result.Metrics.near(c.metrics) {
			t.Errorf("%s: %+v, want %+v", name, *result.Metrics, c.metrics)
		}
	}
}

func TestMaskCountsCellsOfNoBytes(t *testing.T) {
	empty := tensor.FromBytes(tensor.Meta{DType: dtype.Type{Kind: dtype.Void}, Shape: tensor.Shape{3}}, nil)
	mask := vector[byte](t, dtype.Type{Kind: dtype.Bool, Size: 1}, 1, 0, 1)
	if result := mustCompare(t, empty, empty, Options{Mask: &mask}); !result.Equal() || result.Compared != 2 {
		t.Errorf("found %+v", result)
	}
}

func TestAllowanceIsExact(t *testing.T) {
	for text, most := range map[string]int{"0": 0, " 7": 7, "29%": 2900, "0.57 %": 57, "1e-2%": 1, "0.019%": 1, "0%": 0} {
		allowance, err := ParseAllowance(text)
		if err != nil || !allowance.covers(most, 10_000) || allowance.covers(most+1, 10_000) {
			t.Errorf("%q does not allow just %d of 10,000 (%v)", text, most, err)
		}
	}
	for _, text := range []string{"", "-1", "0.5", "%", "-1%", "101%", "nan%", "1%%", "1e999999999%"} {
		if _, err := ParseAllowance(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
