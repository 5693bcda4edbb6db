package input

import (
	"io/fs"
	"syscall"
	"time"
)

// placedAt is when a file was made, which a copy does not take over from its original.
func placedAt(info fs.FileInfo) time.Time {
	return time.Unix(0, info.Sys().(*syscall.Win32FileAttributeData).CreationTime.Nanoseconds())
}
