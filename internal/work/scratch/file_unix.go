//go:build unix

package scratch

import (
	"os"

	"example.com/tpad.git/internal/work"
)

// openTemporary makes a file with no name, or failing that removes its name at once.
func openTemporary(scope *work.Scope, dir string) (*os.File, error) {
	if f, err := openNameless(dir); err == nil {
		return f, nil
	}
	return openAndRemove(scope, dir)
}

func openAndRemove(scope *work.Scope, dir string) (*os.File, error) {
	done := GuardName()
	defer done()
	f, err := os.CreateTemp(dir, ".tpad-*.tmp")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(f.Name()); err != nil { // some network mounts refuse while it is open
		scope.OnClose(func() { _ = os.Remove(f.Name()) })
	}
	return f, nil
}
