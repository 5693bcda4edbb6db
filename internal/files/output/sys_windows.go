package output

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func diskOf(f *os.File) disk {
	var free uint64
	dir, err := windows.UTF16PtrFromString(filepath.Dir(f.Name()))
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(dir, &free, nil, nil)
	}
	return disk{known: err == nil, free: int(free)}
}

// Windows shows read-only in the mode.
func mayWrite(string) bool { return true }

func renameNoReplace(from, to string) error {
	fromName, err := windows.UTF16PtrFromString(from)
	if err != nil {
		return err
	}
	toName, err := windows.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	return windows.MoveFileEx(fromName, toName, 0)
}
