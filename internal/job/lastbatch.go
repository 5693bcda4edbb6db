package job

import (
	"sync"
	"sync/atomic"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

// lastBatch keeps the result for a batch open until another is asked for, since a batch's
// items are neighbours. Several goroutines may use it at once.
type lastBatch struct {
	mutex sync.Mutex
	last  *openBatch // may be nil
}

// An openBatch is closed once it is not the last, and no item is being read from it.
type openBatch struct {
	name  string
	scope *work.Scope
	array func() (*input.Array, error)
	users atomic.Int64
}

// array returns the batch with this name, for use until the scope closes. It calls open only if
// the name differs from that of the call before.
func (l *lastBatch) array(scope *work.Scope, name string, open func(*work.Scope) (*input.Array, error)) (*input.Array, error) {
	l.mutex.Lock()
	if l.last == nil || l.last.name != name {
		l.last.release()
		own := scope.Child()
		own.SetSampling(false) // the next item may be read in full
		l.last = &openBatch{name: name, scope: own, array: sync.OnceValues(func() (*input.Array, error) { return open(own) })}
		l.last.users.Add(1)
	}
	batch := l.last
	batch.users.Add(1)
	l.mutex.Unlock()

	scope.OnClose(batch.release)
	return batch.array()
}

// close is for when no more will be asked for.
func (l *lastBatch) close() { l.last.release() }

func (b *openBatch) release() {
	if b != nil && b.users.Add(-1) == 0 {
		b.scope.Close()
	}
}
