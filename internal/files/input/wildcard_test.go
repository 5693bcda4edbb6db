package input

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestExpandWildcards(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"t/b.npy", "t/a.npy", "t/c.NPY", "t/._a.npy", "t/d.txt", "u[1]/a.npy", "x.npy"} {
		_ = os.Mkdir(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for patterns, want := range map[string]string{
		"t/*.npy":       "t/a.npy t/b.npy t/c.NPY",
		"- ?.npy o.npy": "- x.npy o.npy",
		"*/a.npy":       "t/a.npy u[1]/a.npy",
		"u[1]*/*":       "u[1]/a.npy",
		"*/":            "t/ u[1]/",
		"t/.*":          "t/._a.npy",
		"t/*.npz":       "t/*.npz",
		"x.npy:why?":    "x.npy:why?",
	} {
		got := ExpandWildcards(strings.Fields(filepath.FromSlash(patterns)))
		if !slices.Equal(got, strings.Fields(filepath.FromSlash(want))) {
			t.Errorf("%s gives %q, want %s", patterns, got, want)
		}
	}
}
