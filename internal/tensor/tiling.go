package tensor

import (
	"iter"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Tiling cuts a box into tiles of one shape, smaller at the far edges, and
// numbers them in a memory order.
type Tiling struct {
	Whole Box
	Tile  Shape
	Order Order
}

// Whole is the box that covers an array.
func Whole(shape Shape) Box { return Box{make([]int, len(shape)), shape} }

// Runs cuts a box into tiles of at most the given number of cells (or of one)
// that follow each other unbroken in memory order.
func Runs(whole Box, order Order, cells int) Tiling {
	tile := make(Shape, len(whole.Shape))
	for _, axis := range order.Axes(len(tile)) {
		n := max(1, whole.Shape[axis])
		across := (n-1)/max(1, cells) + 1
		tile[axis] = (n-1)/across + 1 // evened out, so that workers keep in step
		cells /= n
	}
	return Tiling{whole, tile, order}
}

// Count is the number of tiles.
func (t Tiling) Count() int {
	if slices.Contains(t.Whole.Shape, 0) {
		return 0
	}
	count := 1
	for axis := range t.Tile {
		count *= t.across(axis)
	}
	return count
}

func (t Tiling) across(axis int) int { return (t.Whole.Shape[axis]-1)/t.Tile[axis] + 1 }

// At returns tile number i.
func (t Tiling) At(i int) Box {
	box := Box{make([]int, len(t.Tile)), make(Shape, len(t.Tile))}
	for _, axis := range t.Order.Axes(len(t.Tile)) {
		from := i % t.across(axis) * t.Tile[axis]
		i /= t.across(axis)
		box.Start[axis] = t.Whole.Start[axis] + from
		box.Shape[axis] = min(t.Tile[axis], t.Whole.Shape[axis]-from)
	}
	return box
}

// All yields the tiles in order.
func (t Tiling) All() iter.Seq[Box] {
	return func(yield func(Box) bool) {
		for i := range t.Count() {
			if !yield(t.At(i)) {
				return
			}
		}
	}
}

// Each shares the tiles among workers, numbered from 0, and stops at the first error.
func (t Tiling) Each(workers int, do func(worker int, box Box) error) error {
	return InParallel(t.Count(), workers, func(worker, i int) error { return do(worker, t.At(i)) })
}

// InParallel hands out the numbers below count to workers, in order, and stops at the
// first error. Each that is handed out is done.
func InParallel(count, workers int, do func(worker, i int) error) error {
	var next atomic.Int64
	work := func(worker int) error {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			if err := do(worker, i); err != nil {
				next.Store(int64(count))
				return err
			}
		}
		return nil
	}
	if workers = min(workers, count); workers == 1 {
		return work(0)
	}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error { return work(worker) })
	}
	return group.Wait()
}
