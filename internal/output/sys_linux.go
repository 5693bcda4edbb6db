package output

import (
	"io/fs"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

const descriptors = "/proc/self/fd/"

var canLink = sync.OnceValue(func() bool { return unix.Access(descriptors, unix.X_OK) == nil })

// openNameless makes a file that not even SIGKILL can leave behind, or returns nil
// if the file system has none such. It also halves the changes to the folder, which
// is what a batch of small files waits for.
func openNameless(dir string, mode fs.FileMode) *os.File {
	if !canLink() {
		return nil
	}
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, uint32(mode))
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), dir)
}

// link gives a nameless file a name that is not taken.
func link(f *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptors+strconv.Itoa(int(f.Fd())), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

// allocate is only for speed, so its failure does not matter.
func allocate(f *os.File, offset, size int) {
	_ = unix.Fallocate(int(f.Fd()), 0, int64(offset), int64(size))
}
