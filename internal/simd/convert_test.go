package simd

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/x448/float16"
)

func checkToFloats[F float32 | float64, T any](t *testing.T, nth func(i int) T, plain func(T) F) {
	t.Helper()
	const handled = 1 << 16
	src, got, want := make([]T, handled+3), make([]F, handled+3), make([]F, handled+3)
	for i := range handled {
		src[i] = nth(i)
		want[i] = plain(src[i])
	}
	if done := ToFloats(got, src); done != handled || !bytes.Equal(bytesOf(got), bytesOf(want)) {
		t.Errorf("%T to %T: wrong, with %d values done", src, got, done)
	}
}

func checkSmallTypes[F float32 | float64](t *testing.T) {
	checkToFloats(t, func(i int) int8 { return int8(i) }, func(v int8) F { return F(v) })
	checkToFloats(t, func(i int) uint8 { return uint8(i) }, func(v uint8) F { return F(v) })
	checkToFloats(t, func(i int) int16 { return int16(i) }, func(v int16) F { return F(v) })
	checkToFloats(t, func(i int) uint16 { return uint16(i) }, func(v uint16) F { return F(v) })
	checkToFloats(t, func(i int) Float16 { return Float16(i) }, func(v Float16) F { return F(float16.Float16(v).Float32()) })
}

func TestToFloatsMatchesGo(t *testing.T) {
	r := needAVX2(t)
	checkSmallTypes[float32](t)
	checkSmallTypes[float64](t)
	checkToFloats(t, func(int) int32 { return int32(r.Uint32()) }, func(v int32) float64 { return float64(v) })
}

// Each tie between two float16 values is tried with the float64 values on either side of it.
func TestToFloat16RoundsOnce(t *testing.T) {
	needAVX2(t)
	const infinity, numPyNaN, sign = 0x7C00, 0x7E00, 0x8000
	src := []float64{math.NaN(), math.Float64frombits(0xFFF0_0000_0000_0001), 1e300, math.Inf(1), math.MaxFloat64, 5e-324, 1e-40, -1e-300}
	want := []Float16{numPyNaN, numPyNaN, infinity, infinity, infinity, 0, 0, sign}
	for bits := range Float16(infinity) {
		low := float64(float16.Float16(bits).Float32())
		high := min(float64(float16.Float16(bits+1).Float32()), 1<<16)
		tie := (low + high) / 2
		src = append(src, -low, math.Nextafter(tie, 0), tie, math.Nextafter(tie, high))
		want = append(want, sign|bits, bits, bits+bits%2, bits+1)
	}
	got := make([]Float16, len(src))
	FromFloats(got, src)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("%v became %#x, want %#x", src[i], got[i], want[i])
		}
	}
}

func checkToIntegers[T int8 | uint8 | int16 | uint16 | int32](t *testing.T, lowest, highest T) {
	t.Helper()
	src := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e300, 1 << 32, 1 << 16, -(1 << 16)}
	for _, middle := range []float64{float64(lowest), 0, float64(highest)} {
		for step := -4.0; step < 4; step++ {
			tie := middle + step + 0.5
			src = append(src, middle+step, math.Nextafter(tie, math.Inf(-1)), tie, math.Nextafter(tie, math.Inf(1)))
		}
	}
	got := make([]T, len(src))
	FromFloats(got, src)
	for i, v := range src {
		want := lowest
		if v > float64(lowest) {
			want = T(min(math.RoundToEven(v), float64(highest)))
		}
		if got[i] != want {
			t.Errorf("%v became %d as %T, want %d", v, got[i], want, want)
		}
	}
}

func TestIntegersAreRoundedAndClamped(t *testing.T) {
	needAVX2(t)
	checkToIntegers[int8](t, math.MinInt8, math.MaxInt8)
	checkToIntegers[uint8](t, 0, math.MaxUint8)
	checkToIntegers[int16](t, math.MinInt16, math.MaxInt16)
	checkToIntegers[uint16](t, 0, math.MaxUint16)
	checkToIntegers[int32](t, math.MinInt32, math.MaxInt32)
}

func TestReverseWordsMatchesAPlainLoop(t *testing.T) {
	r := needAVX2(t)
	for _, size := range []int{2, 4, 8, 16} {
		got := make([]byte, 5*Window+size/2)
		for i := range got {
			got[i] = byte(r.Uint32())
		}
		want := slices.Clone(got)
		for word := range slices.Chunk(want[:5*Window], size) {
			slices.Reverse(word)
		}
		if done := ReverseWords(got, size); done != 5*Window || !bytes.Equal(got, want) {
			t.Errorf("words of %d: did %d bytes\n got %x\nwant %x", size, done, got, want)
		}
	}
}
