package blockio

import (
	"sync"
	"sync/atomic"
	"time"
)

// A Turnstile runs numbered actions one at a time, in order, until one fails.
type Turnstile struct {
	// Patience is how long the next in line stays awake. Set it to 0 before use if there are
	// more goroutines than cores, since another of them can then use the core.
	Patience time.Duration

	turn    atomic.Int64
	changed *sync.Cond
	err     error // belongs to whoever has the turn
}

// NewTurnstile returns one that waits for turn 0.
func NewTurnstile() *Turnstile {
	const fastWrite = 300 * time.Microsecond
	return &Turnstile{Patience: fastWrite, changed: sync.NewCond(new(sync.Mutex))}
}

// Take waits for turn i, and runs the action unless an earlier one has failed.
func (t *Turnstile) Take(i int, action func() error) error {
	t.Await(i)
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

// Await waits for turn i, but does not end it. Take does that.
func (t *Turnstile) Await(i int) {
	turn := int64(i)
	// Waking a sleeping thread takes about as long as a write, and nothing is written
	// meanwhile. So the next in line stays awake, for as long as a fast write lasts.
	// It does not call runtime.Gosched, which wakes a third thread and costs a tenth of a pad.
	start := time.Now()
	for t.turn.Load() == turn-1 && time.Since(start) < t.Patience {
		yieldCore() // on a busy machine, the writer may be waiting for it
	}
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.turn.Load() != turn {
		t.changed.Wait()
	}
}
