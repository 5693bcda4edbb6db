package tensor

import (
	"io"
	"sync"
)

// A Budget is what one job may use. The results never depend on it.
type Budget struct {
	Workers int
	Block   int // bytes in a tile
}

// Tiling cuts an array into the blocks in which Stream reads it.
func (b Budget) Tiling(m Meta) Tiling {
	return Runs(Whole(m.Shape), m.Order, b.Block/max(m.DType.Size, 1))
}

// Stream writes the cells of src, an array described by m, to w.
//
// Workers make blocks while the caller's goroutine writes them in order. File
// systems take one write to a file at a time anyway, so order costs nothing,
// and files, pipes and archives all go the same way.
func Stream(w io.Writer, src Source, m Meta, budget Budget) error {
	if m.Bytes() == 0 {
		return nil
	}
	tiling, item := budget.Tiling(m), m.DType.Size
	partSize := min(item, max(budget.Block, largestNumber))
	parts := (item-1)/partSize + 1
	read := func(i int) (Tile, error) {
		skip := i % parts * partSize
		t := NewTile(tiling.At(i/parts), m.Order, min(partSize, item-skip))
		t.Skip = skip
		return t, src.Read(t)
	}
	write := func(t Tile, err error) error {
		defer t.Release()
		if err == nil {
			_, err = w.Write(t.Data)
		}
		return err
	}
	if count := tiling.Count() * parts; count > 1 {
		return inOrder(count, budget.Workers, read, write)
	}
	return write(read(0))
}

// largestNumber is the size of a complex128. Numbers are never split.
const largestNumber = 16

// inOrder makes tiles on several goroutines, a few ahead, and uses them in order.
func inOrder(count, workers int, read func(int) (Tile, error), use func(Tile, error) error) error {
	type made struct {
		tile Tile
		err  error
	}
	slots := make([]chan made, min(workers+2, count))
	todo := make(chan int, len(slots))
	for i := range slots {
		slots[i] = make(chan made, 1)
		todo <- i
	}
	var group sync.WaitGroup
	for range min(workers, count) {
		group.Go(func() {
			for i := range todo {
				tile, err := read(i)
				slots[i%len(slots)] <- made{tile, err}
			}
		})
	}
	defer group.Wait()
	defer close(todo)
	for i := range count {
		m := <-slots[i%len(slots)]
		if err := use(m.tile, m.err); err != nil {
			return err
		}
		if next := i + len(slots); next < count {
			todo <- next
		}
	}
	return nil
}
