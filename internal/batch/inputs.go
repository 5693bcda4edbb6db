package batch

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tpad.git/internal/files/input"
)

// Inputs are the paths that a command was given.
type Inputs struct {
	Args     []string
	ListFile string   // --files-from
	Listed   []string // the paths in it
}

// ReadInputs adds to a command's arguments the paths in a file, if one is named. They
// are one to a line, or separated by NULs.
func ReadInputs(args []string, listFile string) (Inputs, error) {
	inputs := Inputs{Args: args, ListFile: listFile}
	if listFile == "" {
		return inputs, nil
	}
	file, err := input.OpenText(listFile)
	if err != nil {
		return inputs, fmt.Errorf("--files-from %w", err)
	}
	defer func() { _ = file.Close() }()
	var text bytes.Buffer
	if _, err := text.ReadFrom(transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return inputs, fmt.Errorf("--files-from %s: %w", listFile, err)
	}
	isSeparator := func(r rune) bool { return r == '\n' || r == '\r' }
	hasNULs := bytes.IndexByte(text.Bytes(), 0) >= 0
	if hasNULs {
		isSeparator = func(r rune) bool { return r == 0 }
	}
	for path := range strings.FieldsFuncSeq(text.String(), isSeparator) {
		trimmed := strings.TrimSpace(path)
		if !hasNULs && trimmed != path && input.ParsePath(path).Stat() == nil { // the spaces are no part of a name
			path = trimmed
		}
		if path == input.Stdin { // in a list it is a file
			path = input.Join(".", path)
		}
		if trimmed != "" {
			inputs.Listed = append(inputs.Listed, path)
		}
	}
	if len(args)+len(inputs.Listed) == 0 {
		return inputs, fmt.Errorf("--files-from %s: it names no files", listFile)
	}
	return inputs, nil
}

// CheckNames refuses a listed path whose output would lie outside the output folder.
func (in Inputs) CheckNames() error {
	for _, path := range in.Listed {
		if kept := keptFolders(path); kept == ".." || strings.HasPrefix(kept, ".."+string(filepath.Separator)) {
			return fmt.Errorf("--files-from %s: %s leads out by \"..\", so it has no name in a folder; make it absolute, or run from a folder above it", in.ListFile, path)
		}
	}
	return nil
}

// List is the function List for all the inputs. A listed path that is relative keeps its
// folders in its name.
func (in Inputs) List(leaveOut ...fs.FileInfo) (items []Item, errs []error) {
	items, errs = List(in.Args, leaveOut...)
	items = slices.Grow(items, len(in.Listed))
	for _, path := range in.Listed {
		found, listErrs := List([]string{path}, leaveOut...)
		errs = append(errs, listErrs...)
		folders := keptFolders(path)
		for _, item := range found {
			item.Name = filepath.Join(folders, item.Name)
			if start, ok := strings.CutSuffix(item.Path, item.Name); ok {
				item.Name = item.Path[len(start):] // the name shares the path's memory
			}
			items = append(items, item)
		}
	}
	return items, errs
}

// keptFolders is the part of a listed path that goes in front of its files' names.
func keptFolders(path string) string {
	if input.Under(".", path) == path { // it is absolute
		return "."
	}
	if input.IsFolder(path) {
		return filepath.Clean(path)
	}
	file := input.ParsePath(path).File()
	return filepath.Dir(file)
}
