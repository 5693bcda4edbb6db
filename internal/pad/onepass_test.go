package pad

import (
	"bytes"
	"errors"
	"io"
	"sync/atomic"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// A meteredFile counts the bytes that are read from it, and fails past a limit.
type meteredFile struct {
	io.ReaderAt
	read  atomic.Int64
	limit int64
}

var errWornOut = errors.New("worn out")

func (f *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.read.Add(int64(len(p))) > f.limit {
		return 0, errWornOut
	}
	return f.ReaderAt.ReadAt(p, offset)
}

func TestAStatisticIntoAFileReadsItsInputOnce(t *testing.T) {
	shapes := []tensor.Shape{{5000}, {90, 70}, {20, 18, 17}}
	for seed, r := range tensortest.Seeds(60) {
		shape, mode := shapes[r.IntN(len(shapes))], []Mode{Maximum, Minimum, Mean}[r.IntN(3)]
		cells := tensortest.Random(r, dtype.Type{Kind: dtype.Int, Size: 4}, shape)
		widths := [][2]int{{1, 2}, {2, 0}, {0, 3}}[:len(shape)]
		axes := Uniform(widths, Side{Mode: mode})
		file := &meteredFile{ReaderAt: bytes.NewReader(cells.Data), limit: int64(len(cells.Data))}
		scope := work.NewScope(t.Context(), work.NewBudget(1+r.IntN(3), 2048, 1<<20))
		got := tensortest.Save(t, scope, must(Pad(blockio.FromFile(cells.Meta, file), axes)))
		if !bytes.Equal(got, must(must(Pad(cells.File(), axes)).ReadAll(work.NewScope(t.Context(), work.Budget{})))) {
			t.Fatalf("seed %d: the %s of %+v differs from that of one block", seed, mode, cells.Meta)
		}
	}
}

func TestOnePassAgainstFileOrder(t *testing.T) {
	passes := 0
	for seed, r := range tensortest.Seeds(2500) {
		shape := tensor.Shape{1 + r.IntN(12), r.IntN(12), r.IntN(5)}[:1+r.IntN(3)]
		cells := tensortest.Random(r, dtype.Type{Kind: dtype.Int, Size: 1 << r.IntN(3)}, shape)
		requests := randomRequests(r, len(shape), -r.IntN(4)/3)
		side := r.IntN(2)
		chosen := &requests[r.IntN(len(shape))]
		chosen.modes[side], chosen.statLengths[side] = []Mode{Maximum, Minimum, Mean}[r.IntN(3)], 99999
		out, err := Pad(cells.File(), axesOf(requests, r.IntN(4) == 0, cells.DType))
		scope := tensortest.Scope(t, r)
		if err != nil || out.Bytes() == 0 || out.Producer(scope.Budget()) == nil {
			continue
		}
		passes++
		if !bytes.Equal(tensortest.Save(t, scope, out), tensortest.Stream(t, scope, out)) {
			t.Fatalf("seed %d: %+v padded by %+v", seed, cells.Meta, requests)
		}
	}
	if passes < tensortest.Scaled(200) {
		t.Errorf("only %d cases took one pass", passes)
	}
}

func TestAFailedReadEndsThePass(t *testing.T) {
	meta := tensor.Meta{DType: float32Type, Shape: tensor.Shape{300, 20}}
	file := &meteredFile{ReaderAt: bytes.NewReader(make([]byte, meta.Bytes())), limit: int64(meta.Bytes() / 2)}
	out := must(Pad(blockio.FromFile(meta, file), Uniform([][2]int{{1, 1}, {1, 1}}, Side{Mode: Mean})))
	scope := work.NewScope(t.Context(), work.NewBudget(3, 256, 1<<20))
	err := out.Producer(scope.Budget())(scope, func(tensor.Block) error { return nil })
	if !errors.Is(err, errWornOut) {
		t.Errorf("the error is %v", err)
	}
}

// Each worker would hold 8 MiB for a row of 1 MiB: four copies, and two as float64.
func TestAMeanKeepsRowsWholeOnlyIfTheirSumsFit(t *testing.T) {
	for row, wantWhole := range map[int]bool{260_000: false, 140_000: true} {
		meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 4}, Shape: tensor.Shape{3, row}}
		out := must(Pad(tensor.FromReader(meta, tensor.Constant(nil)), Uniform([][2]int{{1, 1}, {}}, Side{Mode: Mean})))
		scope := work.NewScope(t.Context(), work.NewBudget(2, 512<<10, 16<<20))
		var sawWhole atomic.Bool
		err := out.Producer(scope.Budget())(scope, func(b tensor.Block) error {
			if b.Shape[1] == row {
				sawWhole.Store(true)
			}
			return nil
		})
		if err != nil || sawWhole.Load() != wantWhole {
			t.Errorf("rows of %d: whole is %v, and the error is %v", row, sawWhole.Load(), err)
		}
	}
}
