package input

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"
)

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// IsFolder reports whether a path names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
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
