package blockio_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

var uint8Type = dtype.Type{Kind: dtype.Uint, Size: 1}

type scatteringFile struct {
	*bytes.Reader
	calls *int
}

func (f scatteringFile) ScatterAt(parts [][]byte, offset int64) error {
	*f.calls++
	for _, part := range parts {
		if _, err := f.ReadAt(part, offset); err != nil {
			return err
		}
		offset += int64(len(part))
	}
	return nil
}

// A holdingFile has two of every three chunks in memory.
type holdingFile struct {
	*bytes.Reader
	content []byte
	chunk   int
}

func (f holdingFile) HeldFrom(offset int64) []byte {
	number := int(offset) / f.chunk
	if number%3 == 2 {
		return nil
	}
	return f.content[offset:min((number+1)*f.chunk, len(f.content))]
}

// A mappingFile fails every other time, once it has given wrong bytes.
type mappingFile struct {
	*bytes.Reader
	content []byte
	sizes   *[]int
}

func (f mappingFile) Map(offset int64, size int, use func([]byte)) bool {
	*f.sizes = append(*f.sizes, size)
	if len(*f.sizes)%2 == 0 {
		use(make([]byte, size))
		return false
	}
	use(f.content[offset:][:size:size])
	return true
}

func TestShortRowsComeFromMappingsOfALimitedSize(t *testing.T) {
	const rows, columns, first, width = 9000, 1000, 70, 30
	content := tensortest.Bytes(rand.New(rand.NewPCG(1, 0)), rows*columns)
	var sizes []int
	array := blockio.FromFile(tensor.Meta{DType: uint8Type, Shape: tensor.Shape{rows, columns}}, mappingFile{bytes.NewReader(content), content, &sizes})
	reader, _ := array.Open(work.NewScope(t.Context(), work.Budget{}), tensor.Access{})
	got := tensor.NewBlock(tensor.Box{Start: []int{0, first}, Shape: tensor.Shape{rows, width}}, tensor.Fortran, 1)
	if err := reader.Read(got.Block); err != nil {
		t.Fatal(err)
	}
	for i, cell := range got.Bytes() {
		if row, column := i%rows, first+i/rows; cell != content[row*columns+column] {
			t.Fatalf("cell %d, %d is wrong", row, column)
		}
	}
	if len(sizes) < 2 || slices.Max(sizes) > 2<<20 {
		t.Errorf("mapped %v bytes", sizes)
	}
}

func TestTheGapsBetweenPiecesCountTowardsAMapping(t *testing.T) {
	shape := tensor.Shape{6, 3000, 1000}
	content := make([]byte, shape.Cells())
	var sizes []int
	array := blockio.FromFile(tensor.Meta{DType: uint8Type, Shape: shape}, mappingFile{bytes.NewReader(content), content, &sizes})
	reader, _ := array.Open(work.NewScope(t.Context(), work.Budget{}), tensor.Access{})
	err := reader.Read(tensor.NewBlock(tensor.Whole(tensor.Shape{6, 300, 10}), tensor.C, 1).Block)
	if err != nil || len(sizes) == 0 || slices.Max(sizes) > 2<<20 {
		t.Errorf("mapped %v bytes (%v)", sizes, err)
	}
}

func TestFileReadsAnyBoxIntoAnyLayout(t *testing.T) {
	scattered := 0
	for seed, r := range tensortest.Seeds(1500) {
		shape, item := tensortest.Shape(r, 300), tensortest.Void(r).Size
		if shape.Cells() < 500 && r.IntN(3) == 0 {
			item = 700 // makes gaps worth skipping, and boxes larger than the staging buffer
		}
		place, fileSize := tensortest.Layout(r, shape, item)
		content := tensortest.Bytes(r, fileSize)
		var data io.ReaderAt = bytes.NewReader(content)
		switch r.IntN(3) {
		case 0:
			data = scatteringFile{bytes.NewReader(content), &scattered}
		case 1:
			data = holdingFile{bytes.NewReader(content), content, 1 + r.IntN(fileSize+1)}
		}
		reader, _ := blockio.FromFile(tensor.Meta{DType: uint8Type}, data).Open(tensortest.Scope(t, r), tensor.Access{})
		file := reader.(blockio.File)
		file.Layout = place

		dst, dstSize := tensortest.Layout(r, shape, item)
		got := tensortest.Bytes(r, dstSize)
		want := slices.Clone(got)
		for index := range tensortest.Indices(shape) {
			copy(want[dst.Box(index, nil).Offset:][:item], content[place.Box(index, nil).Offset:])
		}
		err := file.Read(tensor.Block{View: tensor.NewView(dst, got), Start: make([]int, len(shape))})
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("seed %d: %v: %+v from %+v", seed, err, dst, place)
		}
	}
	if scattered == 0 {
		t.Error("no read was scattered")
	}
}

func TestStreamWritesInOrder(t *testing.T) {
	for seed, r := range tensortest.Seeds(300) {
		cells := tensortest.Random(r, tensortest.Void(r), tensortest.Shape(r, 100))
		tensortest.Check(t, r, seed, cells.Array(r), cells)
	}
}

func TestTheZeroBudgetWritesEverything(t *testing.T) {
	scope := work.NewScope(t.Context(), work.Budget{})
	cells := tensor.FromBytes(tensor.Meta{DType: uint8Type, Shape: tensor.Shape{3}}, []byte("abc"))
	if got := tensortest.Stream(t, scope, cells); string(got) != "abc" || scope.Meter().Bytes.Load() != 3 {
		t.Errorf("wrote %q and counted %d", got, scope.Meter().Bytes.Load())
	}
}

func TestStreamWritesNothingPastAnError(t *testing.T) {
	errUnreadable := errors.New("unreadable")
	array := tensor.FromReader(tensor.Meta{DType: uint8Type, Shape: tensor.Shape{1000}}, tensor.ReaderFunc(func(b tensor.Block) error {
		if b.Start[0] == 500 {
			return errUnreadable
		}
		return tensor.Constant{1}.Read(b)
	}))
	var out bytes.Buffer
	err := blockio.Stream(work.NewScope(t.Context(), work.NewBudget(4, 10, 0)), &out, array)
	if !errors.Is(err, errUnreadable) || out.Len() != 500 {
		t.Errorf("wrote %d bytes and returned %v", out.Len(), err)
	}
}

func TestReadsFailOnceCancelled(t *testing.T) {
	meta := tensor.Meta{DType: uint8Type, Shape: tensor.Shape{4}}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, array := range []tensor.Array{blockio.FromFile(meta, bytes.NewReader(make([]byte, 4))), blockio.FromStream(meta, bytes.NewReader(make([]byte, 4)))} {
		if _, err := array.ReadAll(work.NewScope(ctx, work.Budget{})); !errors.Is(err, context.Canceled) {
			t.Errorf("the read gave %v", err)
		}
	}
}
