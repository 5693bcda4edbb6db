package batch

import (
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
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
			items = append(items, Item{file, file[len(file)-len(name):]}) // the name shares the path's memory
		}
	}
	return items, errs
}

// OutputName is the name in an output folder of an input that was named by itself.
func OutputName(path string) string {
	file, member, isMember := input.Split(path)
	name := filepath.Base(file)
	if !isMember {
		return name
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	key := url.QueryEscape(strings.TrimSuffix(member, ".npy")) // so that it is never a path
	return stem + "." + key + ".npy"
}

// Paths lists the items' paths.
func Paths(items []Item) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = item.Path
	}
	return paths
}

// CheckOutputs refuses two items for one output in a folder, and an output that would
// replace another item's input or one of the shared files that all the items read.
func CheckOutputs(items []Item, dir string, shared []string) error {
	exists := output.Stat(dir) != nil
	var id output.Identifier
	writers := make(map[string]int32, len(items)) // by output
	for i, item := range items {
		key := item.Name
		if exists { // it may hold symlinks
			key = id.Key(input.Join(dir, item.Name))
		}
		if other, taken := writers[key]; taken {
			return fmt.Errorf("%s and %s would both be written to %s", items[other].Path, item.Path, input.Join(dir, item.Name))
		}
		writers[key] = int32(i)
	}
	if !exists {
		return nil
	}
	for _, path := range shared {
		file, _, _ := input.Split(path)
		if writer, taken := writers[id.Key(file)]; taken {
			return fmt.Errorf("the output for %s would be written over %s, which a flag names", items[writer].Path, file)
		}
	}
	for i, item := range items {
		file, _, isMember := input.Split(item.Path)
		writer, taken := writers[id.Key(file)]
		inPlace := int(writer) == i && !isMember
		if taken && !inPlace {
			return fmt.Errorf("the output for %s would be written over the input %s", items[writer].Path, file)
		}
	}
	return nil
}
