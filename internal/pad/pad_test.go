package pad

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func specOf(requests []request, odd bool) Spec {
	text := func(pair func(request) [2]any) string {
		var groups []string
		for _, r := range requests {
			groups = append(groups, fmt.Sprintf("%v,%v", pair(r)[0], pair(r)[1]))
		}
		return strings.Join(groups, ";")
	}
	var s Spec
	s.Width = must(table.Parse("-w", text(func(r request) [2]any { return [2]any{r.widths[0], r.widths[1]} }), table.Entry.Int))
	s.Mode = must(table.Parse("-m", text(func(r request) [2]any { return [2]any{r.modes[0], r.modes[1]} }), ParseMode))
	s.Value = must(table.Parse("-v", text(func(r request) [2]any { return [2]any{r.values[0], r.values[1]} }), table.Keep))
	s.StatLength = must(table.Parse("-s", text(func(r request) [2]any { return [2]any{r.windows[0], r.windows[1]} }), table.Entry.Int))
	if s.EndValue = s.Value; odd {
		s.ReflectType = Odd
	}
	return s
}

func randomRequests(r *rand.Rand, rank, least int) []request {
	requests, names := make([]request, rank), ModeNames()
	if r.IntN(2) == 0 {
		names = names[r.IntN(len(names)):][:1]
	}
	for axis := range requests {
		for side := range 2 {
			q := &requests[axis]
			q.widths[side] = least + r.IntN([]int{3, 5, 28 / rank}[r.IntN(3)])
			q.modes[side], q.values[side], q.windows[side] = Mode(names[r.IntN(len(names))]), r.IntN(9), []int{1, 2, 3, 99999}[min(3, r.IntN(7))]
		}
	}
	return requests
}

// run pads data as a stream or as a file, with the scratch room in memory or on disk.
func run(t *testing.T, plan *Plan, data []byte, order tensor.Order, budget tensor.Budget, stream bool, memory int) []byte {
	t.Helper()
	space := &scratch.Space{Memory: memory}
	defer space.Close()
	in := tensor.Array{Layout: tensor.Packed(plan.In.Shape, plan.In.Order, plan.In.DType.Size), File: bytes.NewReader(data)}
	var err error
	if stream {
		if in.File, in.Sequential, err = space.Rewindable(bytes.NewReader(data), len(data), plan.Lookback(order)); in.Sequential {
			budget.Workers = 1
		}
	}
	var out bytes.Buffer
	if err == nil {
		err = tensor.Stream(&out, must(plan.Apply(in, order, budget, space)), tensor.Meta{DType: plan.Out.DType, Shape: plan.Out.Shape, Order: order}, budget)
	}
	if err != nil {
		t.Errorf("%v %v: %v", plan.In.Shape, plan.Widths, err)
	}
	return out.Bytes()
}

func (g grid) bytes(order tensor.Order, d dtype.Type) []byte {
	data, layout := make([]byte, g.shape.Cells()*d.Size), tensor.Packed(g.shape, order, d.Size)
	for index, v := range g.cells {
		item := data[layout.Box(index[:len(g.shape)], nil).Offset:][:d.Size]
		if copy(item, binary.LittleEndian.AppendUint64(nil, uint64(v))); d.BigEndian {
			slices.Reverse(item)
		}
	}
	return data
}

func TestEveryModeAgainstTheReference(t *testing.T) {
	padded := 0
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		g := grid{make(tensor.Shape, 1+r.IntN(3)+r.IntN(10)/9), map[[4]int]int{}}
		for axis := range g.shape {
			g.shape[axis] = r.IntN(7) + min(1, r.IntN(8))
		}
		eachIndex(g.shape, func(index [4]int) { g.cells[index] = r.IntN(60) - 20 })
		requests, odd := randomRequests(r, len(g.shape), -2*(r.IntN(3)/2)), r.IntN(3) == 0
		d := dtype.Type{Kind: dtype.Int, Size: 4 << r.IntN(2), BigEndian: r.IntN(4) == 0}
		in := tensor.Meta{DType: d, Shape: g.shape, Order: tensor.Order(r.IntN(2) == 0).For(g.shape)}

		want, possible := reference(g, requests, odd)
		plan, err := specOf(requests, odd).Plan(in)
		if (err == nil) != possible {
			t.Fatalf("seed %d: %v %+v: possible is %v, but the error is %v", seed, g.shape, requests, possible, err)
		}
		if !possible {
			continue
		}
		padded++
		order := in.Order != (r.IntN(8) == 0) // stack writes another order
		budget := tensor.Budget{Workers: 1 + r.IntN(3), Block: 8 << r.IntN(9)}
		got := run(t, plan, g.bytes(in.Order, d), tensor.Order(order), budget, r.IntN(2) == 0, min(1, r.IntN(10))<<20)
		if !slices.Equal(plan.Out.Shape, want.shape) || !bytes.Equal(got, want.bytes(tensor.Order(order), d)) {
			t.Fatalf("seed %d: %+v, %+v, odd %v, %+v: wrong cells", seed, in, requests, odd, budget)
		}
		checkMask(t, plan, budget)
	}
	if padded < 2000 {
		t.Errorf("only %d cases could be padded", padded)
	}
}

func checkMask(t *testing.T, plan *Plan, budget tensor.Budget) {
	t.Helper()
	var want []byte
	eachIndex(plan.Out.Shape, func(index [4]int) {
		inside := byte(1)
		for axis, n := range plan.In.Shape {
			if i := index[axis] - plan.Widths[axis][before]; i < 0 || i >= n {
				inside = 0
			}
		}
		want = append(want, inside)
	})
	var got bytes.Buffer
	mask, meta := plan.Mask()
	if err := tensor.Stream(&got, mask, meta, budget); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Fatalf("%v %v: wrong mask (%v)", plan.In.Shape, plan.Widths, err)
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
			if values[i] = math.Round(r.Float64()*2500) / 10; kind == 0 {
				values[i] = math.Copysign(0, r.NormFloat64()) // every maximum is a tie
			}
		}
		data := make([]byte, shape.Cells()*d.Size)
		dtype.Narrow(data, values, d)
		d.BigEndian = d.Size > 1 && r.IntN(4) == 0
		d.Swap(data)
		in := tensor.Meta{DType: d, Shape: shape, Order: tensor.Order(r.IntN(2) == 0).For(shape)}
		plan := must(specOf(randomRequests(r, len(shape), 0), r.IntN(2) == 0).Plan(in))

		want := run(t, plan, data, in.Order, tensor.Budget{Workers: 1, Block: 1 << 24}, false, 1<<24)
		budget := tensor.Budget{Workers: 1 + r.IntN(4), Block: 200 + r.IntN(9000)}
		if got := run(t, plan, data, in.Order, budget, r.IntN(2) == 0, 1<<20); !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v with %+v differs from one block", seed, in, budget)
		}
	}
}

func TestUndefinedIntegerResultsSaturate(t *testing.T) {
	for _, c := range []struct {
		kind  dtype.Kind
		value uint64
	}{{dtype.Int, math.MaxInt64}, {dtype.Uint, math.MaxUint64}} {
		for _, mode := range []Mode{Mean, Median} {
			in := tensor.Meta{DType: dtype.Type{Kind: c.kind, Size: 8}, Shape: tensor.Shape{1}}
			plan := must(specOf([]request{{widths: [2]int{0, 1}, modes: [2]Mode{mode, mode}, windows: [2]int{1, 1}}}, false).Plan(in))
			item := binary.LittleEndian.AppendUint64(nil, c.value)
			if got := run(t, plan, item, tensor.C, tensor.Budget{Workers: 1, Block: 64}, false, 64); !bytes.Equal(got[8:], item) {
				t.Errorf("the %s of %d is %x", mode, c.value, got[8:])
			}
		}
	}
}

func TestOrdinaryPadsOfAStreamLookBackLittle(t *testing.T) {
	in := tensor.Meta{DType: dtype.Type{Kind: dtype.Float, Size: 4}, Shape: tensor.Shape{1 << 20, 1000}}
	for _, mode := range []Mode{Constant, Edge, Reflect, Symmetric} {
		q := request{widths: [2]int{16, 16}, modes: [2]Mode{mode, mode}}
		if got := must(specOf([]request{q, q}, false).Plan(in)).Lookback(tensor.C); got > 17*4000 {
			t.Errorf("%s looks back %d bytes, more than 17 rows", mode, got)
		}
	}
}
