package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Walk lists the .npy and .npz files under a folder, sorted, by their paths relative
// to it. It follows symlinks, and leaves out the given subfolders, which may be nil.
// It lists what it can, and returns the errors of what it cannot.
func Walk(root string, leaveOut ...fs.FileInfo) (names []string, errs []error) {
	w := walker{root: root}
	info, _ := os.Stat(root)
	w.visit("", append(slices.Clone(leaveOut), info))
	slices.Sort(w.names)
	return w.names, w.errs
}

type walker struct {
	root  string
	names []string
	errs  []error
}

// visit lists one folder. It does not enter the barred ones, which include those above it.
func (w *walker) visit(dir string, barred []fs.FileInfo) {
	entries, err := os.ReadDir(Join(w.root, dir))
	if err != nil {
		w.errs = append(w.errs, describe(Join(w.root, dir), err))
	}
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		// This stays nil for a plain file, and for a broken link, which is reported when it is opened.
		var target fs.FileInfo
		if !entry.Type().IsRegular() {
			target, _ = os.Stat(Join(w.root, name))
		}
		switch {
		case target != nil && target.IsDir():
			if !slices.ContainsFunc(barred, func(folder fs.FileInfo) bool { return os.SameFile(folder, target) }) {
				w.visit(name, append(barred, target))
			}
		case !hasArraySuffix(PlainName(name)):
		case PlainName(name) != name && exists(Join(w.root, PlainName(name))): // the plain file stands for both
		case target != nil && !target.Mode().IsRegular(): // opening a FIFO might wait for ever
			w.errs = append(w.errs, fmt.Errorf("%s: not a regular file; name it by itself to read it", Join(w.root, name)))
		default:
			w.names = append(w.names, name)
		}
	}
}

func hasArraySuffix(name string) bool {
	suffix := strings.ToLower(filepath.Ext(name))
	return suffix == ".npy" || suffix == ".npz"
}
