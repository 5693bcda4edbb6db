package pad

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/x448/float16"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// checkExtremes pads the middle axis by one cell, which a loop over each lane predicts.
// The function replaces says whether a later cell takes the place of the best so far.
func checkExtremes[T any](t *testing.T, d dtype.Type, draw func(*rand.Rand) T, replaces func(mode Mode, best, v T) bool) {
	t.Helper()
	for seed, r := range tensortest.Seeds(80) {
		shape := tensor.Shape{1 + r.IntN(40), 1 + r.IntN([]int{4, 40, 200}[r.IntN(3)]), 1 + r.IntN([]int{1, 5, 40}[r.IntN(3)])}
		if r.IntN(8) == 0 {
			shape = tensor.Shape{2, 1 + r.IntN(9), 1000 + r.IntN(99)}
		}
		if r.IntN(6) == 0 { // lanes long enough to be folded
			shape = tensor.Shape{1 + r.IntN(3), 1000 + r.IntN(6000), 1 + r.IntN(3)}
		}
		mode := []Mode{Maximum, Minimum}[r.IntN(2)]
		var cells, want []T
		for range shape[0] {
			best := make([]T, shape[2])
			for i := range shape[1] * shape[2] {
				v := draw(r)
				cells, want = append(cells, v), append(want, v)
				if i < len(best) || replaces(mode, best[i%len(best)], v) {
					best[i%len(best)] = v
				}
			}
			want = append(want, best...)
		}
		in := tensor.FromBytes(tensor.Meta{DType: d, Shape: shape}, buffer.BytesOf(cells))
		out := must(Pad(in, Uniform([][2]int{{}, {0, 1}, {}}, Side{Mode: mode})))
		budget := work.NewBudget(2, []int{2000, 1 << 19}[r.IntN(2)], 1<<20)
		if !bytes.Equal(tensortest.Stream(t, work.NewScope(t.Context(), budget), out), buffer.BytesOf(want)) {
			t.Fatalf("seed %d: wrong %s of %v %v", seed, mode, d, shape)
		}
	}
}

func compareComplex[F dtype.Real](a, b [2]F) int {
	return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
}

func lastTieWins[T ordered](mode Mode, best, v T) bool {
	if math.IsNaN(float64(best)) {
		return false
	}
	return math.IsNaN(float64(v)) || mode == Maximum && v >= best || mode == Minimum && v <= best
}

func firstTieWins[T any](isNaN func(T) bool, compare func(a, b T) int) func(Mode, T, T) bool {
	return func(mode Mode, best, v T) bool {
		return !isNaN(best) && (isNaN(v) || mode == Maximum && compare(v, best) > 0 || mode == Minimum && compare(v, best) < 0)
	}
}

func checkIntegerExtremes[T ordered](t *testing.T, kind dtype.Kind, size int) {
	t.Helper()
	checkExtremes(t, dtype.Type{Kind: kind, Size: size}, func(r *rand.Rand) T { return T(r.Uint64()) }, lastTieWins[T])
}

// tyingFloat is often a zero of either sign, and now and then one of many NaNs.
func tyingFloat(r *rand.Rand) float32 {
	switch n := r.IntN(100); {
	case n == 0:
		return math.Float32frombits(r.Uint32() | 0x7FC00000)
	case n < 50:
		return float32(math.Copysign(0, r.NormFloat64()))
	}
	return r.Float32() - 0.03
}

func TestExtremesMatchALoopOverEachLane(t *testing.T) {
	checkIntegerExtremes[int8](t, dtype.Int, 1)
	checkIntegerExtremes[int16](t, dtype.Int, 2)
	checkIntegerExtremes[int32](t, dtype.Int, 4)
	checkIntegerExtremes[int64](t, dtype.Int, 8)
	checkIntegerExtremes[uint8](t, dtype.Uint, 1)
	checkIntegerExtremes[uint16](t, dtype.Uint, 2)
	checkIntegerExtremes[uint32](t, dtype.Uint, 4)
	checkIntegerExtremes[uint64](t, dtype.Uint, 8)
	checkExtremes(t, float32Type, tyingFloat, lastTieWins[float32])
	checkExtremes(t, dtype.Type{Kind: dtype.Float, Size: 8}, func(r *rand.Rand) float64 { return -float64(tyingFloat(r)) }, lastTieWins[float64])

	tyingFloat16 := func(r *rand.Rand) float16.Float16 { return float16.Fromfloat32(tyingFloat(r)) }
	checkExtremes(t, dtype.Type{Kind: dtype.Float, Size: 2}, tyingFloat16,
		firstTieWins(float16.Float16.IsNaN, func(a, b float16.Float16) int { return cmp.Compare(a.Float32(), b.Float32()) }))
	tyingComplex := func(r *rand.Rand) [2]float32 { return [2]float32{tyingFloat(r), tyingFloat(r)} }
	checkExtremes(t, dtype.Type{Kind: dtype.Complex, Size: 8}, tyingComplex, firstTieWins(hasNaN[float32], compareComplex[float32]))
	ticks := func(r *rand.Rand) int64 { return []int64{dtype.NaT, int64(r.Uint64())}[min(1, r.IntN(50))] }
	checkExtremes(t, dtype.Type{Kind: dtype.Datetime, Size: 8}, ticks, firstTieWins(isNaT, cmp.Compare[int64]))
}
