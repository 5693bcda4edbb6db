package output

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestFreeSpaceIsCountedInFragmentsWithRootsReserve(t *testing.T) {
	stat := unix.Statfs_t{Bsize: 1 << 20, Frsize: 4096, Bavail: 10, Bfree: 15}
	for user, want := range map[int]int{1000: 40960, 0: 61440} {
		if got := freeBytes(&stat, user); got != want {
			t.Errorf("user %d has %d bytes, want %d", user, got, want)
		}
	}
}
