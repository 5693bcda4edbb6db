package input

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// FilesFrom is --files-from. The zero value lists nothing.
type FilesFrom struct {
	File  string
	Paths []Path
}

// ReadFilesFrom reads the paths in a file. They are one to a line, or separated by NULs.
func ReadFilesFrom(name string) (FilesFrom, error) {
	file, err := OpenText(name)
	if err != nil {
		return FilesFrom{}, fmt.Errorf("--files-from %w", err)
	}
	defer func() { _ = file.Close() }()
	paths, err := readPaths(file)
	if err != nil {
		return FilesFrom{}, fmt.Errorf("--files-from %s: %w", name, err)
	}
	return FilesFrom{name, paths}, nil
}

// CheckNames refuses a path whose output would lie outside the output folder.
func (f FilesFrom) CheckNames() error {
	for _, path := range f.Paths {
		if kept := keptFolders(path); kept == ".." || strings.HasPrefix(kept, ".."+string(filepath.Separator)) {
			return fmt.Errorf("--files-from %s: %s leads out by \"..\", so it has no name in a folder; make it absolute, or run from a folder above it", f.File, path)
		}
	}
	return nil
}

// AppendItems adds what List makes of the paths. One that is relative keeps its folders in its name.
//
// A list by find has each folder as well as all that is in it. So a folder adds only the files
// that are not listed themselves, and nothing if it lies in another listed folder.
func (f FilesFrom) AppendItems(items []Item, leaveOut ...fs.FileInfo) (_ []Item, errs []error) {
	folders := newListedFolders(f.Paths, leaveOut)
	items = slices.Grow(items, len(f.Paths))
	for i, path := range f.Paths {
		if !folders.isFolder[i] {
			items = append(items, folders.itemOf(path))
			continue
		}
		names, walkErrs := folders.unlistedIn(path)
		errs = append(errs, walkErrs...)
		kept := keptFolders(path)
		for _, name := range names {
			items = append(items, itemIn(path, name).under(kept))
		}
	}
	return items, errs
}

// under puts folders in front of the item's name.
func (item Item) under(folders string) Item {
	item.Name = filepath.Join(folders, item.Name)
	if start, ok := strings.CutSuffix(item.Path.text, item.Name); ok {
		item.Name = item.Path.text[len(start):] // the name shares the path's memory
	}
	return item
}

// keptFolders is the part of a listed path that goes in front of its files' names.
func keptFolders(path Path) string {
	switch {
	case !IsRelative(path.File()):
		return "."
	case path.IsFolder():
		return filepath.Clean(path.File())
	}
	return filepath.Dir(path.File())
}
