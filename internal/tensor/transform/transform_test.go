package transform_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

func withShape(m tensor.Meta, shape tensor.Shape) tensor.Meta {
	m.Shape = shape
	return m
}

func TestCropThenSlice(t *testing.T) {
	for seed, r := range tensortest.Seeds(1000) {
		in := tensortest.Random(r, tensortest.Void(r), tensortest.Shape(r, 40))
		box := tensor.Whole(in.Shape)
		ranges, shape := make([]transform.Range, len(in.Shape)), tensor.Shape{}
		for axis, n := range in.Shape {
			from := r.IntN(n) * r.IntN(2)
			box = box.Along(axis, from, n-from)
			s := transform.Range{Start: r.IntN(n - from), Step: []int{1, 1, 2, 3, -1, -2}[r.IntN(6)], Count: 1, Dropped: r.IntN(5) == 0}
			for next := s.Start + s.Step; !s.Dropped && next >= 0 && next < n-from; next += s.Step {
				s.Count++
			}
			if !s.Dropped {
				shape = append(shape, s.Count)
			}
			ranges[axis] = s
		}
		want := tensortest.Build(withShape(in.Meta, shape), func(index []int) []byte {
			source := slices.Clone(box.Start)
			for axis, s := range ranges {
				source[axis] += s.Start
				if !s.Dropped {
					source[axis] += index[0] * s.Step
					index = index[1:]
				}
			}
			return in.At(source)
		})
		tensortest.Check(t, r, seed, transform.Slice(transform.Crop(in.Array(r), box), ranges), want)
	}
}

func TestASliceOfAComputedArrayComputesNoMoreThanItsBox(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{100, 50}}
	var cells atomic.Int64
	computed := tensor.FromReader(meta, tensor.ReaderFunc(func(b tensor.Block) error {
		cells.Add(int64(b.Shape.Cells()))
		return nil
	}))
	ranges := []transform.Range{{Start: 7, Step: 1, Count: 1, Dropped: true}, {Start: 20, Step: -2, Count: 3}}
	if _, err := transform.Slice(computed, ranges).ReadAll(work.NewScope(t.Context(), work.Budget{})); err != nil || cells.Load() != 5 {
		t.Errorf("%d cells were computed (%v)", cells.Load(), err)
	}
}

func TestInsertAxisThenBroadcast(t *testing.T) {
	for seed, r := range tensortest.Seeds(500) {
		in := tensortest.Random(r, tensortest.Void(r), tensortest.Shape(r, 20))
		axis := r.IntN(len(in.Shape) + 1)
		shape := slices.Insert(slices.Clone(in.Shape), axis, 1)
		for i, n := range shape {
			if n == 1 {
				shape[i] = 1 + r.IntN(3)
			}
		}
		want := tensortest.Build(withShape(in.Meta, shape), func(index []int) []byte {
			source := slices.Delete(slices.Clone(index), axis, axis+1)
			for i, n := range in.Shape {
				source[i] %= n
			}
			return in.At(source)
		})
		tensortest.Check(t, r, seed, transform.Broadcast(transform.InsertAxis(in.Array(r), axis), shape), want)
	}
}

func TestConvertAndInOrder(t *testing.T) {
	from, to := dtype.Type{Kind: dtype.Int, Size: 2, BigEndian: true}, dtype.Type{Kind: dtype.Int, Size: 8}
	for seed, r := range tensortest.Seeds(500) {
		in := tensortest.Random(r, from, tensortest.Shape(r, 100))
		meta := tensor.Meta{DType: to, Shape: in.Shape, Order: r.IntN(2) == 0}
		want := tensortest.Build(meta, func(index []int) []byte {
			return binary.LittleEndian.AppendUint64(nil, uint64(int16(binary.BigEndian.Uint16(in.At(index)))))
		})
		converted, err := transform.Convert(in.Array(r), to)
		if err != nil {
			t.Fatal(err)
		}
		tensortest.Check(t, r, seed, transform.InOrder(converted, meta.Order), want)
	}
}

func TestConvertRefusesAValueThatDoesNotFit(t *testing.T) {
	in := tensor.FromBytes(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{2}}, []byte{1, 200})
	converted, err := transform.Convert(in, dtype.Type{Kind: dtype.Int, Size: 1})
	if err == nil {
		_, err = converted.ReadAll(work.NewScope(t.Context(), work.Budget{}))
	}
	if err == nil || !strings.Contains(err.Error(), "200 does not fit int8") {
		t.Errorf("the error is %v", err)
	}
}

func TestStackOpensEachItemOnceAndFinishesIt(t *testing.T) {
	for seed, r := range tensortest.Seeds(500) {
		d, shape := tensortest.Void(r), tensortest.Shape(r, 30)
		cells, arrays := make([]tensortest.Cells, 1+r.IntN(8)), []tensor.Array{}
		var opened, finished atomic.Int64
		for i := range cells {
			cells[i] = tensortest.Random(r, d, shape)
			array := cells[i].Array(r)
			arrays = append(arrays, tensor.New(array.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
				if opened.Add(1)-finished.Load() > 4 {
					t.Errorf("seed %d: more items are open than there are workers", seed)
				}
				scope.OnFinish(func() error {
					finished.Add(1)
					return nil
				})
				return array.Open(scope, access)
			}))
		}
		stack, err := transform.Stack(transform.Items{
			Count: len(cells), DType: d, Shape: shape, Streamed: r.IntN(2) == 0, AreFortran: r.IntN(3) > 0,
			At: func(i int) (tensor.Array, error) { return arrays[i], nil },
		})
		if err != nil {
			t.Fatal(err)
		}
		meta := tensor.Meta{DType: d, Shape: slices.Concat(tensor.Shape{len(cells)}, shape)}
		tensortest.Check(t, r, seed, stack, tensortest.Build(meta, func(index []int) []byte { return cells[index[0]].At(index[1:]) }))
		if opened.Load() != int64(len(cells)) || finished.Load() != opened.Load() {
			t.Fatalf("seed %d: %d items were opened %d times and finished %d times", seed, len(cells), opened.Load(), finished.Load())
		}
	}
}

func TestDilate(t *testing.T) {
	for seed, r := range tensortest.Seeds(500) {
		in := tensortest.Random(r, tensortest.Void(r), append(tensortest.Shape(r, 20), 3))
		axis, gap, item := r.IntN(len(in.Shape)), r.IntN(4), tensortest.Bytes(r, in.DType.Size)
		shape := in.Shape.With(axis, in.Shape[axis]*(gap+1)-gap)
		want := tensortest.Build(withShape(in.Meta, shape), func(index []int) []byte {
			if index[axis]%(gap+1) != 0 {
				return item
			}
			return in.At(tensor.Shape(index).With(axis, index[axis]/(gap+1)))
		})
		dilated, err := transform.Dilate(in.Array(r), axis, gap, item)
		if err != nil {
			t.Fatal(err)
		}
		tensortest.Check(t, r, seed, dilated, want)
	}
}
