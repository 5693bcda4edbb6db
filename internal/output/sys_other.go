//go:build !linux

package output

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has nameless files, allocation in advance and pipes that can be resized.

func openNameless(string, fs.FileMode) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }

func allocate(*os.File, int, int) {}

// WidenPipe does nothing here.
func WidenPipe(*os.File) {}
