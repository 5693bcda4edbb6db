package input

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FilesFrom is --files-from. The zero value lists nothing.
type FilesFrom struct {
	File  string
	Paths []Path
}

// ReadFilesFrom reads the paths in a file. They are one to a line, or separated by NULs.
func ReadFilesFrom(name string) (FilesFrom, error) {
	list := FilesFrom{File: name}
	file, err := OpenText(name)
	if err != nil {
		return list, fmt.Errorf("--files-from %w", err)
	}
	defer func() { _ = file.Close() }()
	var text bytes.Buffer
	if _, err := text.ReadFrom(transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return list, fmt.Errorf("--files-from %s: %w", name, err)
	}
	isSeparator := func(r rune) bool { return r == '\n' || r == '\r' }
	hasNULs := bytes.IndexByte(text.Bytes(), 0) >= 0
	if hasNULs {
		isSeparator = func(r rune) bool { return r == 0 }
	}
	for entry := range strings.FieldsFuncSeq(text.String(), isSeparator) {
		trimmed := strings.TrimSpace(entry)
		if !hasNULs && trimmed != entry && ParsePath(entry).Stat() == nil { // the spaces are no part of a name
			entry = trimmed
		}
		if entry == Stdin { // in a list it is a file
			entry = Join(".", entry)
		}
		if trimmed != "" {
			list.Paths = append(list.Paths, ParsePath(entry))
		}
	}
	return list, nil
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
func (f FilesFrom) AppendItems(items []Item, leaveOut ...fs.FileInfo) (_ []Item, errs []error) {
	items = slices.Grow(items, len(f.Paths))
	for _, path := range f.Paths {
		found, listErrs := List([]Path{path}, leaveOut...)
		errs = append(errs, listErrs...)
		folders := keptFolders(path)
		for _, item := range found {
			item.Name = filepath.Join(folders, item.Name)
			if start, ok := strings.CutSuffix(item.Path.text, item.Name); ok {
				item.Name = item.Path.text[len(start):] // the name shares the path's memory
			}
			items = append(items, item)
		}
	}
	return items, errs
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
