package simd

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func needVectors(t *testing.T) *rand.Rand {
	if !Enabled() {
		t.Skip("no vector kernels on this machine")
	}
	return rand.New(rand.NewPCG(1, 2))
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

func awkwardFloat(r *rand.Rand) float64 {
	if r.IntN(30) == 0 {
		return []float64{math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, 1e300}[r.IntN(5)]
	}
	return []float64{0, math.Copysign(0, -1), r.NormFloat64()}[r.IntN(3)]
}

func checkFold[T any](t *testing.T, r *rand.Rand, draw func() T, fast func(acc, rows []T) int, plain func(acc, v T) T) {
	t.Helper()
	for range 50 {
		width := 32 + r.IntN(200)
		all := make([]T, width*(1+r.IntN(40)))
		for i := range all {
			all[i] = draw()
		}
		got, want := slices.Clone(all[:width]), slices.Clone(all[:width])
		done := fast(got, all[width:])
		for i, v := range all[width:] {
			if i%width < done {
				want[i%width] = plain(want[i%width], v)
			}
		}
		if done <= width-32 || !bytes.Equal(bytesOf(got), bytesOf(want)) {
			t.Fatalf("%T: did %d of %d columns\n got %v\nwant %v", got, done, width, got, want)
		}
	}
}

func checkExtremes[T int8 | int16 | int32 | uint8 | uint16 | uint32 | float32 | float64](t *testing.T, r *rand.Rand, draw func() T) {
	t.Helper()
	pick := func(best, v T, loses bool) T {
		if loses || math.IsNaN(float64(best)) {
			return best
		}
		return v
	}
	checkFold(t, r, draw, KeepGreatest[T], func(best, v T) T { return pick(best, v, v < best) })
	checkFold(t, r, draw, KeepLeast[T], func(best, v T) T { return pick(best, v, v > best) })
}

func TestFoldsMatchPlainLoops(t *testing.T) {
	r := needVectors(t)
	checkExtremes(t, r, func() int8 { return int8(r.Uint32()) })
	checkExtremes(t, r, func() int16 { return int16(r.Uint32()) })
	checkExtremes(t, r, func() int32 { return int32(r.Uint32()) })
	checkExtremes(t, r, func() uint8 { return uint8(r.Uint32()) })
	checkExtremes(t, r, func() uint16 { return uint16(r.Uint32()) })
	checkExtremes(t, r, r.Uint32)
	checkExtremes(t, r, func() float32 { return float32(awkwardFloat(r)) })
	checkExtremes(t, r, func() float64 { return awkwardFloat(r) })
	checkFold(t, r, r.NormFloat64, AddRows[float64], func(a, b float64) float64 { return a + b })
	checkFold(t, r, r.Float32, AddRows[float32], func(a, b float32) float32 { return a + b })
}

func TestConversionsMatchGo(t *testing.T) {
	r := needVectors(t)
	wide, narrowed, back := make([]float64, 1003), make([]float32, 1003), make([]float64, 1003)
	for i := range wide {
		wide[i] = awkwardFloat(r)
	}
	if Narrow(narrowed, wide) != 1000 || Widen(back, narrowed) != 1000 {
		t.Fatal("did not convert the 1000 leading values")
	}
	for i, v := range wide[:1000] {
		want := float32(v)
		if math.IsNaN(v) {
			want = math.Float32frombits(0x7FC00000)
		}
		if math.Float32bits(narrowed[i]) != math.Float32bits(want) || math.Float64bits(back[i]) != math.Float64bits(float64(want)) {
			t.Errorf("%v became %v and then %v", v, narrowed[i], back[i])
		}
	}
}

func TestCountWithinMatchesItsDefinition(t *testing.T) {
	r := needVectors(t)
	for range 3000 {
		l := Limits{
			Abs: []float64{1e-3, math.MaxFloat64}[r.IntN(2)], Rel: []float64{1e-3, math.Inf(1)}[r.IntN(2)],
			Atol: 1e-3 * float64(r.IntN(2)), Rtol: 1e-3 * float64(r.IntN(2)),
			Steps: []int64{1 << 42, math.MaxInt64}[r.IntN(2)], PassingSteps: int64(r.IntN(2)) << 42,
		}
		got, want, first := make([]float64, 16), make([]float64, 16), 16
		for i := range slices.Backward(got) {
			want[i] = awkwardFloat(r)
			got[i] = []float64{want[i], want[i] * (1 + 4e-4*r.NormFloat64()), want[i], -want[i]}[r.IntN(16)/5]
			d, size := math.Abs(got[i]-want[i]), math.Abs(want[i])
			steps := int64(math.MaxInt64)
			if g, w := math.Float64bits(got[i]), math.Float64bits(want[i]); math.Signbit(got[i]) == math.Signbit(want[i]) {
				steps = int64(max(g, w) - min(g, w))
			}
			if !(d <= l.Abs && !(d > l.Rel*size) && steps <= l.Steps && (d < l.Atol+float64(l.Rtol*size) || steps <= l.PassingSteps)) {
				first = i
			}
		}
		if n := CountWithin(got, want, &l); n != first&^3 {
			t.Fatalf("counted %d, but pair %d is the first outside %+v\n%v\n%v", n, first, l, got, want)
		}
	}
}
