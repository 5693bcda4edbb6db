package npy

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// arrayInFile saves data as an array that starts base bytes into a real file.
func arrayInFile(t *testing.T, base int, data []byte) (*arrayData, *os.File) {
	t.Helper()
	header := EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{len(data)}})
	file, err := os.Create(filepath.Join(t.TempDir(), "a.npy"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	if _, err := file.WriteAt(slices.Concat(header, data), int64(base)); err != nil {
		t.Fatal(err)
	}
	array, err := NewFileReader("a.npy", io.NewSectionReader(file, int64(base), int64(len(header)+len(data)))).Next()
	if err != nil {
		t.Fatal(err)
	}
	return (*arrayData)(array), file
}

func TestScatterReadsTheRightBytes(t *testing.T) {
	const offset = 24
	for _, c := range []struct{ base, rows, rowBytes int }{
		{0, 8, 16 << 10},
		{1000, 8, 8 << 10},
		{1000, 2500, 16}, // more rows than one system call takes
	} {
		data := tensortest.Bytes(rand.New(rand.NewPCG(1, 0)), offset+c.rows*c.rowBytes)
		array, _ := arrayInFile(t, c.base, data)
		got := make([]byte, c.rows*c.rowBytes)
		if err := array.ScatterAt(slices.Collect(slices.Chunk(got, c.rowBytes)), offset); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(got, data[offset:]) {
			t.Errorf("%+v: wrong bytes", c)
		}
	}
}

func TestScatterNoticesAFileThatShrank(t *testing.T) {
	array, file := arrayInFile(t, 0, make([]byte, 2000))
	if err := file.Truncate(1500); err != nil {
		t.Fatal(err)
	}
	err := array.ScatterAt([][]byte{make([]byte, 1000), make([]byte, 1000)}, 0)
	if err == nil || !strings.Contains(err.Error(), "a.npy: truncated") {
		t.Errorf("got %v", err)
	}
}
