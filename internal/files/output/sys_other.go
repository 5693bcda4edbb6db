//go:build !linux

package output

import (
	"errors"
	"io/fs"
	"os"
)

// Only Linux has nameless files, allocation in advance and files that are mount points.

func openNameless(string, fs.FileMode) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }

func allocate(*os.File, int, int) {}

func hold(string) *os.File { return nil }

func startWriteback(*os.File) {}

func isMountRoot(string) bool { return false }

func writeGathered(*os.File, []byte, []byte) int { return 0 }
