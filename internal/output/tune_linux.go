package output

import (
	"os"

	"golang.org/x/sys/unix"
)

// Both of these are only for speed, so their failures do not matter.

func allocate(f *os.File, offset, size int) {
	_ = unix.Fallocate(int(f.Fd()), 0, int64(offset), int64(size))
}

// WidenPipe lets a pipe hold a whole block, so that its ends take turns less often.
func WidenPipe(f *os.File) {
	_, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, 1<<20)
}
