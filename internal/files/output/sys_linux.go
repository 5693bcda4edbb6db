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
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, uint32(mode))
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), dir)
}

// link gives a nameless file a name that is not taken.
func link(f *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, descriptorPath(f), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}

func descriptorPath(f *os.File) string { return descriptors + strconv.Itoa(int(f.Fd())) }

// allocate is only for speed, so its failure does not matter.
func allocate(f *os.File, offset, size int) {
	_ = unix.Fallocate(int(f.Fd()), 0, int64(offset), int64(size))
}

// hold keeps a file in being without the right to read it, or returns nil.
func hold(path string) *os.File {
	f, _ := os.OpenFile(path, unix.O_PATH, 0)
	return f
}

// startWriteback does ahead of time what ext4 does within a rename that replaces a file.
func startWriteback(f *os.File) {
	var stat unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &stat) == nil && stat.Type == unix.EXT4_SUPER_MAGIC {
		_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
	}
}

func renameNoReplace(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// isMountRoot reports whether a file is bind-mounted at a path. Kernels before 5.8 do not say.
func isMountRoot(path string) bool {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, 0, &stat)
	return err == nil && stat.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}

// countedBlock is the unit of the counts of blocks. Bsize is only the best size for a write.
func countedBlock(stat *unix.Statfs_t) int { return int(stat.Frsize) }

func compresses(stat *unix.Statfs_t) bool {
	const zfsMagic = 0x2fc12fc1
	switch uint32(stat.Type) {
	case unix.BTRFS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfsMagic:
		return true
	}
	return false
}

// writeGathered writes as much of two slices as one call takes, and returns how many bytes
// that was. It leaves a lone slice, and any failure, to a plain write.
func writeGathered(f *os.File, first, second []byte) (done int) {
	raw, err := f.SyscallConn()
	if err != nil || len(first) == 0 || len(second) == 0 {
		return 0
	}
	_ = raw.Write(func(fd uintptr) bool {
		done, _ = unix.Writev(int(fd), [][]byte{first, second})
		return true
	})
	return max(done, 0)
}
