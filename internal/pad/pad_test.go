package pad

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func axesOf(requests []request, odd bool, d dtype.Type) []Axis {
	axes := make([]Axis, len(requests))
	for axis, r := range requests {
		for end, value := range r.values {
			axes[axis].Sides[end] = Side{
				Width: r.widths[end], Mode: r.modes[end], Odd: odd, StatLength: &r.statLengths[end],
				Value: must(d.Encode(strconv.Itoa(value))), End: dtype.Number{Re: float64(value)}, OwnPrecision: len(requests) > 1,
			}
		}
	}
	return axes
}

func randomRequests(r *rand.Rand, rank, least int) []request {
	requests, modes := make([]request, rank), Modes()
	if r.IntN(2) == 0 {
		modes = modes[r.IntN(len(modes)):][:1]
	}
	for axis := range requests {
		for side := range 2 {
			q := &requests[axis]
			q.widths[side] = least + r.IntN([]int{3, 5, 28 / rank}[r.IntN(3)])
			q.modes[side], q.values[side], q.statLengths[side] = modes[r.IntN(len(modes))], r.IntN(9), []int{1, 2, 3, 99999}[min(3, r.IntN(7))]
		}
	}
	return requests
}

func (g grid) bytes(order tensor.Order, d dtype.Type) []byte {
	data, layout := make([]byte, g.shape.Cells()*d.Size), tensor.Packed(g.shape, order, d.Size)
	for index, v := range g.cells {
		item := data[layout.Box(index[:len(g.shape)], nil).Offset:][:d.Size]
		copy(item, binary.LittleEndian.AppendUint64(nil, uint64(v)))
		if d.BigEndian {
			slices.Reverse(item)
		}
	}
	return data
}

func TestEveryModeAgainstTheReference(t *testing.T) {
	padded := 0
	for seed, r := range tensortest.Seeds(3000) {
		g := grid{make(tensor.Shape, 1+r.IntN(3)+r.IntN(10)/9), map[[4]int]int{}}
		for axis := range g.shape {
			g.shape[axis] = r.IntN(7) + min(1, r.IntN(8))
		}
		eachIndex(g.shape, func(index [4]int) { g.cells[index] = r.IntN(60) - 20 })
		requests, odd := randomRequests(r, len(g.shape), -2*(r.IntN(3)/2)), r.IntN(3) == 0
		d := dtype.Type{Kind: dtype.Int, Size: 4 << r.IntN(2), BigEndian: r.IntN(4) == 0}
		in := tensor.Meta{DType: d, Shape: g.shape, Order: tensor.Order(r.IntN(2) == 0).For(g.shape)}

		want, possible := reference(g, requests, odd)
		cells := tensortest.Cells{Meta: in, Data: g.bytes(in.Order, d)}
		out, err := Pad(cells.Array(r), axesOf(requests, odd, d))
		if (err == nil) != possible {
			t.Fatalf("seed %d: %v %+v: possible is %v, but the error is %v", seed, g.shape, requests, possible, err)
		}
		if !possible {
			continue
		}
		padded++
		meta := tensor.Meta{DType: d, Shape: want.shape, Order: in.Order}
		if r.IntN(8) == 0 { // as a stack reads it
			meta.Order = !meta.Order
		}
		tensortest.Check(t, r, seed, transform.InOrder(out, meta.Order), tensortest.Cells{Meta: meta, Data: want.bytes(meta.Order, d)})
		checkMask(t, r, in.Shape, want.shape, requests)
	}
	if padded < tensortest.Scaled(2000) {
		t.Errorf("only %d cases could be padded", padded)
	}
}

func checkMask(t *testing.T, r *rand.Rand, in, out tensor.Shape, requests []request) {
	t.Helper()
	var widths [][2]int
	for _, q := range requests {
		widths = append(widths, q.widths)
	}
	var want []byte
	eachIndex(out, func(index [4]int) {
		inside := byte(1)
		for axis, n := range in {
			if i := index[axis] - widths[axis][Before]; i < 0 || i >= n {
				inside = 0
			}
		}
		want = append(want, inside)
	})
	if !bytes.Equal(tensortest.Stream(t, tensortest.Scope(t, r), must(Mask(in, nil, widths))), want) {
		t.Fatalf("%v %v: wrong mask", in, widths)
	}
}

// The fixtures hold one block's results to NumPy's. This holds every other way of cutting the work to one block's.
func TestBitsDoNotDependOnBlocksOrWorkers(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		d := []dtype.Type{
			{Kind: dtype.Float, Size: 2}, {Kind: dtype.Float, Size: 4}, {Kind: dtype.Float, Size: 4}, {Kind: dtype.Float, Size: 8},
			{Kind: dtype.Complex, Size: 8}, {Kind: dtype.Complex, Size: 16}, {Kind: dtype.Uint, Size: 1},
		}[r.IntN(7)]
		shape := tensor.Shape{1 + r.IntN(3), 1 + r.IntN(3)}[:1+r.IntN(2)]
		shape[r.IntN(len(shape))] = []int{7, 130, 700, 700, 9000}[r.IntN(5)]
		values, kind := make([]float64, shape.Cells()*d.Size/d.Part().Size), r.IntN(4)
		for i := range values {
			values[i] = math.Round(r.Float64()*2500) / 10
			if kind == 0 {
				values[i] = math.Copysign(0, r.NormFloat64()) // every maximum is a tie
			}
		}
		data := make([]byte, shape.Cells()*d.Size)
		dtype.Narrow(data, values, d)
		d.BigEndian = d.Size > 1 && r.IntN(4) == 0
		d.Swap(data)
		in := tensor.Meta{DType: d, Shape: shape, Order: tensor.Order(r.IntN(2) == 0).For(shape)}
		cells, axes := tensortest.Cells{Meta: in, Data: data}, axesOf(randomRequests(r, len(shape), 0), r.IntN(2) == 0, d)

		want := tensortest.Stream(t, work.NewScope(t.Context(), work.NewBudget(1, 1<<24, 1<<24)), must(Pad(cells.File(), axes)))
		budget := work.NewBudget(1+r.IntN(4), 200+r.IntN(9000), 1<<20)
		if got := tensortest.Stream(t, work.NewScope(t.Context(), budget), must(Pad(cells.Array(r), axes))); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v with %+v differs from one block", seed, in, budget)
		}
		if got := tensortest.Save(t, work.NewScope(t.Context(), budget), must(Pad(cells.Array(r), axes))); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v with %+v differs from one block, in a file", seed, in, budget)
		}
	}
}

func TestUndefinedIntegerResultsSaturate(t *testing.T) {
	for kind, value := range map[dtype.Kind]uint64{dtype.Int: math.MaxInt64, dtype.Uint: math.MaxUint64} {
		for _, mode := range []Mode{Mean, Median} {
			item := binary.LittleEndian.AppendUint64(nil, value)
			in := tensor.FromBytes(tensor.Meta{DType: dtype.Type{Kind: kind, Size: 8}, Shape: tensor.Shape{1}}, item)
			got := must(must(Pad(in, Uniform([][2]int{{0, 1}}, Side{Mode: mode}))).ReadAll(work.NewScope(t.Context(), work.Budget{})))
			if !bytes.Equal(got[8:], item) {
				t.Errorf("the %s of %d is %x", mode, value, got[8:])
			}
		}
	}
}

func TestOrdinaryPadsOfAStreamLookBackLittle(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: tensor.Shape{1 << 20, 1000}}
	for _, mode := range []Mode{Constant, Edge, Reflect, Symmetric} {
		access := tensor.Access{Random: true}
		in := tensor.New(meta, func(_ *work.Scope, promised tensor.Access) (tensor.Reader, error) {
			access = promised
			return tensor.Constant(nil), nil
		})
		must(must(Pad(in, Uniform([][2]int{{16, 16}, {16, 16}}, Side{Mode: mode}))).Open(work.NewScope(t.Context(), work.Budget{}), tensor.Access{}))
		if access.Random || slices.Max(append(access.Lookback, 0)) > 17 {
			t.Errorf("%s reads its input as %+v", mode, access)
		}
	}
}

// NumPy sums a byte-swapped lane 8,192 cells at a time, and a native one whole. The bits
// are np.pad's; with a buffer of half or twice that size they would be others.
func TestMeansAreSummedInNumPysOrder(t *testing.T) {
	values := make([]float64, 28686)
	for i := range values {
		values[i] = float64(i*7919%10007)/7 - 714.7
	}
	for bigEndian, want := range map[bool]uint32{true: 0x3d856e08, false: 0x3d856dde} {
		d := dtype.Type{Kind: dtype.Float, Size: 4, BigEndian: bigEndian}
		data := make([]byte, 4*len(values))
		dtype.Narrow(data, values, d)
		d.Swap(data)
		in := tensor.FromBytes(tensor.Meta{DType: d, Shape: tensor.Shape{len(values)}}, data)
		out := must(must(Pad(in, Uniform([][2]int{{1, 0}}, Side{Mode: Mean}))).ReadAll(work.NewScope(t.Context(), work.Budget{})))
		d.Swap(out)
		if got := binary.LittleEndian.Uint32(out); got != want {
			t.Errorf("the mean of %v is %#x, want %#x", d, got, want)
		}
	}
}

func TestBlocksAndWorkersChangeNoBitOfALongMean(t *testing.T) {
	for seed, r := range tensortest.Seeds(60) {
		d := []dtype.Type{float32Type, {Kind: dtype.Complex, Size: 8}}[r.IntN(2)]
		shape := tensor.Shape{1 + r.IntN(2), 100 + r.IntN(1<<r.IntN(17))}
		values := make([]float64, shape.Cells()*floatsIn(d))
		for i := range values {
			values[i] = r.NormFloat64()
		}
		data := make([]byte, 4*len(values))
		dtype.Narrow(data, values, d)
		d.BigEndian = r.IntN(2) == 0
		d.Swap(data)
		padded := must(Pad(tensor.FromBytes(tensor.Meta{DType: d, Shape: shape}, data), Uniform([][2]int{{}, {1, 0}}, Side{Mode: Mean})))
		want := must(padded.ReadAll(work.NewScope(t.Context(), work.NewBudget(1, 1<<24, 0))))
		if got := tensortest.Save(t, work.NewScope(t.Context(), work.NewBudget(3, 64<<r.IntN(12), 1<<20)), padded); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: the mean of %v %v differs from that of one block", seed, d, shape)
		}
	}
}

// With a large block the lanes are held and selected from; with a small one they are searched in passes.
func TestMediansInPassesMatchHeldOnes(t *testing.T) {
	kinds := []dtype.Type{{Kind: dtype.Float, Size: 2}, float32Type, {Kind: dtype.Float, Size: 8}, {Kind: dtype.Complex, Size: 8}, {Kind: dtype.Complex, Size: 16}, {Kind: dtype.Bool, Size: 1}}
	for _, size := range []int{1, 2, 4, 8} {
		kinds = append(kinds, dtype.Type{Kind: dtype.Int, Size: size}, dtype.Type{Kind: dtype.Uint, Size: size})
	}
	for seed, r := range tensortest.Seeds(400) {
		d, shape := kinds[r.IntN(len(kinds))], tensor.Shape{1 + r.IntN(3), 50 + r.IntN(200), 1 + r.IntN(3)}
		values, distinct := make([]float64, shape.Cells()*d.Size/d.Part().Size), []int{1, 2, 5, 1000}[r.IntN(4)]
		for i := range values {
			values[i] = math.Copysign(float64(r.IntN(distinct)), r.NormFloat64())
			if d.IsFloating() && r.IntN(600) == 0 {
				values[i] = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0.1}[r.IntN(4)]
			}
		}
		meta := tensor.Meta{DType: d, Shape: shape, Order: r.IntN(2) == 0}
		data := make([]byte, meta.Bytes())
		dtype.Narrow(data, values, d)
		out := must(Pad(tensor.FromBytes(meta, data), Uniform([][2]int{{}, {1, 0}, {}}, Side{Mode: Median})))
		held := tensortest.Stream(t, work.NewScope(t.Context(), work.NewBudget(1, 1<<20, 1<<20)), out)
		searched := tensortest.Stream(t, work.NewScope(t.Context(), work.NewBudget(2, 16+r.IntN(64), 1<<20)), out)
		if !bytes.Equal(searched, held) {
			t.Fatalf("seed %d: %+v", seed, meta)
		}
	}
}
