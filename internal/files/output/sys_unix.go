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
	return disk{known: true, free: freeBytes(&stat, os.Geteuid()), compresses: compresses(&stat)}
}

// freeBytes is the room that a user has on a file system.
func freeBytes(stat *unix.Statfs_t, user int) int {
	blocks := stat.Bavail
	if user == 0 { // root may use the reserved ones
		blocks = max(blocks, stat.Bfree)
	}
	return int(min(float64(blocks)*float64(countedBlock(stat)), math.MaxInt64/2))
}

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }
