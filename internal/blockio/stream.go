package blockio

import (
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Stream writes an array's cells to w in the array's memory order, and counts them
// on the scope's meter.
//
// Each worker makes a block and writes it in its turn, while it is still in that
// core's cache. File systems take one write to a file at a time anyway, so order
// costs nothing, and files, pipes and archives all go the same way.
func Stream(scope *work.Scope, w io.Writer, a tensor.Array) error {
	if a.Bytes() == 0 {
		return nil
	}
	return scope.Child().Run(func(scope *work.Scope) error {
		reader, err := a.Open(scope, tensor.Access{Order: a.Order})
		if err != nil {
			return err
		}
		blocks := tensor.Blocks(a.Meta, scope.Budget())
		// An item that is larger than a block goes in fragments. Numbers are never split.
		item := a.DType.Size
		fragmentSize := min(item, max(scope.Budget().BlockBytes(), dtype.LargestNumber))
		fragments := tensor.CeilDiv(item, fragmentSize)
		turns := newTurnstile()
		return scope.Each(blocks.Count()*fragments, func(_, i int) error {
			skip := i % fragments * fragmentSize
			block := tensor.NewBlock(blocks.At(i/fragments), a.Order, min(fragmentSize, item-skip))
			defer block.Release()
			block.Skip = skip
			readErr := reader.Read(block.Block)
			return turns.take(i, func() error {
				if readErr != nil {
					return readErr
				}
				n, err := w.Write(block.Bytes())
				scope.Meter().Bytes.Add(int64(n))
				return err
			})
		})
	})
}

// A turnstile runs numbered actions one at a time, in order, until one fails.
type turnstile struct {
	turn    atomic.Int64
	changed *sync.Cond
	err     error // belongs to whoever has the turn
}

func newTurnstile() *turnstile { return &turnstile{changed: sync.NewCond(new(sync.Mutex))} }

// take waits for turn i, and runs the action unless an earlier one has failed.
func (t *turnstile) take(i int, action func() error) error {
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

func (t *turnstile) await(turn int64) {
	// Waking a sleeping thread takes about as long as a write, and nothing is written
	// meanwhile. So the next in line stays awake, for as long as a fast write lasts.
	const patience = 300 * time.Microsecond
	start := time.Now()
	for t.turn.Load() == turn-1 && time.Since(start) < patience {
		runtime.Gosched()
		yieldCore() // on a busy machine, the writer may be waiting for it
	}
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.turn.Load() != turn {
		t.changed.Wait()
	}
}
