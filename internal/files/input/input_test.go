package input_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

var (
	uint8s = dtype.Type{Kind: dtype.Uint, Size: 1}
	square = tensor.Meta{DType: uint8s, Shape: tensor.Shape{2, 2}}
)

// start moves into an empty folder.
func start(t *testing.T) (*work.Scope, *input.Opener) {
	t.Chdir(t.TempDir())
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	unexpected := func(message string) { t.Error(message) }
	scope.SetReporter(work.NewReporter(unexpected, unexpected))
	return scope, input.NewOpener(nil)
}

func arrayFile(m tensor.Meta, cells string) []byte { return append(npy.EncodeHeader(m), cells...) }

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		t.Fatal(err)
	}
}

// writeArchive saves an archive whose one member is x.
func writeArchive(t *testing.T, path string, member []byte) {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"x.npy": {Data: member}}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	write(t, path, file.Bytes())
}

func TestReopenedRefusesAFileThatChanged(t *testing.T) {
	scope, opener := start(t)
	write(t, "a.npy", arrayFile(square, "abcd"))
	array := opener.Reopened(input.ParsePath("a.npy"), square)
	if got := tensortest.Stream(t, scope, array); string(got) != "abcd" {
		t.Fatalf("got %q", got)
	}
	for _, changed := range []tensor.Meta{
		{DType: dtype.Type{Kind: dtype.Int, Size: 1}, Shape: square.Shape},
		{DType: uint8s, Shape: tensor.Shape{1, 4}},
		{DType: uint8s, Shape: square.Shape, Order: tensor.Fortran},
	} {
		write(t, "a.npy", arrayFile(changed, "abcd"))
		_, err := array.Open(scope, tensor.Access{})
		if !strings.Contains(fmt.Sprint(err), "a.npy: it changed") {
			t.Errorf("%+v: got %v", changed, err)
		}
	}
}

func TestOneArrayMeansOne(t *testing.T) {
	scope, opener := start(t)
	two := bytes.Repeat(arrayFile(square, "abcd"), 2)
	write(t, "file.npy", two)
	writeArchive(t, "stream.npz", two)
	for _, path := range []string{"file.npy", "stream.npz", "stream.npz:x"} {
		if _, err := opener.Describe(scope, input.ParsePath(path)); !strings.Contains(fmt.Sprint(err), "several arrays") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestAHeldStreamCanBeReadAgain(t *testing.T) {
	scope, opener := start(t)
	writeArchive(t, "z.npz", arrayFile(square, "abcd"))
	in, err := opener.Open(scope, input.ParsePath("z.npz:x"))
	if err != nil {
		t.Fatal(err)
	}
	held, err := in.Hold(scope)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if got := tensortest.Stream(t, scope, held.Array); string(got) != "abcd" {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnIndexIsNotUsedForAChangedArchive(t *testing.T) {
	scope, opener := start(t)
	for _, side := range []int{2, 2, 30, 30} {
		meta := tensor.Meta{DType: uint8s, Shape: tensor.Shape{side, side}}
		cells := fmt.Sprintf("%*d", side*side, side)
		writeArchive(t, "a.npz", arrayFile(meta, cells))
		for range 2 { // the second time, by the index
			if got := tensortest.Stream(t, scope, opener.Reopened(input.ParsePath("a.npz:x"), meta)); string(got) != cells {
				t.Errorf("got %q", got)
			}
		}
	}
}

func TestWalk(t *testing.T) {
	start(t)
	for _, path := range []string{"in/b.NPZ", "in/a/x.npy", "in/a.npy", "in/notes.txt", "in/out/y.npy"} {
		write(t, path, nil)
	}
	if err := os.Symlink("..", "in/a/loop"); err != nil {
		t.Skip(err)
	}
	got, errs := input.Walk("in", input.ParsePath("in/out").Stat())
	if want := []string{"a.npy", filepath.Join("a", "x.npy"), "b.NPZ"}; len(errs) > 0 || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, errs, want)
	}
}

func TestAMemberNeverNamesAPath(t *testing.T) {
	start(t)
	write(t, "z.npz", nil)
	if got := input.ParsePath("z.npz:../x.npy").OutputName(); got != "z...%2Fx.npy" {
		t.Errorf("got %q", got)
	}
}
