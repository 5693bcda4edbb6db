package output

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

func freeSpace(f *os.File) (bytes int, known bool) {
	var free uint64
	dir, err := windows.UTF16PtrFromString(filepath.Dir(f.Name()))
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(dir, &free, nil, nil)
	}
	return int(free), err == nil
}

// Windows shows read-only in the mode, and a new file inherits its folder's owner.

func mayWrite(string) bool { return true }

func keepOwner(*os.File, fs.FileInfo) {}
