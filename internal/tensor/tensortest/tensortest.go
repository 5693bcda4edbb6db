// Package tensortest makes random arrays for tests, and reads them in random ways.
package tensortest

import (
	"bytes"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// Scaled is a number of random cases, or under -short an eighth of it, rounded up.
func Scaled[N int | uint64](cases N) N {
	if testing.Short() {
		return (cases + 7) / 8
	}
	return cases
}

// Seeds yields Scaled(count) seeded generators, each with its seed.
func Seeds(count uint64) iter.Seq2[uint64, *rand.Rand] {
	return func(yield func(uint64, *rand.Rand) bool) {
		for seed := range Scaled(count) {
			if !yield(seed, rand.New(rand.NewPCG(seed, 0))) {
				return
			}
		}
	}
}

// Bytes returns n random bytes.
func Bytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

// Shape returns a shape of up to four axes, none of them empty and at most one long.
func Shape(r *rand.Rand, longest int) tensor.Shape {
	shape := make(tensor.Shape, r.IntN(5))
	for i := range shape {
		shape[i] = 1 + r.IntN(5)
	}
	if len(shape) > 0 && r.IntN(2) == 0 {
		shape[r.IntN(len(shape))] = 1 + r.IntN(longest)
	}
	return shape
}

// Void returns a dtype of one of the sizes that the copy kernels tell apart.
func Void(r *rand.Rand) dtype.Type {
	sizes := []int{1, 1, 2, 3, 4, 5, 8, 12, 16, 24, 40}
	return dtype.Type{Kind: dtype.Void, Size: sizes[r.IntN(len(sizes))]}
}

// Layout returns a layout of the shape within a larger array, with some axes reversed,
// and the size of that array.
func Layout(r *rand.Rand, shape tensor.Shape, item int) (tensor.Layout, int) {
	outer := slices.Clone(shape)
	for axis := range outer {
		outer[axis] += r.IntN(3) * r.IntN(3)
	}
	l := tensor.Packed(outer, r.IntN(4) == 0, item)
	for axis, n := range shape {
		l = l.Slice(axis, r.IntN(outer[axis]-n+1), n)
		if r.IntN(4) == 0 {
			l = l.Flip(axis)
		}
	}
	return l, outer.Cells() * item
}

// Indices yields every index of a shape, in C order. The slice is reused.
func Indices(shape tensor.Shape) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		index := make([]int, len(shape))
		for i := range shape.Cells() {
			for axis, n := range slices.Backward(shape) {
				index[axis] = i % n
				i /= n
			}
			if !yield(index) {
				return
			}
		}
	}
}

// Cells is an array that a test holds whole, as its slow reference.
type Cells struct {
	tensor.Meta
	Data []byte
}

// Random returns random cells in a random memory order.
func Random(r *rand.Rand, d dtype.Type, shape tensor.Shape) Cells {
	m := tensor.Meta{DType: d, Shape: shape, Order: r.IntN(2) == 0}
	return Cells{m, Bytes(r, m.Bytes())}
}

// Build makes cells one at a time.
func Build(m tensor.Meta, cell func(index []int) []byte) Cells {
	c := Cells{m, make([]byte, m.Bytes())}
	for index := range Indices(m.Shape) {
		copy(c.At(index), cell(index))
	}
	return c
}

// At returns the bytes of one cell.
func (c Cells) At(index []int) []byte {
	position := 0
	for axis, i := range index {
		position += i * c.Order.Stride(c.Shape, axis)
	}
	return c.Data[position*c.DType.Size:][:c.DType.Size]
}

// Array returns the cells as a file or as a stream, at random. It can be opened once.
func (c Cells) Array(r *rand.Rand) tensor.Array {
	if r.IntN(2) == 0 {
		return blockio.FromStream(c.Meta, bytes.NewReader(c.Data))
	}
	return c.File()
}

// File returns the cells as a file.
func (c Cells) File() tensor.Array { return blockio.FromFile(c.Meta, bytes.NewReader(c.Data)) }

// Scope returns a scope with a few workers and tiny blocks. Now and then it has no
// scratch memory, and so uses temporary files.
func Scope(t testing.TB, r *rand.Rand) *work.Scope {
	budget := work.NewBudget(1+r.IntN(3), 8<<r.IntN(9), min(1, r.IntN(10))<<20)
	scope := work.NewScope(t.Context(), budget)
	t.Cleanup(scope.Close)
	return scope
}

// Stream returns the bytes that writing an array to a pipe gives.
func Stream(t testing.TB, scope *work.Scope, a tensor.Array) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := blockio.Stream(scope, &out, a); err != nil {
		t.Fatalf("writing %+v: %v", a.Meta, err)
	}
	return out.Bytes()
}

// Save returns the bytes that writing an array to a file gives.
func Save(t testing.TB, scope *work.Scope, a tensor.Array) []byte {
	t.Helper()
	var out file
	if err := blockio.Stream(scope, &out, a); err != nil {
		t.Fatalf("writing %+v: %v", a.Meta, err)
	}
	if i := slices.IndexFunc(out.writes, func(count int) bool { return count != 1 }); i >= 0 {
		t.Fatalf("writing %+v: byte %d is written %d times", a.Meta, i, out.writes[i])
	}
	return out.Bytes()
}

// A file is an output that takes bytes in any order.
type file struct {
	bytes.Buffer
	writes []int // how often each byte of a gap was written
}

func (f *file) FillGap(size int, fill func(io.WriterAt) error) error {
	f.Write(make([]byte, size))
	f.writes = make([]int, size)
	return fill(f)
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	for i := range p {
		f.writes[int(offset)+i]++
	}
	return copy(f.Bytes()[offset:], p), nil
}

// Check fails the test unless writing an array in a random scope gives the wanted cells.
func Check(t testing.TB, r *rand.Rand, seed uint64, got tensor.Array, want Cells) {
	t.Helper()
	if !got.Meta.Equal(want.Meta) {
		t.Fatalf("seed %d: the array is %+v, want %+v", seed, got.Meta, want.Meta)
	}
	write := Stream
	if seed%2 == 0 {
		write = Save
	}
	if !bytes.Equal(write(t, Scope(t, r), got), want.Data) {
		t.Fatalf("seed %d: wrong cells in %+v", seed, got.Meta)
	}
}

// A CountingFile counts what one worker reads of it.
type CountingFile struct {
	*bytes.Reader
	BytesRead, Calls int
}

// ReadAt reads, and counts.
func (f *CountingFile) ReadAt(p []byte, offset int64) (int, error) {
	f.BytesRead += len(p)
	f.Calls++
	return f.Reader.ReadAt(p, offset)
}
