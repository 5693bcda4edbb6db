//go:build !linux

package blockio

import "os"

func yieldCore() {}

// WidenPipe does nothing, since only Linux can resize a pipe.
func WidenPipe(*os.File) {}
