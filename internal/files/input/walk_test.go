//go:build unix

package input

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

func makeTree(t *testing.T, files, links map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
	for name, target := range links {
		if err := os.Symlink(target, name); err != nil {
			t.Fatal(err)
		}
	}
}

func wantWalk(t *testing.T, want ...string) {
	t.Helper()
	if got, errs := Walk("root"); !slices.Equal(got, want) || errs != nil {
		t.Errorf("listed %d names %.200q (%v), want %q", len(got), fmt.Sprint(got), errs, want)
	}
}

func TestTangledLinksListEachFolderOnce(t *testing.T) {
	files, links, want := map[string]string{"far/x.npy": ""}, map[string]string{"root/a/far": "../../far"}, []string{"a/far/x.npy"}
	for _, from := range "abcdefghijkl" {
		files[fmt.Sprintf("root/%c/x.npy", from)] = ""
		want = append(want, fmt.Sprintf("%c/x.npy", from))
		for _, to := range "abcdefghijkl" {
			links[fmt.Sprintf("root/%c/%c", from, to)] = fmt.Sprintf("../%c", to)
		}
	}
	makeTree(t, files, links)
	wantWalk(t, want...)
}

func TestAFolderIsListedUnderEachOfAFewLinks(t *testing.T) {
	makeTree(t, map[string]string{"root/v2/x.npy": "", "pool/y.npy": ""}, map[string]string{"root/latest": "v2", "root/v2/pool": "../../pool"})
	wantWalk(t, "latest/pool/y.npy", "latest/x.npy", "v2/pool/y.npy", "v2/x.npy")
}

func TestOnlyRealAppleDoubleFilesAreSkipped(t *testing.T) {
	makeTree(t, map[string]string{"root/._a.npy": "\x00\x05\x16\x07..", "root/._b.npy": "\x93NUMPY", "root/c.npy": "\x00\x05\x16\x07"}, nil)
	wantWalk(t, "._b.npy", "c.npy")
}
