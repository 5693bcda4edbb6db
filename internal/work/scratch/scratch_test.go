package scratch_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

func newScope(t *testing.T, memory int, dir string) *work.Scope {
	scope := work.NewScope(t.Context(), work.NewBudget(2, 64, memory))
	scope.SetScratchDir(func() string { return dir })
	t.Cleanup(scope.Close)
	return scope
}

func TestFilesAreUsedOnlyOnceMemoryRunsOut(t *testing.T) {
	scope := newScope(t, 100, filepath.Join(t.TempDir(), "missing"))
	if _, err := scratch.New(scope, 60); err != nil {
		t.Errorf("a store that fits in memory: %v", err)
	}
	if _, err := scratch.New(scope, 60); err == nil {
		t.Error("a store past the budget did not need the folder")
	}
}

func TestClosingTheScopeFreesAFile(t *testing.T) {
	dir := t.TempDir()
	scope := newScope(t, 0, dir)
	store, err := scratch.New(scope, 10)
	if err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 && runtime.GOOS != "windows" {
		t.Errorf("the file has a name: %v", entries)
	}
	scope.Close()
	if _, err := store.WriteAt([]byte{1}, 0); err == nil {
		t.Error("the file is still open")
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the file is left: %v", entries)
	}
}

func TestSpoolKeepsTheWholeStream(t *testing.T) {
	for seed, r := range tensortest.Seeds(100) {
		want := tensortest.Bytes(r, r.IntN(20))
		kept, err := scratch.Spool(newScope(t, r.IntN(80), t.TempDir()), bytes.NewReader(want))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got, err := io.ReadAll(kept); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("seed %d: got %v (%v), want %v", seed, got, err, want)
		}
	}
}

func TestRewindableGoesBackAsFarAsPromised(t *testing.T) {
	const size = 300
	for seed, r := range tensortest.Seeds(200) {
		data := tensortest.Bytes(r, size)
		lookback := r.IntN(40)
		stream, err := scratch.Rewindable(newScope(t, r.IntN(400), t.TempDir()), bytes.NewReader(data), size, lookback)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for furthest := 0; furthest < size; {
			from := min(max(0, furthest-lookback)+r.IntN(50), size-1)
			to := min(from+1+r.IntN(60), size)
			got := make([]byte, to-from)
			if _, err := stream.ReadAt(got, int64(from)); err != nil || !bytes.Equal(got, data[from:to]) {
				t.Fatalf("seed %d: wrong bytes from %d to %d (%v)", seed, from, to, err)
			}
			furthest = max(furthest, to)
		}
	}
}

func TestAWindowIsReadInOrder(t *testing.T) {
	scope := newScope(t, 10, t.TempDir())
	stream, err := scratch.Rewindable(scope, bytes.NewReader(make([]byte, 100)), 100, 10)
	if err != nil {
		t.Fatal(err)
	}
	if workers := scope.Budget().Workers(); workers != 1 {
		t.Errorf("it has %d workers", workers)
	}
	if _, err := stream.ReadAt(make([]byte, 50), 0); err != nil {
		t.Fatal(err)
	}
	if _, err := stream.ReadAt(make([]byte, 1), 39); err == nil {
		t.Error("a forgotten byte was read")
	}
}
