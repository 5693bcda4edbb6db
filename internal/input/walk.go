package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
}

// Join puts a name under a folder without cleaning the folder's path, in which
// ".." may follow a symlink.
func Join(folder, name string) string {
	return strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + name
}

// Walk lists the .npy and .npz files under a folder, sorted, by their paths
// relative to it. It follows symlinks, and leaves out the subfolder skip (which
// may be nil). It lists what it can, and returns the errors of what it cannot.
func Walk(root string, skip fs.FileInfo) (names []string, errs []error) {
	var visit func(dir string, above []fs.FileInfo)
	visit = func(dir string, above []fs.FileInfo) {
		entries, err := os.ReadDir(Join(root, dir))
		if err != nil {
			errs = append(errs, describe(Join(root, dir), err))
		}
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			var special fs.FileInfo // stays nil for a broken link, which is reported when it is opened
			if !entry.Type().IsRegular() {
				special, _ = os.Stat(Join(root, name))
			}
			switch ext := strings.ToLower(filepath.Ext(name)); {
			case special != nil && special.IsDir():
				if !slices.ContainsFunc(above, func(seen fs.FileInfo) bool { return os.SameFile(seen, special) }) {
					visit(name, append(above, special))
				}
			case ext != ".npy" && ext != ".npz":
			case special != nil && !special.Mode().IsRegular(): // opening a FIFO might wait for ever
				errs = append(errs, fmt.Errorf("%s: not a regular file; name it by itself to read it", Join(root, name)))
			default:
				names = append(names, name)
			}
		}
	}
	info, _ := os.Stat(root)
	visit("", []fs.FileInfo{info, skip})
	slices.Sort(names)
	return names, errs
}
