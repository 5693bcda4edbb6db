package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Split tells FILE.npz:NAME from a file that has a colon in its name. If both exist,
// the path is the file. Of FILE:DTYPE:SHAPE it returns FILE.
func Split(path string) (file, member string, isMember bool) {
	if raw, isRaw := splitRaw(path); isRaw {
		return raw.file, "", false
	}
	return splitMember(path)
}

func splitMember(path string) (file, member string, isMember bool) {
	if !strings.Contains(path, ":") {
		return path, "", false
	}
	if _, err := os.Lstat(path); err == nil {
		return path, "", false
	}
	afterDrive := len(volumeOf(path))
	for i := afterDrive; i < len(path); i++ {
		if path[i] == ':' && (path[:i] == Stdin || isFile(path[:i])) {
			return path[:i], path[i+1:], true
		}
	}
	return path, "", false
}

// volumeOf is a path's drive on Windows, where Go would take the "-:" of standard input for one.
func volumeOf(path string) string {
	if strings.HasPrefix(path, Stdin+":") {
		return ""
	}
	return filepath.VolumeName(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
}

// Stat describes the file that an input is read from, or returns nil.
func Stat(path string) fs.FileInfo {
	file, _, _ := Split(path)
	if file == Stdin {
		info, _ := os.Stdin.Stat()
		return info
	}
	info, _ := os.Stat(file)
	return info
}

// Join puts a name under a folder. It does not clean the folder's path, because ".."
// after a symlink does not cancel the symlink.
func Join(folder, name string) string {
	isDrive := folder == filepath.VolumeName(folder) && strings.HasSuffix(folder, ":") // C: is not C:\
	if isDrive || endsInSeparator(folder) {
		return folder + name
	}
	return folder + string(filepath.Separator) + name
}

func endsInSeparator(path string) bool { return path != "" && os.IsPathSeparator(path[len(path)-1]) }

// IsRelative reports whether a path can be put under a folder. On Windows, \a and C:a
// cannot, although they are not absolute.
func IsRelative(path string) bool {
	startsAtRoot := path != "" && os.IsPathSeparator(path[0])
	return !startsAtRoot && filepath.VolumeName(path) == ""
}

// Under resolves a path that is relative to a folder, or to the current one if folder is empty.
func Under(folder, path string) string {
	if folder == "" || !IsRelative(path) {
		return path
	}
	return Join(folder, path)
}

// CheckPaths refuses empty paths, which come of unset shell variables, and standard
// input named twice.
func CheckPaths(inputs []string, outputs ...string) error {
	if slices.Contains(inputs, "") || slices.Contains(outputs, "") {
		return errors.New("a path is empty")
	}
	if first := slices.IndexFunc(inputs, isStdin); first >= 0 && slices.ContainsFunc(inputs[first+1:], isStdin) {
		return errors.New(`standard input ("-") can be read only once`)
	}
	return nil
}

func isStdin(path string) bool {
	if !strings.HasPrefix(path, Stdin) {
		return false
	}
	file, _, _ := Split(path)
	return file == Stdin
}

// describe puts the file first in a system error, as in all of tpad's messages.
func describe(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// OpenText opens a file that is not an array, or standard input.
func OpenText(path string) (io.ReadCloser, error) {
	if path == Stdin {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return nil, errors.New("standard input is a terminal; name a file, or pipe one in")
		}
		return io.NopCloser(os.Stdin), nil
	}
	if IsFolder(path) {
		return nil, fmt.Errorf("%s: it is a folder, where a file is needed", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, describe(path, err)
	}
	return file, nil
}
