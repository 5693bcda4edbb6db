//go:build linux || darwin

package output

import (
	"io/fs"
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func freeSpace(f *os.File) (bytes int, known bool) {
	var disk unix.Statfs_t
	if err := unix.Fstatfs(int(f.Fd()), &disk); err != nil || disk.Blocks == 0 {
		return 0, false
	}
	return int(min(float64(disk.Bavail)*float64(disk.Bsize), math.MaxInt64/2)), true
}

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// keepOwner gives f as much of the old file's ownership as the user may give.
func keepOwner(f *os.File, old fs.FileInfo) {
	stat, ok := old.Sys().(*syscall.Stat_t)
	if !ok {
		return
	}
	if err := f.Chown(int(stat.Uid), int(stat.Gid)); err != nil {
		_ = f.Chown(-1, int(stat.Gid)) // the group alone
	}
}
