// Package output writes files that appear whole or not at all. Each is written in
// its own folder with no name, or where that cannot be done with a temporary one,
// and is given its real name when it is complete.
package output

import (
	"io"
	"sync"

	"example.com/tpad.git/internal/work"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// A Writer makes a command's outputs. Several goroutines may use it at once, and the
// zero value is ready to use.
type Writer struct {
	Sync bool // flush every file to the disk before it takes its place
	// CatchSignals, if set, is called before anything that an uncaught signal could spoil.
	CatchSignals func()

	beforeCommit func() error // may be nil
	successors   sync.Map     // of withdrawn files, by their paths
	naming       sync.RWMutex // held for reading while files get or change names
	unfinished   sync.Map     // of the *File that have a temporary name
}

func (w *Writer) catchSignals() {
	if w.CatchSignals != nil {
		w.CatchSignals()
	}
}

// Abandon removes every unfinished file. It is for work that has been cancelled but
// cannot return, because it is blocked in a read or write.
func (w *Writer) Abandon() {
	w.naming.Lock()
	defer w.naming.Unlock()
	w.unfinished.Range(func(f, _ any) bool {
		f.(*File).discard()
		return true
	})
}

// WriteFile makes one file that is not an array.
func (w *Writer) WriteFile(scope *work.Scope, path string, write func(io.Writer) error) error {
	g := w.NewGroup(scope)
	defer g.Discard()
	if err := g.Write(scope, Request{Path: path, Write: func(_ *work.Scope, f *File) error { return write(f) }}); err != nil {
		return err
	}
	return g.Commit()
}
