package tile

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// Cut returns the kept tiles of a uniform grid as one array in C order, count first. They
// are cut from an array that has been padded by the grid's Widths.
func Cut(padded tensor.Array, g Grid, kept *Kept) (tensor.Array, error) {
	meta := tensor.Meta{DType: padded.DType, Shape: slices.Concat(tensor.Shape{kept.Count(g)}, g.Box(0).Shape)}
	if _, err := meta.Shape.Bytes(meta.DType.Size); err != nil {
		return tensor.Array{}, err
	}
	tiles := tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		cutter, err := NewCutter(scope, padded, g, kept, !scope.IsSampling())
		if err != nil {
			return nil, err
		}
		return cutter.OpenBatch(scope, 0, meta.Shape[0], access)
	})
	if kept != nil || padded.Order == tensor.C {
		return tiles, nil
	}
	return tiles.WithProducer(func(budget work.Budget) tensor.Producer {
		const passable = 2 // bands that cost no more are as fast as any clusters
		inOrderCost := min(planBands(padded.Meta, g, nil, budget).cost, transposingCost)
		if c := planClusters(padded, g, budget); inOrderCost > max(c.cost, passable) {
			return c.produce
		}
		return nil
	}), nil
}

// Transposing a whole array through scratch room takes about as long as reading it this many times.
const transposingCost = 8

// isWorthTransposing reports whether reading the kept tiles from where they lie costs more than
// transposing the whole array.
func isWorthTransposing(padded tensor.Meta, g Grid, kept *Kept, budget work.Budget) bool {
	plan := planBands(padded, g, kept, budget)
	if kept == nil {
		return plan.cost > transposingCost
	}
	if kept.Runs() == 0 {
		return false
	}
	// A band ends where a tile is left out.
	inBand := min(plan.tiles, kept.Count(g)/kept.Runs())
	band := g.cellsUnder(tensor.Whole(tensor.Ones(len(g)).With(plan.axis, inBand)))
	keptShare := float64(kept.Count(g)) / float64(g.Count())
	return keptShare*blockio.ReadCost(padded, band.Shape) > transposingCost
}

// A Cutter gives the tiles of an open array. Several goroutines may use it at once.
type Cutter struct {
	scope  *work.Scope
	padded tensor.Meta
	reader tensor.Reader
	grid   Grid
	kept   *Kept
	count  int   // of the kept tiles
	origin []int // of the array's cell 0 in the padded one

	rowAxis    int // along which tiles follow each other
	bands      *bands
	transposer Transposer
}

// NewCutter opens an array that has been padded by the grid's Widths, until the scope
// closes. With inOrder, most of its tiles will be asked for, from first to last. An array in
// Fortran order may then be transposed first.
func NewCutter(scope *work.Scope, padded tensor.Array, g Grid, kept *Kept, inOrder bool) (*Cutter, error) {
	if inOrder && padded.Order != tensor.C && isWorthTransposing(padded.Meta, g, kept, scope.Budget()) {
		padded = transform.InOrder(padded, tensor.C)
	}
	c := &Cutter{scope: scope, padded: padded.Meta, grid: g, kept: kept, count: kept.Count(g), rowAxis: g.rowAxis()}
	for _, pair := range g.Widths() {
		c.origin = append(c.origin, pair[0])
	}
	if plan := planBands(padded.Meta, g, kept, scope.Budget()); inOrder && plan.tiles > 1 {
		c.bands = newBands(c, plan)
	}
	var err error
	c.reader, err = padded.Open(scope, tensor.Access{Order: padded.Order, Random: true})
	return c, err
}

// needsTransposing reports whether tiles come straight from a file in Fortran order. Each
// is then best transposed once, or each block would pass over all of it.
func (c *Cutter) needsTransposing() bool { return c.bands == nil && c.padded.Order == tensor.Fortran }

// Tile returns one of the kept tiles, in C order.
func (c *Cutter) Tile(number int) tensor.Array {
	box := c.box(c.kept.Place(number))
	meta := tensor.Meta{DType: c.padded.DType, Shape: box.Shape}
	if c.needsTransposing() {
		meta.Order = tensor.Fortran
	}
	cells := tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		if scope.IsSampling() || c.bands == nil {
			return transform.Shift(c.reader, box.Start), nil
		}
		return tensor.ReaderFunc(func(b tensor.Block) error { return c.read(transform.InItem(b, number)) }), nil
	})
	return c.transposer.InC(cells)
}

// OpenBatch opens some tiles of one shape as an array in C order, count first. Past the last
// tile, that one is repeated.
func (c *Cutter) OpenBatch(scope *work.Scope, first, count int, access tensor.Access) (tensor.Reader, error) {
	if !c.needsTransposing() && first+count <= c.count {
		return tensor.ReaderFunc(func(b tensor.Block) error { return c.read(b.MovedTo(0, first+b.Start[0])) }), nil
	}
	tileAt := func(i int) (tensor.Array, error) { return c.Tile(min(first+i, c.count-1)), nil }
	tiles, err := transform.Stack(transform.Items{Count: count, DType: c.padded.DType, Shape: c.Tile(first).Shape, At: tileAt})
	if err != nil {
		return nil, err
	}
	return tiles.Open(scope, access)
}

// box is where a tile lies in the padded array.
func (c *Cutter) box(place int) tensor.Box {
	box := c.grid.Box(place)
	for axis, origin := range c.origin {
		box.Start[axis] += origin
	}
	return box
}

// read fills a block of the array of all kept tiles.
func (c *Cutter) read(b tensor.Block) error {
	for b.Shape[0] > 0 {
		s := c.nextStrip(b, b.Shape[0])
		done := 0
		var err error
		if c.bands != nil && blockio.ReadCost(c.padded, s.box.Shape) > fairCost {
			done, err = c.bands.read(b, s)
		}
		if done == 0 && err == nil {
			done, err = s.count, c.readStrip(b, s)
		}
		if err != nil {
			return err
		}
		b = b.Along(0, b.Start[0]+done, b.Shape[0]-done)
	}
	return nil
}

// A strip is neighbouring tiles that lie equally far apart, so that one copy cuts them all.
type strip struct {
	place, count int
	step         int        // from one to the next
	box          tensor.Box // of the padded array: what a block needs of them all
}

// nextStrip returns the strip with which a block starts. It has no more tiles than most.
func (c *Cutter) nextStrip(b tensor.Block, most int) strip {
	s := strip{place: c.kept.Place(b.Start[0]), count: 1}
	s.box = c.box(s.place)
	for axis := range s.box.Shape {
		s.box.Start[axis] += b.Start[1+axis]
		s.box.Shape[axis] = b.Shape[1+axis]
	}
	if most == 1 {
		return s
	}
	line := c.grid[c.rowAxis]
	i := s.place % line.count()
	_, beyond := c.kept.around(s.place, s.place, s.place+min(most, line.count()-i))
	s.count, s.step = line.evenlySpaced(i, beyond-s.place)
	s.box.Shape[c.rowAxis] += (s.count - 1) * s.step
	return s
}

// readStrip fills the start of a block from the array itself.
func (c *Cutter) readStrip(b tensor.Block, s strip) error {
	if s.count == 1 {
		only := transform.DropAxis(b, 0)
		only.Start = s.box.Start
		return c.reader.Read(only)
	}
	cells := tensor.NewBlock(s.box, c.padded.Order, b.Item)
	defer cells.Release()
	cells.Skip = b.Skip
	if err := c.reader.Read(cells.Block); err != nil {
		return err
	}
	c.copyStrip(b, s, cells.Block)
	return nil
}

// copyStrip fills the start of a block from cells of the padded array.
func (c *Cutter) copyStrip(b tensor.Block, s strip, from tensor.Block) {
	tiles := from.Sub(s.box).View
	tiles.Offset += b.Skip - from.Skip
	tiles.Item = b.Item
	tiles.Shape = b.Shape.With(0, s.count)
	tiles.Strides = slices.Concat([]int{0}, from.Strides)
	if s.count > 1 {
		tiles.Strides[0] = s.step * from.Strides[c.rowAxis]
	}
	b.Shape = tiles.Shape
	tensor.Copy(b.View, tiles)
}
