package simd

import (
	"bytes"
	"cmp"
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

func needAVX2(t *testing.T) *rand.Rand {
	if !hasAVX2() {
		t.Skip("no AVX2 kernels on this machine")
	}
	return needVectors(t)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func awkwardFloat(r *rand.Rand) float64 {
	if r.IntN(30) == 0 {
		return oneOf(r, math.NaN(), math.Inf(1), math.Inf(-1), 5e-324, 1e300)
	}
	return oneOf(r, 0, math.Copysign(0, -1), r.NormFloat64())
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

func checkPick[T any](t *testing.T, r *rand.Rand, draw func() T, fast func(dst, a, b []T, runs Runs) int, plain func(a, b T) T) {
	t.Helper()
	drawn := func(n int) []T {
		values := make([]T, n)
		for i := range values {
			values[i] = draw()
		}
		return values
	}
	for range 200 {
		runs := Runs{Count: 1 + r.IntN(60), Length: 1 + r.IntN(oneOf(r, 4, 100))}
		runs.Stride = runs.Length + r.IntN(5)
		size := runs.Count * runs.Length
		a, b, got := drawn(runs.Count*runs.Stride), drawn(runs.Count*runs.Stride), drawn(size+vectorBytes)
		want := slices.Clone(got)
		done := fast(got, a, b, runs) * runs.Length
		for i := range done {
			at := i/runs.Length*runs.Stride + i%runs.Length
			want[i] = plain(a[at], b[at])
		}
		copy(want[done:size], got[done:]) // these may be spoiled
		if done <= size-vectorBytes || !bytes.Equal(bytesOf(got), bytesOf(want)) {
			t.Fatalf("%T %+v: did %d values\n got %v\nwant %v", got, runs, done, got, want)
		}
	}
}

func checkExtremes[T cmp.Ordered](t *testing.T, r *rand.Rand, draw func() T) {
	t.Helper()
	pick := func(a, b T, aWins bool) T {
		if isNaN := a != a; aWins || isNaN {
			return a
		}
		return b
	}
	checkPick(t, r, draw, Greatest[T], func(a, b T) T { return pick(a, b, a > b) })
	checkPick(t, r, draw, Least[T], func(a, b T) T { return pick(a, b, a < b) })
}

func TestFoldsMatchPlainLoops(t *testing.T) {
	r := needVectors(t)
	checkExtremes(t, r, func() int8 { return int8(r.Uint32()) })
	checkExtremes(t, r, func() int16 { return int16(r.Uint32()) })
	checkExtremes(t, r, func() int32 { return int32(r.Uint32()) })
	checkExtremes(t, r, func() uint8 { return uint8(r.Uint32()) })
	checkExtremes(t, r, func() uint16 { return uint16(r.Uint32()) })
	checkExtremes(t, r, r.Uint32)
	checkExtremes(t, r, r.Uint64)
	checkExtremes(t, r, func() int64 { return int64(r.Uint64()) })
	checkExtremes(t, r, func() float32 { return float32(awkwardFloat(r)) })
	checkExtremes(t, r, func() float64 { return awkwardFloat(r) })
	checkFold(t, r, r.NormFloat64, AddRows[float64], func(a, b float64) float64 { return a + b })
	checkFold(t, r, r.Float32, AddRows[float32], func(a, b float32) float32 { return a + b })
}

func TestConversionsMatchGo(t *testing.T) {
	r := needAVX2(t)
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

func TestShuffleMatchesAPlainLoop(t *testing.T) {
	r := needVectors(t)
	// Four RGB pixels a window become RGBA, and the alpha bytes stay.
	pattern := Pattern{0, 1, 2, Keep, 3, 4, 5, Keep, 6, 7, 8, Keep, 9, 10, 11, Keep}
	const srcStep, dstStep = 12, 16
	for _, n := range []int{1, 2, 3, 4, 5} {
		src, got := make([]byte, 8*Window), make([]byte, 8*Window)
		for i := range src {
			src[i], got[i] = byte(r.Uint32()), byte(r.Uint32())
		}
		want := slices.Clone(got)
		for window := range n {
			for i, from := range pattern {
				if from != Keep {
					want[window*dstStep+i] = src[window*srcStep+int(from)]
				}
			}
		}
		Shuffle(unsafe.Pointer(&got[0]), unsafe.Pointer(&src[0]), n, dstStep, srcStep, &pattern)
		if !bytes.Equal(got, want) {
			t.Errorf("%d windows:\n got %x\nwant %x", n, got, want)
		}
	}
}

func TestShufflingIntoOneStretchWritesNothingPastIt(t *testing.T) {
	r := needVectors(t)
	for step := 1; step <= Window; step++ {
		pattern := Pattern(bytes.Repeat([]byte{Keep}, Window))
		for i := range step {
			pattern[i] = byte(r.IntN(Window))
		}
		for n := 1; n < 3*Window; n++ {
			src, got := make([]byte, n*Window), bytes.Repeat([]byte{1}, n*step+Window)
			for i := range src {
				src[i] = byte(r.Uint32())
			}
			want := slices.Clone(got)
			for i := range n * step {
				want[i] = src[i/step*Window+int(pattern[i%step])]
			}
			Shuffle(unsafe.Pointer(&got[0]), unsafe.Pointer(&src[0]), n, step, Window, &pattern)
			if !bytes.Equal(got, want) {
				t.Fatalf("%d windows of %d bytes:\n got %x\nwant %x", n, step, got, want)
			}
		}
	}
}

func checkNetwork[F float32 | float64](t *testing.T, r *rand.Rand) {
	const rows, columns = 9, 32
	got := make([]F, rows*columns)
	for i := range got {
		got[i] = F(awkwardFloat(r))
	}
	want := slices.Clone(got)
	var network []Exchange
	for range 12 {
		pair := r.Perm(rows)
		network = append(network, Exchange{uint16(pair[0]), uint16(pair[1])})
		for column := range columns {
			low, high := &want[pair[0]*columns+column], &want[pair[1]*columns+column]
			*low, *high = min(*low, *high), max(*low, *high)
		}
	}
	RunNetwork(got, columns, columns, network)
	if slices.Compare(got, want) != 0 {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestNetworksMatchPlainExchanges(t *testing.T) {
	r := needVectors(t)
	checkNetwork[float32](t, r)
	checkNetwork[float64](t, r)
}

func TestCountBetweenStopsAtTheFirstOutsider(t *testing.T) {
	needAVX2(t)
	for _, outsider := range []float64{-2.5, 3.5, math.NaN()} {
		for at := range 12 {
			values := slices.Repeat([]float64{-2, 3, 0}, 4)
			values[at] = outsider
			if n := CountBetween(values, -2, 3); n != at-at%4 {
				t.Errorf("counted %d of %v", n, values)
			}
		}
	}
}
