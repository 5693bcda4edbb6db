package scratch

import (
	"os"

	"golang.org/x/sys/unix"
)

// openNameless fails on file systems that have no such files, such as NFS.
func openNameless(dir string) (*os.File, error) {
	return os.OpenFile(dir, unix.O_TMPFILE|os.O_RDWR|os.O_EXCL, 0o600)
}
