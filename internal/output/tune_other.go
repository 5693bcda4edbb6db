//go:build !linux

package output

import "os"

func allocate(*os.File, int, int) {}

// WidenPipe does nothing here: only Linux can resize a pipe.
func WidenPipe(*os.File) {}
