package blockio

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// yieldCore lets any other thread that wants this core have it.
func yieldCore() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }

// Linux gives all of a user's pipes 64 MiB, and past that each new pipe of any program
// holds only 8 KiB. So tpad's processes together widen only so many.
const (
	widePipeBytes = 1 << 20
	mostWidePipes = 16
)

// WidenPipe lets a pipe hold a whole block, so that its ends take turns less often.
// It is only for speed, so a failure does not matter.
func WidenPipe(f *os.File) {
	raw, err := f.SyscallConn() // after f.Fd, closing the file would no longer end a read or a write
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) {
		size, err := unix.FcntlInt(fd, unix.F_GETPIPE_SZ, 0)
		if err == nil && size < widePipeBytes && claimWidePipe() {
			_, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, widePipeBytes)
		}
	})
}

// claimPrefix is a variable so that tests do not compete with other processes.
var claimPrefix = "@tpad-wide-pipe"

// claimWidePipe takes one of the user's wide pipes until the process ends. A claim is the
// name of an abstract socket, which needs no file and is freed however the process ends.
// Nothing listens on it.
func claimWidePipe() bool {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	for i := range mostWidePipes {
		name := fmt.Sprintf("%s-%d-%d", claimPrefix, os.Getuid(), i)
		if unix.Bind(socket, &unix.SockaddrUnix{Name: name}) == nil {
			return true
		}
	}
	_ = unix.Close(socket)
	return false
}
