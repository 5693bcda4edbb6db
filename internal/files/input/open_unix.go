//go:build unix

package input

import (
	"os"
	"syscall"
)

// openToRead is os.Open without the attempt to register the file for polling, which costs
// five system calls and always fails for a regular file.
func openToRead(path string) (*os.File, error) {
	for {
		fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != syscall.EINTR {
			return nil, err
		}
	}
}
