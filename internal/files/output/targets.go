package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/files/input"
)

// A Target is an output path, and the flag that named it unless it is the main one.
// An empty path is not wanted.
type Target struct{ Flag, Path string }

// CheckTargets refuses, before any work, outputs that cannot be made or would lose data.
func CheckTargets(inputs []string, targets ...Target) error {
	targets = slices.DeleteFunc(targets, func(t Target) bool { return t.Path == "" })
	var id Identifier
	for i, t := range targets {
		old := Stat(t.Path)
		isMember := input.ParsePath(t.Path).IsMember()
		looksLikeMember := old == nil && strings.Contains(filepath.Base(t.Path), ".npz:")
		if isMember || looksLikeMember {
			return fmt.Errorf("%s: an output is a file, not a member; to change some members, pad their archive with --key", t.Path)
		}
		if input.ParsePath(t.Path).IsRaw() {
			return fmt.Errorf("%s: an output takes no dtype or shape; to write it without a header, name the file alone and add --raw", t.Path)
		}
		if dir := Dir(t.Path); dir != "" && !input.IsFolder(dir) {
			return fmt.Errorf("cannot write %s: there is no folder %s", t.Path, filepath.Dir(dir))
		}
		for _, earlier := range targets[:i] {
			if id.Same(earlier.Path, t.Path) || SameFile(old, Stat(earlier.Path)) {
				return fmt.Errorf("%s %s: that is also the output %s; give each its own file", t.Flag, t.Path, earlier.Path)
			}
		}
		if old != nil {
			if err := t.checkReplacing(&id, old, inputs); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkReplacing lets only the main output replace an input, and only by a rename.
func (t Target) checkReplacing(id *Identifier, old fs.FileInfo, inputs []string) error {
	for i, path := range inputs {
		parsed := input.ParsePath(path)
		file, isMember := parsed.File(), parsed.IsMember()
		isSameName := old.Mode().IsRegular() && file != input.Stdin && id.Same(t.Path, file)
		if !isSameName && !SameFile(old, input.ParsePath(path).Stat()) {
			continue
		}
		switch {
		case t.Flag != "":
			return fmt.Errorf("%s %s: that is the input %s, which would be lost", t.Flag, t.Path, path)
		case isMember:
			return OverArchiveError(t.Path)
		case Dir(t.Path) == "":
			return fmt.Errorf("%s: the output is redirected into this input; to replace it, name it as OUT", path)
		case i == 0: // an archive padded in place keeps the members that flags name
			return nil
		}
	}
	return nil
}

// OverArchiveError refuses to write an array over the archive that it came from.
func OverArchiveError(path string) error {
	return fmt.Errorf("%s: writing an array over the archive that it came from would lose its other members; pad the archive with --key", path)
}

// SameFile reports whether two descriptions, which may be nil, are of one regular file.
func SameFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && a.Mode().IsRegular() && os.SameFile(a, b)
}
