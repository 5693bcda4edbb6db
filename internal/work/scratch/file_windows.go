package scratch

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/windows"

	"example.com/tpad.git/internal/work"
)

// openTemporary makes a file that Windows removes when it is closed, however the process ends.
func openTemporary(_ *work.Scope, dir string) (*os.File, error) {
	path := filepath.Join(dir, ".tpad-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
