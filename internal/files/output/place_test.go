//go:build linux

package output

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAFileThatAppearsMeanwhileIsReplacedUnlessSkipped(t *testing.T) {
	refuse := func(string, string) error { return unix.EINVAL }
	eachWay(t, func(t *testing.T, path string) {
		for _, lacking := range []*func(string, string) error{new(refuse), &renameExclusive, &hardLink} {
			replace(t, lacking, refuse)
			for skip, want := range map[bool]string{true: "theirs", false: "new"} {
				check(t, os.Remove(path))
				appear := func() error { return os.WriteFile(path, []byte("theirs"), 0o666) }
				check(t, writeNew(t.Context(), new(Writer), Request{Keep: skip}, []string{path, path + ".2"}, appear))
				wantFolder(t, path, want, 2)
				wantFolder(t, path+".2", "new", 2)
				check(t, os.Remove(path+".2"))
			}
		}
	})
}

func TestAFileThatAppearsJustBeforeOpeningIsSkipped(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		check(t, writeNew(t.Context(), new(Writer), Request{Keep: true}, []string{path}, succeed))
		wantFolder(t, path, "old", 1)
	})
}

func TestOneFileOfAGroupDoesNotReplaceAnother(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		err := writeNew(t.Context(), new(Writer), Request{}, []string{path + ".2", path + ".2"}, succeed)
		if err == nil || !strings.Contains(err.Error(), "also the output") {
			t.Errorf("got %v", err)
		}
		wantFolder(t, path, "old", 2)
	})
}

func TestNothingSlowComesBetweenTheRenames(t *testing.T) {
	eachWay(t, func(t *testing.T, path string) {
		check(t, os.WriteFile(path+".2", nil, 0o666))
		var events []string
		replace(t, &syncFile, func(*os.File) error {
			events = append(events, "sync")
			return nil
		})
		replace(t, &rename, func(from, to string) error {
			waiting, _ := filepath.Glob(filepath.Dir(path) + "/.tpad-*")
			events = append(events, "rename"+strings.Repeat("*", len(waiting)))
			return os.Rename(from, to)
		})
		check(t, writeNew(t.Context(), &Writer{Sync: true}, Request{}, []string{path, path + ".2"}, succeed))
		if want := []string{"sync", "sync", "rename**", "rename*", "sync", "sync"}; !slices.Equal(events, want) {
			t.Errorf("got %v, want %v", events, want)
		}
	})
}

func TestAMountPointIsWrittenFromAFinishedCopy(t *testing.T) {
	replace(t, &rename, func(string, string) error { return &os.LinkError{Err: unix.EBUSY} })
	eachWay(t, func(t *testing.T, path string) {
		for _, kernelTells := range []bool{true, false} {
			replace(t, &isMountPoint, func(string) bool { return kernelTells })
			check(t, os.WriteFile(path, []byte("old and long"), 0))
			before := Stat(path)
			check(t, writeNew(t.Context(), new(Writer), Request{}, []string{path}, func() error {
				if got, _ := os.ReadFile(path); string(got) != "old and long" {
					return fs.ErrInvalid
				}
				return nil
			}))
			wantFolder(t, path, "new", 1)
			if !SameFile(before, Stat(path)) {
				t.Error("the file was replaced")
			}
		}
	})
}

func TestAMountPointIsUntouchedIfTheCopyCannotFit(t *testing.T) {
	replace(t, &isMountPoint, func(string) bool { return true })
	replace(t, &describeDisk, func(*os.File) disk { return disk{known: true} })
	eachWay(t, func(t *testing.T, path string) {
		check(t, os.WriteFile(path, []byte("o"), 0))
		if writeNew(t.Context(), new(Writer), Request{}, []string{path}, succeed) == nil {
			t.Error("the copy was made")
		}
		wantFolder(t, path, "o", 1)
	})
}

func TestACompressingDiskRefusesOnlyTheAbsurdAndAllocatesNothing(t *testing.T) {
	const free = 2 << 20
	for _, c := range []struct {
		compresses bool
		size       int
		fits       bool
	}{{false, free, true}, {false, free + 1, false}, {true, 30 * free, true}, {true, 1000 * free, false}} {
		replace(t, &describeDisk, func(*os.File) disk { return disk{known: true, free: free, compresses: c.compresses} })
		path := filepath.Join(t.TempDir(), "out")
		err := writeNew(t.Context(), new(Writer), Request{LeastSize: c.size}, []string{path}, succeed)
		if (err == nil) != c.fits {
			t.Fatalf("%+v: %v", c, err)
		}
		if c.fits && c.compresses && Stat(path).Size() != int64(len("new")) {
			t.Errorf("%+v: space was allocated", c)
		}
	}
}
