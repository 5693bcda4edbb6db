//go:build linux

package output

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestAFileThatCannotBeLinkedIsCopied(t *testing.T) {
	defer unix.Umask(unix.Umask(0o022))
	finished := time.Unix(1e9, 0)
	replace(t, &linkNameless, func(f *os.File, _ string) error {
		check(t, os.Chtimes(descriptorPath(f), finished, finished))
		return unix.EPERM
	})
	for _, refusesChmod := range []bool{false, true} {
		if refusesChmod {
			replace(t, &chmod, func(*os.File, os.FileMode) error { return unix.EPERM })
		}
		path := namelessFolder(t) + "/out"
		for _, mode := range []os.FileMode{0o644, 0o640} { // a new file, and then one that replaces it
			check(t, writeNew(t.Context(), new(Writer), Request{}, []string{path}, succeed))
			wantFolder(t, path, "new", 1)
			if info := Stat(path); info.Mode() != mode || !info.ModTime().Equal(finished) {
				t.Errorf("it has the mode %v and the time %v", info.Mode(), info.ModTime())
			}
			check(t, os.WriteFile(path, []byte("old"), 0))
			check(t, os.Chmod(path, 0o640))
		}
	}
}

func TestCopiesAreMadeBeforeTheFirstRename(t *testing.T) {
	path := namelessFolder(t) + "/out"
	replace(t, &linkNameless, func(*os.File, string) error { return unix.EXDEV })
	var waiting []int
	replace(t, &renameExclusive, func(from, to string) error {
		names, _ := filepath.Glob(filepath.Dir(path) + "/.tpad-*")
		waiting = append(waiting, len(names))
		return os.Rename(from, to)
	})
	check(t, writeNew(t.Context(), new(Writer), Request{}, []string{path, path + ".2"}, succeed))
	wantFolder(t, path+".2", "new", 2)
	if !slices.Equal(waiting, []int{2, 1}) {
		t.Errorf("at the renames, %v files were ready", waiting)
	}
}

func namelessFolder(t *testing.T) string {
	dir := t.TempDir()
	f := openNameless(dir, privateMode)
	if f == nil {
		t.Skip("the file system has no nameless files")
	}
	check(t, f.Close())
	return dir
}
