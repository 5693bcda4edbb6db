package batch

import (
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/files/input"
)

// An Item is one input of a batch.
type Item struct {
	Path string
	Name string // of its output, relative to the output folder
}

// List puts the files under each folder in the folder's place, leaving out the given
// subfolders. It lists what it can, and returns the errors of what it cannot. A folder
// with no arrays is an error.
func List(paths []string, leaveOut ...fs.FileInfo) (items []Item, errs []error) {
	for _, path := range paths {
		if !input.IsFolder(path) {
			items = append(items, Item{path, OutputName(path)})
			continue
		}
		names, walkErrs := input.Walk(path, leaveOut...)
		if len(names) == 0 && len(walkErrs) == 0 {
			errs = append(errs, fmt.Errorf("%s: it holds no .npy or .npz files", path))
		}
		errs = append(errs, walkErrs...)
		items = slices.Grow(items, len(names))
		for _, name := range names {
			file := input.Join(path, name)
			items = append(items, Item{file, input.PlainName(file[len(file)-len(name):])}) // the name shares the path's memory
		}
	}
	return items, errs
}

// OutputName is the name in an output folder of an input that was named by itself.
func OutputName(path string) string {
	parsed := input.ParsePath(path)
	file := parsed.File()
	name := input.PlainName(filepath.Base(file))
	if file == input.Stdin {
		name = "stdin.npy"
	}
	if parsed.IsRaw() {
		return Stem(name) + ".npy"
	}
	if !parsed.IsMember() {
		return name
	}
	return MemberName(name, parsed.Key())
}

// MemberName is the name in an output folder of a member of the archive that has the given name there.
func MemberName(archive, key string) string {
	escaped := url.QueryEscape(strings.TrimSuffix(key, ".npy")) // so that it is never a path
	return Stem(archive) + "." + escaped + ".npy"
}

// Stem is a name without its suffix.
func Stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// Paths lists the items' paths.
func Paths(items []Item) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = item.Path
	}
	return paths
}

// SortByPath gives items the order that shards divide.
func SortByPath(items []Item) {
	slices.SortFunc(items, func(a, b Item) int { return strings.Compare(a.Path, b.Path) })
}
