package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/files/input"
)

// resolve follows symlinks to the name that is to be replaced, which need not
// exist, and describes what is there now. Paths are not cleaned, since ".." after
// a symlinked folder does not cancel it.
func resolve(path string) (string, fs.FileInfo, error) {
	const mostLinks = 40
	for range mostLinks {
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) && path != "" {
			return path, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 || isDescriptor(path) {
			return path, info, err
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil, err
		}
		if input.IsRelative(link) {
			dir, _ := filepath.Split(path)
			link = dir + link
		}
		path = link
	}
	return path, nil, errors.New("too many levels of symbolic links")
}

// isDescriptor reports whether a path names a file that some process has open. Such a
// file is written directly, because the process would not see one that replaced it.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") && strings.Contains(path, "/fd/")
}

func isStdout(path, target string) bool {
	return path == "/dev/stdout" || target == "/dev/fd/1" || target == "/proc/self/fd/1"
}

// Dir is the folder in which an output will be made, or empty if it is written directly.
func Dir(path string) string {
	target, old, err := resolve(path)
	if err != nil || path == Stdout || old != nil && !old.Mode().IsRegular() {
		return ""
	}
	dir, _ := filepath.Split(target)
	return dir + "."
}

// nearestFolder is a folder or, if it is yet to be made, the nearest above it that exists.
func nearestFolder(dir string) string {
	for Stat(dir) == nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// ScratchDir is the folder for the temporary files of an output's job, or empty for the system's.
func ScratchDir(path string) string {
	dir := Dir(path)
	if dir == "" {
		return ""
	}
	dir = nearestFolder(dir)
	if !mayWrite(dir) { // as round a bind-mounted file
		return ""
	}
	return dir
}

// An Identifier gives all the spellings of a path one key, whether or not the
// file exists yet. The zero value is ready to use.
type Identifier struct {
	dirs  map[string]string // real paths, by spelling
	exact map[string]bool   // see isExact
}

// Key is the absolute path, without symlinks, that writing to a path would replace.
// Keys that differ may still be one file: see sameEntry.
func (id *Identifier) Key(path string) string {
	key, _ := id.locate(path)
	return key
}

// locate is Key, and also reports whether something is there.
func (id *Identifier) locate(path string) (key string, exists bool) {
	target, old, _ := resolve(path)
	if path == Stdout || isStdout(path, target) {
		return Stdout, true
	}
	dir, name := filepath.Split(target)
	return filepath.Join(id.realDir(dir), name), old != nil
}

func (id *Identifier) realDir(dir string) string {
	if known, ok := id.dirs[dir]; ok {
		return known
	}
	absolute := dir
	if input.IsRelative(dir) {
		here, _ := os.Getwd()
		absolute = input.Join(here, dir)
	} else if !filepath.IsAbs(dir) { // \a or C:a, on Windows
		absolute, _ = filepath.Abs(dir)
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	parent, name := filepath.Split(filepath.Clean(absolute))
	if err != nil && name != "" {
		resolved = filepath.Join(id.realDir(parent), name) // a folder yet to be made
	}
	const mostRemembered = 1024
	if id.dirs == nil || len(id.dirs) == mostRemembered {
		id.dirs = map[string]string{}
	}
	id.dirs[dir] = resolved
	return resolved
}

// Stat describes the file that is at an output's path now, or returns nil.
func Stat(path string) fs.FileInfo {
	if path == Stdout {
		info, _ := os.Stdout.Stat()
		return info
	}
	info, _ := os.Stat(path)
	return info
}

// SameFile reports whether two descriptions, which may be nil, are of one regular file.
func SameFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && a.Mode().IsRegular() && os.SameFile(a, b)
}
