//go:build linux

package output

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

// eachWay runs a test with nameless files, and with the named ones of other systems.
func eachWay(t *testing.T, test func(t *testing.T, path string)) {
	defer func(original func() bool) { canLink = original }(canLink)
	for name, nameless := range map[string]bool{"nameless": true, "named": false} {
		canLink = func() bool { return nameless }
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "out")
			check(t, os.WriteFile(path, []byte("old"), 0o640))
			test(t, path)
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeNew writes "new" to each path as one group, and calls last before the group ends.
func writeNew(ctx context.Context, w *Writer, like Request, paths []string, last func() error) error {
	scope := work.NewScope(ctx, work.Budget{})
	g := w.NewGroup(scope)
	defer g.Discard()
	like.Write = func(_ *work.Scope, f *File) error {
		_, err := f.Write([]byte("new"))
		return err
	}
	for _, like.Path = range paths {
		if err := g.Write(scope, like); err != nil {
			return err
		}
	}
	if err := last(); err != nil {
		return err
	}
	return g.Commit()
}

func succeed() error { return nil }

func wantFolder(t *testing.T, path, content string, files int) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != content || len(entries) != files {
		t.Errorf("the file holds %q and its folder %v; want %q and %d files", got, entries, content, files)
	}
}

func TestOutputsFollowSymlinksAndKeepTheMode(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		check(t, os.Symlink("out", path+".link"))
		check(t, writeNew(t.Context(), new(Writer), Request{}, []string{path + ".link", path + ".fresh"}, succeed))
		wantFolder(t, path, "new", 3)
		wantFolder(t, path+".fresh", "new", 3)
		if info, _ := os.Stat(path); info.Mode() != 0o640 {
			t.Errorf("the mode became %v", info.Mode())
		}
	})
}

func TestFailedOrCancelledWorkLeavesTheOldFile(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		w := new(Writer)
		if writeNew(t.Context(), w, Request{}, []string{path}, func() error { return errors.New("failed") }) == nil {
			t.Error("the error was lost")
		}
		wantFolder(t, path, "old", 1)

		for _, blocked := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			err := writeNew(ctx, w, Request{}, []string{path}, func() error {
				cancel()
				if blocked {
					w.Abandon()
					wantFolder(t, path, "old", 1)
				}
				return nil
			})
			if err == nil {
				t.Error("cancelled work succeeded")
			}
			wantFolder(t, path, "old", 1)
		}
	})
}

func TestNoFileIsPlacedUnlessAllAreWritten(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		if writeNew(t.Context(), new(Writer), Request{}, []string{path, "/dev/full"}, succeed) == nil {
			t.Error("writing to a full device succeeded")
		}
		wantFolder(t, path, "old", 1)
	})
}

func TestFilesAreFlushedWhenAskedOrWhenTheyReplaceAnInput(t *testing.T) {
	defer func(original func(*os.File) error) { syncFile = original }(syncFile)
	eachWay(t, func(t *testing.T, path string) {
		for _, c := range []struct {
			writer *Writer
			inputs []string
			want   []string // what the path holds at each flush: first of the file, then of its folder
		}{
			{&Writer{Sync: true}, nil, []string{"old", "new"}},
			{&Writer{}, []string{path}, []string{"old", "new"}},
			{&Writer{}, nil, nil},
		} {
			check(t, os.WriteFile(path, []byte("old"), 0o640))
			var seen []string
			syncFile = func(*os.File) error {
				content, err := os.ReadFile(path)
				seen = append(seen, string(content))
				return err
			}
			check(t, writeNew(t.Context(), c.writer, Request{Inputs: slices.Values(input.ParsePaths(c.inputs))}, []string{path}, succeed))
			if !slices.Equal(seen, c.want) {
				t.Errorf("Sync %v, inputs %v: flushed while the path held %q", c.writer.Sync, c.inputs, seen)
			}
		}
	})
}

func TestWritesEndOnBlockBoundaries(t *testing.T) {
	r := rand.New(rand.NewPCG(0, 0))
	data := make([]byte, 20*blockSize)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	f := directFile(t, 0)
	for rest := data; len(rest) > 0; {
		n, err := f.Write(rest[:min(len(rest), []int{1, 128, blockSize, r.IntN(3 * blockSize)}[r.IntN(4)])])
		check(t, err)
		rest = rest[n:]
		size, err := sizeOf(f.file)
		check(t, err)
		if given := len(data) - len(rest); int(size) != given-given%blockSize {
			t.Fatalf("of %d bytes, %d are written", given, size)
		}
	}
	got, err := os.ReadFile(f.file.Name())
	check(t, err)
	if !bytes.Equal(got, data) {
		t.Error("the bytes changed")
	}
}

// A pipe that does not block takes only as much of one call as it has room for.
func TestAShortGatheredWriteIsFinished(t *testing.T) {
	for _, firstSize := range []int{1, blockSize - 1} {
		want := make([]byte, 3*blockSize)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want)
		reader, writer, err := os.Pipe()
		check(t, err)
		written := make(chan error)
		go func() { written <- errors.Join(writeBoth(writer, want[:firstSize], want[firstSize:]), writer.Close()) }()
		got, err := io.ReadAll(reader)
		check(t, errors.Join(err, <-written, reader.Close()))
		if !bytes.Equal(got, want) {
			t.Errorf("with %d bytes first, the bytes changed", firstSize)
		}
	}
}
