//go:build !linux

package output

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has nameless files and allocation in advance.

func openNameless(string, fs.FileMode) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }

func allocate(*os.File, int, int) {}
