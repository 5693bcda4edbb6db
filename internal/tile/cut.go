package tile

import (
	"slices"
	"sort"
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// Cut returns the kept tiles of a uniform grid as one array in C order, count first. They
// are cut from an array that has been padded by the grid's Widths.
func Cut(padded tensor.Array, g Grid, kept *Kept) (tensor.Array, error) {
	meta := tensor.Meta{DType: padded.DType, Shape: slices.Concat(tensor.Shape{kept.Count(g)}, g.Box(0).Shape)}
	if _, err := meta.Shape.Bytes(meta.DType.Size); err != nil {
		return tensor.Array{}, err
	}
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		// A tile in Fortran order that is in no band must be transposed first, or each block
		// would pass over all of it. The whole array is transposed only if all of it is wanted.
		_, bandTiles := planBands(padded.Meta, g, scope.Budget())
		source := padded
		if bandTiles == 1 && kept == nil {
			source = transform.InOrder(padded, tensor.C)
		}
		cutter, err := NewCutter(scope, source, g, kept, !scope.IsSampling())
		if err != nil {
			return nil, err
		}
		if bandTiles == 1 && source.Order == tensor.Fortran {
			return cutter.openTileByTile(meta, access)
		}
		return tensor.ReaderFunc(cutter.readTiles), nil
	}), nil
}

// readTiles fills a block of the array of all tiles.
func (c *Cutter) readTiles(b tensor.Block) error {
	for number := b.Start[0]; number < b.Start[0]+b.Shape[0]; number++ {
		if err := c.read(c.kept.Place(number), transform.DropAxis(b.Along(0, number, 1), 0)); err != nil {
			return err
		}
	}
	return nil
}

// openTileByTile opens the array of all tiles so that each is transposed when its turn comes.
func (c *Cutter) openTileByTile(all tensor.Meta, access tensor.Access) (tensor.Reader, error) {
	tileAt := func(number int) (tensor.Array, error) { return c.Tile(number), nil }
	tiles, err := transform.Stack(transform.Items{Count: all.Shape[0], DType: all.DType, Shape: all.Shape[1:], At: tileAt})
	if err != nil {
		return nil, err
	}
	return tiles.Open(c.scope, access)
}

// A Cutter gives the tiles of an open array one by one. Several goroutines may use it at once.
//
// A tile's rows are short, and reading each from the file would cost a system call. So it
// reads a band of neighbouring tiles at once, in long rows, and cuts them from memory. A band
// ends where a tile is left out, so nothing is read for that.
type Cutter struct {
	scope  *work.Scope
	padded tensor.Meta
	reader tensor.Reader
	grid   Grid
	kept   *Kept
	origin []int // of the array's cell 0 in the padded one

	transposer Transposer

	bandAxis  int // along which a band's tiles lie
	bandTiles int // 1 if there are no bands

	mutex  sync.RWMutex
	first  int // the place of the band's first tile; -1 before there is one
	band   tensor.Block
	memory []byte
}

// NewCutter opens an array that has been padded by the grid's Widths, until the scope
// closes. With inOrder, most of its tiles will be asked for, from first to last.
func NewCutter(scope *work.Scope, padded tensor.Array, g Grid, kept *Kept, inOrder bool) (*Cutter, error) {
	c := &Cutter{scope: scope, padded: padded.Meta, grid: g, kept: kept, bandTiles: 1, first: -1}
	for _, pair := range g.Widths() {
		c.origin = append(c.origin, pair[0])
	}
	if inOrder {
		c.bandAxis, c.bandTiles = planBands(padded.Meta, g, scope.Budget())
	}
	if c.bandTiles > 1 {
		memory := buffer.Borrow(c.bandBox(0, c.bandTiles).Shape.Cells() * padded.DType.Size)
		scope.OnClose(memory.Release)
		c.memory = memory.Bytes()
	}
	var err error
	c.reader, err = padded.Open(scope, tensor.Access{Order: padded.Order, Random: true})
	return c, err
}

// planBands chooses the axis along which bands lie, and how many tiles each has.
func planBands(padded tensor.Meta, g Grid, budget work.Budget) (bandAxis, tiles int) {
	const longRow = 16 << 10 // bytes
	for axis, count := range g.Counts() {
		if count > 1 {
			bandAxis = axis
		}
	}
	shape, item := g.Box(0).Shape, padded.DType.Size
	if g.Count() == 1 || item == 0 || padded.Order == tensor.C && shape[bandAxis:].Cells()*item >= longRow {
		return bandAxis, 1
	}
	line := g[bandAxis]
	start, _ := line.span(0)
	longest := budget.BandBytes() / item / shape.With(bandAxis, 1).Cells()
	fit := sort.Search(line.count(), func(i int) bool { // the first tiles are the largest and the furthest apart
		_, end := line.span(i)
		return end-start > longest
	})
	if fit < 2 {
		return bandAxis, 1
	}
	return bandAxis, tensor.CeilDiv(line.count(), tensor.CeilDiv(line.count(), fit)) // evened out
}

// Tile returns one of the kept tiles, in C order.
func (c *Cutter) Tile(number int) tensor.Array {
	place := c.kept.Place(number)
	meta := tensor.Meta{DType: c.padded.DType, Shape: c.grid.Box(place).Shape}
	if c.bandTiles == 1 { // it comes straight from the file, and a large one is best transposed once
		meta.Order = c.padded.Order
	}
	cells := tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		if scope.IsSampling() {
			return transform.Shift(c.reader, c.box(place).Start), nil
		}
		return tensor.ReaderFunc(func(b tensor.Block) error { return c.read(place, b) }), nil
	})
	return c.transposer.InC(cells)
}

// box is where a tile lies in the padded array.
func (c *Cutter) box(place int) tensor.Box {
	box := c.grid.Box(place)
	for axis, origin := range c.origin {
		box.Start[axis] += origin
	}
	return box
}

// bandOf is the places of the band in which a tile lies.
func (c *Cutter) bandOf(place int) (first, beyond int) {
	count := c.grid[c.bandAxis].count()
	first = place - place%count%c.bandTiles
	return c.kept.around(place, first, first+min(c.bandTiles, count-first%count))
}

// bandBox covers the tiles of a band.
func (c *Cutter) bandBox(first, beyond int) tensor.Box {
	box := c.box(first)
	last := c.box(beyond - 1)
	box.Shape[c.bandAxis] = last.Start[c.bandAxis] + last.Shape[c.bandAxis] - box.Start[c.bandAxis]
	return box
}

// read fills a block that is numbered from the tile's first cell.
func (c *Cutter) read(place int, b tensor.Block) error {
	start := c.box(place).Start
	for axis, i := range b.Start {
		start[axis] += i
	}
	b.Start = start
	if c.bandTiles == 1 {
		return c.reader.Read(b)
	}
	first, beyond := c.bandOf(place)
	if c.copyFromBand(first, b) {
		return nil
	}
	if err := c.advanceTo(first, beyond); err != nil {
		return err
	}
	if c.copyFromBand(first, b) {
		return nil
	}
	return c.reader.Read(b) // the others have moved on
}

func (c *Cutter) copyFromBand(first int, b tensor.Block) bool {
	c.mutex.RLock()
	defer c.mutex.RUnlock()
	if c.first != first {
		return false
	}
	cells := c.band.Sub(b.Box())
	cells.Offset += b.Skip
	cells.Item = b.Item
	tensor.Copy(b.View, cells.View)
	return true
}

// advanceTo reads a band, unless it or a later one has been read.
func (c *Cutter) advanceTo(first, beyond int) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.first >= first {
		return nil
	}
	c.first = -1 // until it is whole
	box, order, item := c.bandBox(first, beyond), c.padded.Order, c.padded.DType.Size
	c.band = tensor.Block{View: tensor.NewView(tensor.Packed(box.Shape, order, item), c.memory), Start: box.Start}
	parts := tensor.Consecutive(box, order, c.scope.Budget().BlockBytes()/item)
	err := parts.Each(c.scope, func(_ int, part tensor.Box) error { return c.reader.Read(c.band.Sub(part)) })
	if err == nil {
		c.first = first
	}
	return err
}
