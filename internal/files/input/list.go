package input

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// An Item is one of a command's input files.
type Item struct {
	Path Path
	Name string // of its output, relative to an output folder
}

// List puts the files under each folder in the folder's place, leaving out the given
// subfolders. It lists what it can, and returns the errors of what it cannot. A folder
// with no arrays is an error.
func List(paths []Path, leaveOut ...fs.FileInfo) (items []Item, errs []error) {
	for _, path := range paths {
		if !path.IsFolder() {
			items = append(items, Item{path, path.OutputName()})
			continue
		}
		names, walkErrs := walkInput(path, leaveOut)
		errs = append(errs, walkErrs...)
		items = slices.Grow(items, len(names))
		for _, name := range names {
			items = append(items, itemIn(path, name))
		}
	}
	return items, errs
}

// walkInput is Walk for a folder that must hold arrays.
func walkInput(folder Path, leaveOut []fs.FileInfo) (names []string, errs []error) {
	names, errs = Walk(folder.File(), leaveOut...)
	if len(names) == 0 && len(errs) == 0 {
		errs = append(errs, fmt.Errorf("%s: it holds no .npy or .npz files", folder))
	}
	return names, errs
}

func itemIn(folder Path, name string) Item {
	file := Join(folder.File(), name)
	return Item{FilePath(file), PlainName(file[len(file)-len(name):])} // the name shares the path's memory
}

// SortByPath gives items the order that shards divide.
func SortByPath(items []Item) {
	slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.Path.text, b.Path.text) })
}

// OutputName is the name in an output folder of an input that was named by itself.
func (p Path) OutputName() string {
	name := PlainName(filepath.Base(p.File()))
	if p.IsStdin() {
		name = "stdin.npy"
	}
	switch {
	case p.IsRaw():
		return Stem(name) + ".npy"
	case p.IsMember():
		return MemberName(name, p.Key())
	}
	return name
}

// Stem is a name without its suffix.
func Stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
