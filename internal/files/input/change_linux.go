package input

import (
	"io/fs"
	"syscall"
	"time"
)

// placedAt is when a file last changed in any way, as by being moved or restored.
func placedAt(info fs.FileInfo) time.Time { return time.Unix(info.Sys().(*syscall.Stat_t).Ctim.Unix()) }
