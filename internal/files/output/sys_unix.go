//go:build linux || darwin

package output

import (
	"math"
	"os"

	"golang.org/x/sys/unix"
)

func diskOf(f *os.File) disk {
	var stat unix.Statfs_t
	if err := unix.Fstatfs(int(f.Fd()), &stat); err != nil || stat.Blocks == 0 {
		return disk{}
	}
	free := min(float64(stat.Bavail)*float64(stat.Bsize), math.MaxInt64/2)
	return disk{known: true, free: int(free), compresses: compresses(&stat)}
}

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }
