package compare

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// vector packs values as a 1-D array.
func vector[T any](t *testing.T, d dtype.Type, values ...T) tensor.Array {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		t.Fatal(err)
	}
	return tensor.FromBytes(tensor.Meta{DType: d, Shape: tensor.Shape{len(data) / d.Size}}, data)
}

func mustCompare(t *testing.T, got, want tensor.Array, opt Options) Result {
	t.Helper()
	result, err := Arrays(work.NewScope(t.Context(), work.Budget{}), got, want, opt)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var uint8Type = dtype.Type{Kind: dtype.Uint, Size: 1}

func TestOnlyAFinishedComparisonSaysEqual(t *testing.T) {
	if (Result{}).Equal() || (Pair{}).Equal() || MissingPair("a", true).Equal() {
		t.Error("equal with no comparison")
	}
	a, empty := vector[byte](t, uint8Type, 1, 2), vector[byte](t, uint8Type)
	if !mustCompare(t, a, a, Options{}).Equal() || !mustCompare(t, empty, empty, Options{}).Equal() {
		t.Error("an array is not equal to itself")
	}
	if result := mustCompare(t, empty, a, Options{}); result.Equal() || result.Reason != Shape {
		t.Errorf("different shapes gave %+v", result)
	}
	damage := errors.New("damaged at its end")
	damaged := tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		scope.OnFinish(func() error { return damage })
		return a.Open(scope, access)
	})
	result, err := Arrays(work.NewScope(t.Context(), work.Budget{}), a, damaged, Options{})
	if result.Equal() || !errors.Is(err, damage) {
		t.Errorf("a failed check gave %+v and %v", result, err)
	}
}

func TestZeroOptionsKeepTheFirstAndWorstMismatch(t *testing.T) {
	result := mustCompare(t, vector[byte](t, uint8Type, 0, 1, 9, 9), vector[byte](t, uint8Type, 0, 0, 0, 0), Options{})
	if len(result.First) != 1 || result.First[0].Index[0] != 1 || result.Worst.Index[0] != 2 {
		t.Errorf("found %+v", result)
	}
}

func TestTolerancesApplyToTimedeltasButNotToDates(t *testing.T) {
	for kind, mismatches := range map[dtype.Kind]int{dtype.Datetime: 1, dtype.Timedelta: 0} {
		d := dtype.Type{Kind: kind, Size: 8, Unit: dtype.TimeUnit{Name: "s", Count: 1}}
		got, want := vector[int64](t, d, 5, 8, dtype.NaT), vector[int64](t, d, 5, 6, dtype.NaT)
		result := mustCompare(t, got, want, Options{Rule: Rule{Atol: Distance{High: 10}}})
		if result.Mismatched != mismatches || result.MaxAbs.High != 2 || result.CanPass() != (mismatches == 0) {
			t.Errorf("%v: found %+v", d, result)
		}
		result = mustCompare(t, got, want, Options{Rule: Rule{NaNDiffers: true}})
		if result.Mismatched != 2 {
			t.Errorf("%v: %d mismatches when NaT differs, want 2", d, result.Mismatched)
		}
	}
}

func TestTolerancesCoverTheImaginaryPart(t *testing.T) {
	d := dtype.Type{Kind: dtype.Complex, Size: 16}
	for _, c := range []struct {
		got, want complex128
		rule      Rule
		equal     bool
	}{
		{1 + 5i, 1, Rule{Atol: Distance{High: 4}}, false},
		{1 + 5i, 1, Rule{Atol: Distance{High: 5}}, true},
		{3 + 4i, 0, Rule{Atol: Distance{High: 5 - 1e-15}}, false},
		{3 + 4i, 0, Rule{Atol: Distance{High: 5}}, true},
		{6 + 8i, 3 + 4i, Rule{Atol: Distance{High: 2.5}, Rtol: Distance{High: 0.5}}, true},
		{6 + 8i, 3 + 4i, Rule{Atol: Distance{High: 2.5 - 1e-15}, Rtol: Distance{High: 0.5}}, false},
		{1 + 2i, 1 + 1i, Rule{ULP: 3}, false},
	} {
		result := mustCompare(t, vector(t, d, c.got), vector(t, d, c.want), Options{Rule: c.rule})
		if result.Equal() != c.equal {
			t.Errorf("%+v: found %+v", c, result)
		}
	}
}

func TestBitwiseTellsZerosApart(t *testing.T) {
	d := dtype.Type{Kind: dtype.Float, Size: 8}
	got, want := vector(t, d, math.Copysign(0, -1)), vector(t, d, 0.0)
	if !mustCompare(t, got, want, Options{}).Equal() || mustCompare(t, got, want, Options{Rule: Rule{Bitwise: true}}).Equal() {
		t.Error("-0 must equal +0, except bitwise")
	}
}

func TestStreamsInDifferentMemoryOrders(t *testing.T) {
	for seed, r := range tensortest.Seeds(20) {
		got := tensortest.Random(r, uint8Type, tensor.Shape{100 + r.IntN(50), 100 + r.IntN(50)})
		meta := got.Meta
		meta.Order = !meta.Order
		want := tensortest.Build(meta, got.At)
		changed := []int{10 + r.IntN(10), 50}
		want.At(changed)[0]++
		stream := func(c tensortest.Cells) tensor.Array { return blockio.FromStream(c.Meta, bytes.NewBuffer(c.Data)) }
		result, err := Arrays(tensortest.Scope(t, r), stream(got), stream(want), Options{})
		if err != nil || result.Mismatched != 1 || !slices.Equal(result.Worst.Index, changed) {
			t.Fatalf("seed %d: %d mismatches, the worst at %v (%v); want one at %v", seed, result.Mismatched, result.Worst.Index, err, changed)
		}
		if rim := result.Rim(got.Shape); rim != changed[0]+1 {
			t.Fatalf("seed %d: a rim of %d for a mismatch at %v", seed, rim, changed)
		}
	}
}

// Reading in one side's order would give the right result, but would read the
// other side a few bytes at a time.
func TestDifferentMemoryOrdersAreReadInBlocksLongOnBothAxes(t *testing.T) {
	meta := tensor.Meta{DType: uint8Type, Shape: tensor.Shape{256, 256}, Order: tensor.C}
	got := tensor.FromReader(meta, tensor.Constant(nil))
	meta.Order = tensor.Fortran
	want := tensor.FromReader(meta, tensor.ReaderFunc(func(b tensor.Block) error {
		if slices.Min(b.Shape) < 32 {
			return fmt.Errorf("read a thin block of %v", b.Shape)
		}
		return tensor.Constant(nil).Read(b)
	}))
	scope := work.NewScope(t.Context(), work.NewBudget(1, 1024, 0))
	if result, err := Arrays(scope, got, want, Options{}); !result.Equal() {
		t.Errorf("found %+v (%v)", result, err)
	}
}

func TestATransposedArrayIsReadInBlocksLongInBothLayouts(t *testing.T) {
	longOn := func(shape tensor.Shape) tensor.Array {
		return tensor.FromReader(tensor.Meta{DType: uint8Type, Shape: shape}, tensor.ReaderFunc(func(b tensor.Block) error {
			if b.Shape[2] < 32 {
				return fmt.Errorf("read a thin block of %v", b.Shape)
			}
			return tensor.Constant(nil).Read(b)
		}))
	}
	scope := work.NewScope(t.Context(), work.NewBudget(1, 1024, 0))
	got, want := longOn(tensor.Shape{64, 512, 256}), longOn(tensor.Shape{64, 256, 512})
	if result, err := Arrays(scope, got, want, Options{Transpose: []int{0, 2, 1}}); !result.Equal() {
		t.Errorf("found %+v (%v)", result, err)
	}
}
