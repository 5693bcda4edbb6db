package scratch

import (
	"cmp"
	"fmt"
	"os"
	"sync"

	"example.com/tpad.git/internal/work"
)

// CatchSignals is called before a file has a name that a signal could leave behind.
// Set it before any work starts.
var CatchSignals = func() {}

// naming is held for reading while a file has such a name.
var naming sync.RWMutex

// GuardName keeps a signal from ending the process until done is called. It is for a
// name that is made and then removed at once.
func GuardName() (done func()) {
	CatchSignals()
	naming.RLock()
	return naming.RUnlock
}

// Abandon waits until no file has such a name, and lets none get one afterwards. It is
// for a process that is about to end in the middle of its work.
func Abandon() { naming.Lock() }

// newFile makes a file that is gone once the scope closes or the process ends.
func newFile(scope *work.Scope) (*os.File, error) {
	f, err := openTemporary(scope, cmp.Or(scope.ScratchDir(), os.TempDir()))
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file: %w", err)
	}
	scope.OnClose(func() { _ = f.Close() })
	return f, nil
}
