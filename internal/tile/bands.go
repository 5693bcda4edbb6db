package tile

import (
	"slices"
	"sort"
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// A tile's rows are short, and reading each from the file would cost a system call. So a
// band of neighbouring tiles is read at once, in long rows, and they are cut from memory.
// A band ends where a tile is left out, so nothing is read for that.

// Tiles whose blockio.ReadCost is at most fairCost are read straight from the file, with no band.
const fairCost = 1.25

// A bandPlan gives each band some tiles along one axis, and all of them along the later axes.
type bandPlan struct {
	axis, along int
	tiles       int // in a band; 1 if there are no bands
	shape       tensor.Shape
	cost        float64
}

// planBands chooses the smallest bands that are read well, or else the largest that fit.
func planBands(padded tensor.Meta, g Grid, kept *Kept, budget work.Budget) bandPlan {
	if g.Count() == 1 || padded.DType.Size == 0 {
		return bandPlan{tiles: 1}
	}
	for bytes := 2 * budget.JoinBytes(); ; bytes *= 2 {
		plan := largestBands(padded, g, kept, min(bytes, budget.BandBytes())/padded.DType.Size)
		if plan.tiles > 1 && plan.cost <= fairCost || bytes >= budget.BandBytes() {
			return plan
		}
	}
}

func largestBands(padded tensor.Meta, g Grid, kept *Kept, cells int) bandPlan {
	plan := bandPlan{tiles: 1, shape: g.Box(0).Shape}
	for axis, line := range slices.Backward(g) {
		if line.count() == 1 {
			continue
		}
		start, _ := line.span(0)
		length := func(tiles int) int { // the first tiles are the largest and the furthest apart
			_, end := line.span(tiles - 1)
			return end - start
		}
		longest := cells / plan.shape.With(axis, 1).Cells()
		fit := sort.Search(line.count(), func(i int) bool { return length(i+1) > longest })
		if fit < 2 {
			break
		}
		plan.axis, plan.along = axis, tensor.CeilDiv(line.count(), tensor.CeilDiv(line.count(), fit)) // evened out
		plan.tiles, plan.shape[axis] = plan.tiles*plan.along, length(plan.along)
		if fit < line.count() || kept != nil {
			break
		}
	}
	plan.cost = blockio.ReadCost(padded, plan.shape)
	return plan
}

// bands holds one band at a time, for all of a Cutter's readers.
type bands struct {
	bandPlan
	cutter *Cutter

	mutex         sync.RWMutex
	first, beyond int // the places of the band's tiles; none before it is whole
	cells         tensor.Block
	memory        *buffer.Buffer // nil until a band is needed
}

func newBands(c *Cutter, plan bandPlan) *bands {
	b := &bands{bandPlan: plan, cutter: c}
	c.scope.OnClose(func() {
		if b.memory != nil {
			b.memory.Release()
		}
	})
	return b
}

// read fills the start of a block, whose first strip is given, and returns how many tiles
// that was. It is 0 if the other readers have moved on to a later band.
func (b *bands) read(block tensor.Block, s strip) (int, error) {
	if done := b.copyOut(block, s); done > 0 {
		return done, nil
	}
	if err := b.advanceTo(s.place); err != nil {
		return 0, err
	}
	return b.copyOut(block, s), nil
}

// copyOut takes all that it can under one lock, so that the band does not move on meanwhile.
func (b *bands) copyOut(block tensor.Block, s strip) (done int) {
	b.mutex.RLock()
	defer b.mutex.RUnlock()
	for b.first <= s.place && s.place < b.beyond {
		if s.place+s.count > b.beyond {
			s = b.cutter.nextStrip(block, b.beyond-s.place)
		}
		b.cutter.copyStrip(block, s, b.cells)
		done += s.count
		if s.count == block.Shape[0] {
			break
		}
		block = block.Along(0, block.Start[0]+s.count, block.Shape[0]-s.count)
		s = b.cutter.nextStrip(block, block.Shape[0])
	}
	return done
}

// advanceTo reads the band of a tile, unless it or a later one has been read.
func (b *bands) advanceTo(place int) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if place < b.beyond {
		return nil
	}
	c := b.cutter
	order, item := c.padded.Order, c.padded.DType.Size
	if b.memory == nil {
		b.memory = buffer.Borrow(b.shape.Cells() * item)
	}
	first, beyond := b.placesAround(place)
	box, last := c.box(first), c.box(beyond-1)
	for axis, start := range box.Start {
		box.Shape[axis] = last.Start[axis] + last.Shape[axis] - start
	}
	b.first, b.beyond = 0, 0
	b.cells = tensor.Block{View: tensor.NewView(tensor.Packed(box.Shape, order, item), b.memory.Bytes()), Start: box.Start}
	parts := tensor.Consecutive(box, order, c.scope.Budget().BlockBytes()/item)
	read := func(_, i int) error { return c.reader.Read(b.cells.Sub(parts.At(i))) }
	err := c.scope.EachOn(c.scope.Budget().AllWorkers(), parts.Count(), read)
	if err == nil {
		b.first, b.beyond = first, beyond
	}
	return err
}

// placesAround is the places of the band in which a tile lies.
func (b *bands) placesAround(place int) (first, beyond int) {
	line := b.cutter.grid[b.axis]
	i := place / line.weight % line.count()
	from := i - i%b.along
	first = place - place%line.weight - (i-from)*line.weight
	return b.cutter.kept.around(place, first, first+min(b.along, line.count()-from)*line.weight)
}
