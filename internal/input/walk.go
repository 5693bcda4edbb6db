package input

import (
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
			if !entry.Type().IsRegular() {
				if info, err := os.Stat(Join(root, name)); err == nil && info.IsDir() {
					if !slices.ContainsFunc(above, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
						visit(name, append(above, info))
					}
					continue
				}
			}
			if ext := strings.ToLower(filepath.Ext(name)); ext == ".npy" || ext == ".npz" {
				names = append(names, name)
			}
		}
	}
	info, _ := os.Stat(root)
	visit("", []fs.FileInfo{info, skip})
	slices.Sort(names)
	return names, errs
}
