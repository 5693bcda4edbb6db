package hint

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

// A sparseFile is zeros but for a few bytes, so it can be large. It counts what is read of it.
type sparseFile struct {
	ones []int // offsets
	read atomic.Int64
}

func (f *sparseFile) ReadAt(p []byte, offset int64) (int, error) {
	clear(p)
	for _, one := range f.ones {
		if i := one - int(offset); i >= 0 && i < len(p) {
			p[i] = 1
		}
	}
	f.read.Add(int64(len(p)))
	return len(p), nil
}

// sparse returns an array of 8-byte items that is 1 at some indices, and otherwise 0.
func sparse(shape tensor.Shape, order tensor.Order, ones ...[]int) (tensor.Array, *sparseFile) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 8}, Shape: shape, Order: order}
	file := new(sparseFile)
	for _, index := range ones {
		file.ones = append(file.ones, meta.Layout().Box(index, nil).Offset)
	}
	return blockio.FromFile(meta, file), file
}

func processScope(t *testing.T) *work.Scope {
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	return scope
}

func TestLargeSparseArrays(t *testing.T) {
	shape := tensor.Shape{8, 16, 256, 256} // 64 MiB, so that one comparison is not negligible
	want, _ := sparse(shape, tensor.C, []int{5, 3, 100, 30}, []int{6, 9, 7, 200})
	for _, c := range []struct {
		shape tensor.Shape
		order tensor.Order
		ones  [][]int
		hint  compare.Hint
	}{
		{tensor.Shape{8, 256, 256, 16}, tensor.C, [][]int{{5, 100, 30, 3}, {6, 7, 200, 9}}, compare.Hint{Kind: compare.Transpose, List: []int{0, 3, 1, 2}}},
		{tensor.Shape{256, 256, 16, 8}, tensor.Fortran, [][]int{{30, 100, 3, 5}, {200, 7, 9, 6}}, compare.Hint{Kind: compare.Transpose, List: []int{3, 2, 1, 0}}},
		{tensor.Shape{128, 256, 256}, tensor.Fortran, [][]int{{83, 100, 30}, {105, 7, 200}}, compare.Hint{Kind: compare.Reshape, List: shape}},
		{shape, tensor.C, [][]int{{5, 3, 155, 225}, {6, 9, 248, 55}}, compare.Hint{Kind: compare.Flip, List: []int{2, 3}}},
		{shape, tensor.C, [][]int{{5, 3, 104, 26}, {6, 9, 11, 196}}, compare.Hint{Kind: compare.Shift, List: []int{0, 0, 4, -4}}},
	} {
		got, _ := sparse(c.shape, c.order, c.ones...)
		if found := ask(t, processScope(t), Question{Got: got, Want: want}); !sameHint(found, c.hint) {
			t.Errorf("the hint is %v, want %v", found, c.hint)
		}
	}
}

// The first mismatches are all background in want, so only got's side of them refutes anything.
func TestBothCellsOfAWitnessCount(t *testing.T) {
	var gotOnes, wantOnes [][]int
	for column := range 20 {
		gotOnes = append(gotOnes, []int{3, 5, 100, column})
		wantOnes = append(wantOnes, []int{4, 10, 155, 255 - column})
	}
	shape := tensor.Shape{8, 16, 256, 256}
	got, _ := sparse(shape, tensor.C, gotOnes...)
	want, _ := sparse(shape, tensor.C, wantOnes...)
	found := ask(t, processScope(t), Question{Got: got, Want: want})
	if !sameHint(found, compare.Hint{Kind: compare.Flip, List: []int{0, 1, 2, 3}}) {
		t.Errorf("the hint is %v", found)
	}
}

// The shifts (1, 0) and (1, 1) both pair the stripes, and fail at different cells near the end.
func TestAFruitlessSearchReadsAboutOnce(t *testing.T) {
	var gotOnes, wantOnes [][]int
	for column := range 64 {
		gotOnes = append(gotOnes, []int{11, column})
		wantOnes = append(wantOnes, []int{10, column})
	}
	shape := tensor.Shape{1 << 17, 64}
	got, file := sparse(shape, tensor.C, append(gotOnes, []int{1<<17 - 19, 11}, []int{1<<17 - 9, 30})...)
	want, _ := sparse(shape, tensor.C, append(wantOnes, []int{1<<17 - 20, 10})...)
	found := ask(t, processScope(t), Question{Got: got, Want: want})
	searched := float64(file.read.Load())/float64(got.Bytes()) - 1
	if found.Kind != compare.NoHint || searched < 0.9 || searched > 1.05 {
		t.Errorf("found %v, and read the array %.2f times to do so", found, searched)
	}
}

func TestManyAxesOfOneLength(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	shape := slices.Concat(slices.Repeat(tensor.Shape{2}, 14), tensor.Ones(18))
	got := newGrid(shape, func([]int) int { return r.IntN(256) })
	axes := slices.Concat(r.Perm(14), tensor.Fortran.Axes(32)[14:])
	blank := newGrid(shape, func([]int) int { return 0 })
	speck := grid{shape, slices.Clone(blank.values)}
	speck.values[0] = 1 // no transpose moves it, and no start of one is refuted
	for _, c := range []struct {
		got, want grid
		hint      compare.Hint
	}{
		{got, got.transposed(axes), compare.Hint{Kind: compare.Transpose, List: axes}},
		{got, got.flipped([]int{1, 5, 13}), compare.Hint{Kind: compare.Flip, List: []int{1, 5, 13}}},
		{got, blank, compare.Hint{}},
		{speck, speck.flipped([]int{3}), compare.Hint{Kind: compare.Flip, List: []int{3}}},
	} {
		q := Question{Got: c.got.file(r, uint8Type), Want: c.want.file(r, uint8Type)}
		if found := ask(t, processScope(t), q); !sameHint(found, c.hint) {
			t.Errorf("the hint is %v, want %v", found, c.hint)
		}
	}
}

// No few cells can prove that more than a share of them differ.
func TestAShiftIsFoundUnderALargeAllowance(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	meta := tensor.Meta{DType: uint8Type, Shape: tensor.Shape{4, 8, 128, 128}}
	want := tensortest.Cells{Meta: meta, Data: tensortest.Bytes(r, meta.Bytes())}
	got := tensortest.Cells{Meta: meta, Data: slices.Concat(make([]byte, 2*128+2), want.Data)[:meta.Bytes()]}
	for range meta.Bytes() / 25 {
		got.Data[r.IntN(len(got.Data))]++
	}
	found := ask(t, processScope(t), Question{Got: got.File(), Want: want.File(), Allow: allowance(t, "5%")})
	if !sameHint(found, compare.Hint{Kind: compare.Shift, List: []int{0, 0, 2, 2}}) {
		t.Errorf("the hint is %v", found)
	}
}

func TestAReadErrorGivesNoHint(t *testing.T) {
	got := blockio.FromFile(tensor.Meta{DType: uint8Type, Shape: tensor.Shape{4}}, bytes.NewReader(nil))
	want := blockio.FromFile(tensor.Meta{DType: uint8Type, Shape: tensor.Shape{2, 2}}, new(sparseFile))
	found, err := Find(processScope(t), Question{Got: got, Want: want, Result: compare.Result{Reason: compare.Shape}})
	if found.Kind != compare.NoHint || !errors.Is(err, io.EOF) {
		t.Errorf("found %v (%v)", found, err)
	}
}
