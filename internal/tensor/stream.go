package tensor

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tpad.git/internal/dtype"
)

// A Budget is what one job may use. The results never depend on it.
type Budget struct {
	Workers int
	Block   int // bytes in a tile
}

// For is the part of the budget that can be used to read an array.
func (b Budget) For(a Array) Budget {
	if a.Sequential {
		b.Workers = 1
	}
	return b
}

// Tiling cuts an array into the blocks in which Stream reads it.
func (b Budget) Tiling(m Meta) Tiling {
	return Runs(Whole(m.Shape), m.Order, b.Block/max(m.DType.Size, 1))
}

// Stream writes the cells of src, an array described by m, to w.
//
// Each worker makes a block and writes it in its turn, while it is still in that
// core's cache. File systems take one write to a file at a time anyway, so order
// costs nothing, and files, pipes and archives all go the same way.
func Stream(w io.Writer, src Source, m Meta, budget Budget) error {
	if m.Bytes() == 0 {
		return nil
	}
	tiling, item := budget.Tiling(m), m.DType.Size
	partSize := min(item, max(budget.Block, dtype.LargestNumber))
	parts := (item-1)/partSize + 1
	var turns turnstile
	turns.changed.L = &turns.mutex
	return InParallel(tiling.Count()*parts, budget.Workers, func(_, i int) error {
		skip := i % parts * partSize
		t := NewTile(tiling.At(i/parts), m.Order, min(partSize, item-skip))
		defer t.Release()
		t.Skip = skip
		err := src.Read(t)
		return turns.take(i, func() error {
			if err == nil {
				_, err = w.Write(t.Data)
			}
			return err
		})
	})
}

// A turnstile runs numbered actions one at a time, in order, until one fails.
type turnstile struct {
	turn    atomic.Int64
	mutex   sync.Mutex
	changed sync.Cond
	err     error
}

func (t *turnstile) take(i int, action func() error) error {
	// Waking a sleeping thread takes about as long as a write, and nothing is written
	// meanwhile. So the next in line stays awake, for as long as a fast write lasts.
	const patience = 300 * time.Microsecond
	for start := time.Now(); t.turn.Load() == int64(i-1) && time.Since(start) < patience; {
		runtime.Gosched()
		yieldCore() // on a busy machine, the writer may be waiting for it
	}
	t.mutex.Lock()
	for t.turn.Load() != int64(i) {
		t.changed.Wait()
	}
	t.mutex.Unlock()
	if t.err == nil {
		t.err = action()
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	defer t.changed.Broadcast()
	err := t.err
	t.turn.Add(1)
	return err
}
