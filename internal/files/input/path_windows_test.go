package input

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUnderLeavesDrivesAndRootsAlone(t *testing.T) {
	for _, c := range [][3]string{
		{`set`, `\t\o.npy`, `\t\o.npy`},
		{`set`, `/t/o.npy`, `/t/o.npy`},
		{`set`, `D:o.npy`, `D:o.npy`},
		{`set`, `D:\o.npy`, `D:\o.npy`},
		{`set`, `t\o.npy`, `set\t\o.npy`},
		{`set/`, `o.npy`, `set/o.npy`},
		{`D:`, `o.npy`, `D:o.npy`},
		{`D:\`, `o.npy`, `D:\o.npy`},
	} {
		if got := Under(c[0], c[1]); got != c[2] {
			t.Errorf("%s under %s is %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestADriveIsNoArchive(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	archive := filepath.Join(dir, "a.npz")
	for _, path := range []string{dir[:1], archive} { // the first is named like the drive
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if path := ParsePath(filepath.Join(dir, "new.npy")); path.IsMember() {
		t.Errorf("a new file is a member of %s", path.File())
	}
	if path := ParsePath(archive + ":x"); path.File() != archive || path.Key() != "x" {
		t.Errorf("got member %s of %s", path.Key(), path.File())
	}
}
