package blockio

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Turnstile runs numbered actions one at a time, in order, until one fails.
type Turnstile struct {
	turn    atomic.Int64
	changed *sync.Cond
	err     error // belongs to whoever has the turn
}

// NewTurnstile returns one that waits for turn 0.
func NewTurnstile() *Turnstile { return &Turnstile{changed: sync.NewCond(new(sync.Mutex))} }

// Take waits for turn i, and runs the action unless an earlier one has failed.
func (t *Turnstile) Take(i int, action func() error) error {
	t.await(int64(i))
	if t.err == nil {
		t.err = action()
	}
	err := t.err

	t.changed.L.Lock()
	t.turn.Add(1)
	t.changed.L.Unlock()
	t.changed.Broadcast()
	return err
}

func (t *Turnstile) await(turn int64) {
	// Waking a sleeping thread takes about as long as a write, and nothing is written
	// meanwhile. So the next in line stays awake, for as long as a fast write lasts.
	// It does not call runtime.Gosched, which wakes a third thread and costs a tenth of a pad.
	const patience = 300 * time.Microsecond
	start := time.Now()
	for t.turn.Load() == turn-1 && time.Since(start) < patience {
		yieldCore() // on a busy machine, the writer may be waiting for it
	}
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.turn.Load() != turn {
		t.changed.Wait()
	}
}
