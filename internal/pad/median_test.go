package pad

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// The shapes and budgets reach all three ways to a median: a network, selection and passes.
func TestMediansMatchSorting(t *testing.T) {
	kinds := []dtype.Type{float32Type, {Kind: dtype.Float, Size: 8}, {Kind: dtype.Int, Size: 2}, {Kind: dtype.Int, Size: 4}}
	for seed, r := range tensortest.Seeds(200) {
		d := kinds[r.IntN(len(kinds))]
		slabs, n, rowLength := 1+r.IntN(5), 1+r.IntN([]int{5, 40, 300, 3000}[r.IntN(4)]), 1+r.IntN(7)
		distinct := []int{2, 30, 30000}[r.IntN(3)]
		var cells, want []float64
		for range slabs {
			lanes := make([][]float64, rowLength)
			for i := range n * rowLength {
				v := float64(r.IntN(distinct) - distinct/2)
				if d.IsFloating() && r.IntN(8*n) == 0 {
					v = math.NaN()
				}
				cells, want = append(cells, v), append(want, v)
				lanes[i%rowLength] = append(lanes[i%rowLength], v)
			}
			for _, lane := range lanes {
				slices.Sort(lane) // NaNs come first
				median := (lane[(n-1)/2] + lane[n/2]) / 2
				if math.IsNaN(lane[0]) {
					median = math.NaN()
				} else if d.IsInteger() {
					median = math.RoundToEven(median)
				}
				want = append(want, median)
			}
		}
		encode := func(values []float64) []byte {
			data := make([]byte, len(values)*d.Size)
			dtype.Narrow(data, values, d)
			return data
		}
		in := tensor.FromBytes(tensor.Meta{DType: d, Shape: tensor.Shape{slabs, n, rowLength}}, encode(cells))
		out := must(Pad(in, Uniform([][2]int{{}, {0, 1}, {}}, Side{Mode: Median})))
		budget := work.NewBudget(2, []int{400, 1 << 19, 1 << 19}[r.IntN(3)], 1<<20)
		if !bytes.Equal(tensortest.Stream(t, work.NewScope(t.Context(), budget), out), encode(want)) {
			t.Fatalf("seed %d: wrong median of %v %v", seed, d, in.Shape)
		}
	}
}

func TestAFailedReadEndsASharedScan(t *testing.T) {
	broken := errors.New("the disk is broken")
	meta := tensor.Meta{DType: float32Type, Shape: tensor.Shape{5000, 2}}
	in := tensor.FromReader(meta, tensor.ReaderFunc(func(b tensor.Block) error {
		if b.Start[0] <= 2500 && 2500 < b.Start[0]+b.Shape[0] {
			time.Sleep(10 * time.Millisecond) // for later chunks to start waiting
			return broken
		}
		return tensor.Constant(nil).Read(b)
	}))
	for _, mode := range []Mode{Maximum, Mean, Median} {
		out := must(Pad(in, Uniform([][2]int{{1, 0}, {}}, Side{Mode: mode})))
		_, err := out.Open(work.NewScope(t.Context(), work.NewBudget(4, 400, 1<<20)), tensor.Access{})
		if !errors.Is(err, broken) {
			t.Errorf("%s: got the error %v", mode, err)
		}
	}
}

func TestComplexSelectionAgainstSorting(t *testing.T) {
	for seed, r := range tensortest.Seeds(200) {
		lane := make([][2]float64, 1+r.IntN(2000))
		distinct := 1 + r.IntN(50)
		for i := range lane {
			lane[i] = [2]float64{float64(r.IntN(distinct)), r.NormFloat64()}
		}
		k := r.IntN(len(lane))
		got := complexOfRank(lane, k, make([]float64, len(lane)))
		if slices.SortFunc(lane, compareComplex); got != lane[k] {
			t.Fatalf("seed %d: rank %d is %v, want %v", seed, k, got, lane[k])
		}
	}
}
