package output

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"sync"

	"example.com/tpad.git/internal/work"
)

// A Removal is old files that must be gone before any new one takes its place.
type Removal struct {
	Obsolete iter.Seq[string]
	// Withdrawn, if set, goes last. It will be written again, for the same people to read.
	Withdrawn string
}

// RemoveBeforeCommit has the files removed when the first group is about to take its place.
// So a command that fails before then has changed nothing. Call it before any file is written.
func (w *Writer) RemoveBeforeCommit(scope *work.Scope, r Removal) error {
	var successor *File
	if r.Withdrawn != "" { // only the old file can say who may read the new one, so that is made now
		successor = &File{name: r.Withdrawn, group: w.NewGroup(scope)}
		scope.OnClose(func() {
			if _, isUnused := w.successors.LoadAndDelete(r.Withdrawn); isUnused {
				successor.discard()
			}
		})
		w.successors.Store(r.Withdrawn, successor)
		if err := successor.open(); err != nil {
			return successor.explain(err)
		}
	}
	w.beforeCommit = sync.OnceValue(func() error {
		for path := range r.Obsolete {
			if err := remove(path); err != nil {
				return err
			}
		}
		switch {
		case successor == nil:
			return nil
		case successor.byCopy: // the file must keep its place
			return os.Truncate(successor.target, 0)
		}
		return remove(successor.target)
	})
	return nil
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Rename gives a finished output another name in its folder, in place of any file that has it.
func Rename(from, to string) error { return explain(to, rename(from, to)) }
