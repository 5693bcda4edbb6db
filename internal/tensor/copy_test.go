package tensor_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// randomView returns a view within a larger array of random bytes, and those bytes.
// Most are in borrowed memory, which allows the vector path.
func randomView(r *rand.Rand, shape tensor.Shape, item int) (tensor.View, []byte) {
	layout, size := tensortest.Layout(r, shape, item)
	memory := tensortest.Bytes(r, size)
	if r.IntN(4) == 0 {
		return tensor.NewView(layout, memory), memory
	}
	block := tensor.NewBlock(tensor.Whole(tensor.Shape{size}), tensor.C, 1)
	copy(block.Bytes(), memory)
	return block.With(layout), block.Bytes()
}

func slowCopy(dst tensor.Layout, dstMemory []byte, src tensor.Layout, srcMemory []byte) {
	for index := range tensortest.Indices(dst.Shape) {
		to, from := dst.Offset, src.Offset
		for axis, i := range index {
			to += i * dst.Strides[axis]
			from += i % src.Shape[axis] * src.Strides[axis]
		}
		copy(dstMemory[to:][:dst.Item], srcMemory[from:])
	}
}

func TestCopyMatchesCellByCell(t *testing.T) {
	for seed, r := range tensortest.Seeds(4000) {
		shape, item := tensortest.Shape(r, 300), tensortest.Void(r).Size
		srcShape := slices.Clone(shape)
		for axis := range srcShape {
			if r.IntN(5) == 0 {
				srcShape[axis] = 1
			}
		}
		dst, got := randomView(r, shape, item)
		src, srcMemory := randomView(r, srcShape, item)
		want := slices.Clone(got)
		slowCopy(dst.Layout, want, src.Layout, srcMemory)
		tensor.Copy(dst, src)
		if !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v from %+v", seed, dst.Layout, src.Layout)
		}
	}
}

func TestRowsOfEveryLengthAreCopiedAndNothingElse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for length := 1; length < 1100; length++ {
		shape := tensor.Shape{2, 3, length}
		dst := tensor.Packed(tensor.Shape{2, 4, length + 2}, tensor.C, 1).Box([]int{0, 0, 1}, shape)
		src := tensor.Packed(shape, tensor.C, 1).Flip(1)
		got, srcMemory := tensortest.Bytes(r, 8*(length+2)), tensortest.Bytes(r, shape.Cells())
		want := slices.Clone(got)
		slowCopy(dst, want, src, srcMemory)
		tensor.Copy(tensor.NewView(dst, got), tensor.NewView(src, srcMemory))
		if !bytes.Equal(got, want) {
			t.Fatalf("rows of %d bytes", length)
		}
	}
}

func TestTransposingMatchesCellByCell(t *testing.T) {
	for seed, r := range tensortest.Seeds(400) {
		shape, item := tensor.Shape{1 + r.IntN(140), 1 + r.IntN(3), 1 + r.IntN(140)}, 1<<r.IntN(4)
		dst, src := tensor.Packed(shape, tensor.C, item), tensor.Packed(shape, tensor.Fortran, item)
		if r.IntN(4) == 0 {
			src = src.Flip(2)
		}
		srcMemory := tensortest.Bytes(r, shape.Cells()*item)
		got, want := make([]byte, len(srcMemory)), make([]byte, len(srcMemory))
		slowCopy(dst, want, src, srcMemory)
		tensor.Copy(tensor.NewView(dst, got), tensor.NewView(src, srcMemory))
		if !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v from %+v", seed, dst, src)
		}
	}
}

func TestCopyWithinOneBuffer(t *testing.T) {
	for seed, r := range tensortest.Seeds(2000) {
		shape := append(tensortest.Shape(r, 300), 1)
		axis, n := r.IntN(len(shape)), 1+r.IntN(4)
		v, got := randomView(r, shape.With(axis, 2*n), tensortest.Void(r).Size)
		dst, src := v.Slice(axis, n, n), v.Slice(axis, 0, n).Flip(axis)
		want := slices.Clone(got)
		slowCopy(dst, want, src, want)
		tensor.Copy(v.With(dst), v.With(src))
		if !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %+v from %+v", seed, dst, src)
		}
	}
}

// The vector path rewrites the neighbouring column, so without care one goroutine
// would undo the other's writes.
func TestGoroutinesCanFillNeighbouringColumns(t *testing.T) {
	const rows, rounds = 100_000, 100
	whole := tensor.Whole(tensor.Shape{rows, 2})
	plain := make([]byte, 2*rows, 2*rows+64)
	borrowed := tensor.NewBlock(whole, tensor.C, 1)
	for name, view := range map[string]tensor.View{"borrowed": borrowed.View, "plain": tensor.NewView(borrowed.Layout, plain)} {
		for round := range byte(rounds) {
			var both sync.WaitGroup
			for column := range 2 {
				both.Go(func() {
					_ = tensor.Constant{round}.Read(tensor.Block{View: view, Start: whole.Start}.Along(1, column, 1))
				})
			}
			both.Wait()
			_ = view.Use(func(memory []byte) error {
				if lost := 2*rows - bytes.Count(memory, []byte{round}); lost > 0 {
					t.Fatalf("%s memory: %d writes were lost in round %d", name, lost, round)
				}
				return nil
			})
		}
	}
}

func TestCopyRefusesAViewOutsideItsMemory(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("Copy wrote past the end of a view's memory")
		}
	}()
	layout := tensor.Packed(tensor.Shape{4}, tensor.C, 1)
	tensor.Copy(tensor.NewView(layout, make([]byte, 3, 64)), tensor.NewView(layout, make([]byte, 4)))
}

// The test above needs two free cores to fail. This one does not.
func TestCopyWaitsForAnotherWriter(t *testing.T) {
	block := tensor.NewBlock(tensor.Whole(tensor.Shape{1}), tensor.C, 1)
	var copying sync.WaitGroup
	_ = block.Use(func(memory []byte) error {
		copying.Go(func() { _ = tensor.Constant{1}.Read(block.Block) })
		time.Sleep(20 * time.Millisecond)
		memory[0] = 2
		return nil
	})
	copying.Wait()
	if block.Bytes()[0] != 1 {
		t.Error("Copy wrote while the memory was in use")
	}
}
