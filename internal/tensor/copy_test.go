package tensor

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
)

func randomBytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n, n+16*r.IntN(2)) // spare capacity allows the vector path
	for i := range b {
		b[i] = byte(r.Uint32())
	}
	return b
}

func randomShape(r *rand.Rand) Shape {
	shape := make(Shape, r.IntN(5))
	for i := range shape {
		shape[i] = 1 + r.IntN(5)
	}
	if len(shape) > 0 && r.IntN(2) == 0 {
		shape[r.IntN(len(shape))] = 1 + r.IntN(300)
	}
	return shape
}

// randomView is a view of the shape within a larger array, with some axes reversed.
func randomView(r *rand.Rand, shape Shape, item int) View {
	outer := slices.Clone(shape)
	for axis := range outer {
		outer[axis] += r.IntN(3) * r.IntN(3)
	}
	l := Packed(outer, r.IntN(4) == 0, item)
	for axis, n := range shape {
		if l = l.Slice(axis, r.IntN(outer[axis]-n+1), n); r.IntN(4) == 0 {
			l = l.Flip(axis)
		}
	}
	return View{l, randomBytes(r, outer.Cells()*item)}
}

func slowCopy(dst, src View) {
	for box := range Runs(Whole(dst.Shape), C, 1).All() {
		from := src.Offset
		for axis, i := range box.Start {
			from += i % src.Shape[axis] * src.Strides[axis]
		}
		copy(dst.Data[dst.Box(box.Start, nil).Offset:][:dst.Item], src.Data[from:])
	}
}

func randomItem(r *rand.Rand) int { return []int{1, 1, 2, 3, 4, 5, 8, 12, 16, 24, 40}[r.IntN(11)] }

func TestCopyMatchesCellByCell(t *testing.T) {
	for seed := range uint64(4000) {
		r := rand.New(rand.NewPCG(seed, 0))
		shape, item := randomShape(r), randomItem(r)
		from := slices.Clone(shape)
		for axis := range from {
			if r.IntN(5) == 0 {
				from[axis] = 1
			}
		}
		dst, src := randomView(r, shape, item), randomView(r, from, item)
		want := View{dst.Layout, slices.Clone(dst.Data)}
		slowCopy(want, src)
		if Copy(dst, src); !bytes.Equal(dst.Data, want.Data) {
			t.Fatalf("seed %d: %+v from %+v", seed, dst.Layout, src.Layout)
		}
	}
}

func TestCopyWithinOneBuffer(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		shape := append(randomShape(r), 1)
		axis, n := r.IntN(len(shape)), 1+r.IntN(4)
		v := randomView(r, shape.With(axis, 2*n), randomItem(r))
		dst, src := v.Slice(axis, n, n), v.Slice(axis, 0, n).Flip(axis)
		want := slices.Clone(v.Data)
		slowCopy(View{dst, want}, View{src, want})
		if Copy(View{dst, v.Data}, View{src, v.Data}); !bytes.Equal(v.Data, want) {
			t.Fatalf("seed %d: %+v from %+v", seed, dst, src)
		}
	}
}

type scatteringFile struct{ *bytes.Reader }

func (f scatteringFile) ReadRunsAt(runs [][]byte, offset int64) error {
	for _, run := range runs {
		if _, err := f.ReadAt(run, offset); err != nil {
			return err
		}
		offset += int64(len(run))
	}
	return nil
}

func TestArrayReadsAnyBox(t *testing.T) {
	for seed := range uint64(1000) {
		r := rand.New(rand.NewPCG(seed, 2))
		shape, item := randomShape(r), randomItem(r)
		if shape.Cells() < 500 && r.IntN(3) == 0 {
			item = 700 // makes gaps worth skipping, and boxes larger than the staging buffer
		}
		file, dst := randomView(r, shape, item), randomView(r, shape, item)
		array := Array{Layout: file.Layout, File: bytes.NewReader(file.Data)}
		if r.IntN(2) == 0 {
			array.File = scatteringFile{bytes.NewReader(file.Data)}
		}
		want := View{dst.Layout, slices.Clone(dst.Data)}
		slowCopy(want, file)
		if err := array.Read(Tile{View: dst, Start: Whole(shape).Start}); err != nil || !bytes.Equal(dst.Data, want.Data) {
			t.Fatalf("seed %d: %v: %+v from %+v", seed, err, dst.Layout, file.Layout)
		}
	}
}

func TestStreamWritesInOrder(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 3))
		m := Meta{dtype.Type{Kind: dtype.Void, Size: randomItem(r)}, randomShape(r), r.IntN(2) == 0}
		data := randomBytes(r, m.Bytes())
		array := Array{Layout: Packed(m.Shape, m.Order, m.DType.Size), File: bytes.NewReader(data)}
		var out bytes.Buffer
		if err := Stream(&out, array, m, Budget{Workers: 1 + r.IntN(4), Block: 1 + r.IntN(100)}); err != nil || !bytes.Equal(out.Bytes(), data) {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestReorder(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 4))
		m := Meta{dtype.Type{Kind: dtype.Void, Size: randomItem(r)}, randomShape(r), C}
		src := View{Packed(m.Shape, Fortran, m.DType.Size), randomBytes(r, m.Bytes())}
		want := View{Packed(m.Shape, C, m.DType.Size), make([]byte, m.Bytes())}
		slowCopy(want, src)
		store, err := os.Create(filepath.Join(t.TempDir(), "store"))
		if err == nil {
			_, err = Reorder(store, Array{Layout: src.Layout, File: bytes.NewReader(src.Data)}, m, Budget{Workers: 2, Block: 100})
		}
		if err = errors.Join(err, store.Close()); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(store.Name()); !bytes.Equal(got, want.Data) {
			t.Fatalf("seed %d: %v", seed, m)
		}
	}
}

type failingAt int

var errUnreadable = errors.New("unreadable")

func (f failingAt) Read(t Tile) error {
	if t.Start[0] == int(f) {
		return errUnreadable
	}
	return Constant{1}.Read(t)
}

func TestStreamWritesNothingPastAnError(t *testing.T) {
	var out bytes.Buffer
	err := Stream(&out, failingAt(500), Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: Shape{1000}}, Budget{Workers: 4, Block: 10})
	if !errors.Is(err, errUnreadable) || out.Len() != 500 {
		t.Errorf("wrote %d bytes and returned %v", out.Len(), err)
	}
}
