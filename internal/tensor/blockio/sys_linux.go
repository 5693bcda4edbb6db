package blockio

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// yieldCore lets any other thread that wants this core have it.
func yieldCore() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }

// WidenPipe lets a pipe hold a whole block, so that its ends take turns less often.
func WidenPipe(f *os.File) {
	_, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, 1<<20) // only for speed, so a failure does not matter
}
