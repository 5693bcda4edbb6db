//go:build linux || darwin

package output

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// These are variables so that tests can be mounts that refuse them.
var (
	chown        = (*os.File).Chown
	chmod        = (*os.File).Chmod
	setAttribute = func(f *os.File, name string, value []byte) error { return unix.Fsetxattr(int(f.Fd()), name, value, 0) }
)

// keepAccess gives a new, private file the owner, permissions and extended attributes of
// the old one at a path. What cannot be kept narrows access, unless the mount forbids even that.
func keepAccess(f *os.File, path string, old fs.FileInfo) access {
	names := listAttributes(path)
	for _, name := range names {
		if isUserAttribute(name) {
			_ = copyAttribute(f, path, name) // these grant nothing
		}
	}
	mode := old.Mode()
	sameUser, sameGroup := keepOwner(f, old)
	if !sameUser {
		mode &^= fs.ModeSetuid
	}
	if !sameGroup {
		mode = forAnotherGroup(mode)
	}
	mode = keepACL(f, path, names, mode, sameGroup)
	if chmod(f, mode) == nil {
		return accessKept
	}
	now, err := f.Stat()
	switch {
	case err != nil || now.Mode().Perm()&^old.Mode().Perm() != 0:
		return accessWider
	case now.Mode().Perm() != mode.Perm() && mode == old.Mode():
		return accessNeedsMode
	}
	return accessKept
}

// keepOwner gives f as much of the old file's ownership as the user may give.
func keepOwner(f *os.File, old fs.FileInfo) (sameUser, sameGroup bool) {
	want := old.Sys().(*syscall.Stat_t)
	if chown(f, int(want.Uid), int(want.Gid)) == nil {
		return true, true
	}
	_ = chown(f, -1, int(want.Gid)) // the group alone
	info, err := f.Stat()
	if err != nil {
		return false, false
	}
	got := info.Sys().(*syscall.Stat_t)
	return got.Uid == want.Uid, got.Gid == want.Gid
}

const (
	groupBits  fs.FileMode = 0o070
	otherBits  fs.FileMode = 0o007
	groupShift             = 3
)

// forAnotherGroup leaves the group and others only the rights that both had, since a
// change of group moves people from each class to the other.
func forAnotherGroup(mode fs.FileMode) fs.FileMode {
	group := (mode & groupBits) >> groupShift
	common := group & mode & otherBits
	mode &^= groupBits | otherBits | fs.ModeSetgid
	return mode | common<<groupShift | common
}

func listAttributes(path string) []string {
	list, _ := readSized(func(b []byte) (int, error) { return unix.Listxattr(path, b) })
	return strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
}

func getAttribute(path, name string) ([]byte, error) {
	return readSized(func(b []byte) (int, error) { return unix.Getxattr(path, name, b) })
}

func copyAttribute(f *os.File, path, name string) error {
	value, err := getAttribute(path, name)
	if err != nil {
		return err
	}
	return setAttribute(f, name, value)
}

// readSized makes a system call twice: for the size of its result, and for the result.
func readSized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	value := make([]byte, size)
	size, err = read(value)
	if err != nil {
		return nil, err
	}
	return value[:size], nil
}
