//go:build linux

package output

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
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

func started(t *testing.T, keeper *Keeper, path string) *File {
	t.Helper()
	f, err := keeper.Create(path)
	check(t, err)
	t.Cleanup(f.Discard)
	_, err = f.Write([]byte("new"))
	check(t, err)
	return f
}

func wantFolder(t *testing.T, path, content string, files int) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(filepath.Dir(path)); string(got) != content || len(entries) != files {
		t.Errorf("the file holds %q and its folder %v; want %q and %d files", got, entries, content, files)
	}
}

func TestCommitFollowsSymlinksAndKeepsTheMode(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		check(t, os.Symlink("out", path+".link"))
		check(t, Commit(started(t, new(Keeper), path+".link"), started(t, new(Keeper), path+".fresh")))
		wantFolder(t, path, "new", 3)
		wantFolder(t, path+".fresh", "new", 3)
		if info, _ := os.Stat(path); info.Mode() != 0o640 {
			t.Errorf("the mode became %v", info.Mode())
		}
	})
}

func TestDiscardAndAbandonLeaveTheOldFile(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		keeper := new(Keeper)
		started(t, keeper, path).Discard()
		wantFolder(t, path, "old", 1)
		started(t, keeper, path)
		keeper.Abandon()
		wantFolder(t, path, "old", 1)
	})
}

func TestNoFileIsPlacedUnlessAllAreWritten(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		first := started(t, new(Keeper), path)
		if Commit(first, started(t, new(Keeper), "/dev/full")) == nil {
			t.Error("writing to a full device succeeded")
		}
		first.Discard()
		wantFolder(t, path, "old", 1)
	})
}

type recorder struct {
	bytes.Buffer
	ends []int
}

func (r *recorder) Write(p []byte) (int, error) {
	r.ends = append(r.ends, r.Len()+len(p))
	return r.Buffer.Write(p)
}

func TestWritesEndOnBlockBoundaries(t *testing.T) {
	r := rand.New(rand.NewPCG(0, 0))
	data := make([]byte, 20*blockSize)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	var out recorder
	b := blockWriter{w: &out, aligned: true}
	for rest := data; len(rest) > 0; {
		n, err := b.Write(rest[:min(len(rest), []int{1, 128, blockSize, r.IntN(3 * blockSize)}[r.IntN(4)])])
		check(t, err)
		rest = rest[n:]
	}
	if check(t, b.flush()); !bytes.Equal(out.Bytes(), data) {
		t.Error("the bytes changed")
	}
	for _, end := range out.ends {
		if end%blockSize != 0 {
			t.Errorf("a write ends at %d", end)
		}
	}
}
