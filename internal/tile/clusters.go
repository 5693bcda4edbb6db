package tile

import (
	"math"
	"slices"
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// In Fortran order, a row of tiles takes a few cells from every column of the array. So where
// tiles can be written in any order, they are cut a cluster at a time. A cluster is a box of places
// in the grid, tall enough to be read in long stretches and wide enough to be written in them.

type clusters struct {
	padded    tensor.Array
	grid      Grid
	tile      tensor.Shape
	places    tensor.Partition
	partTiles int     // that are read at once, so that they stay in the cache until they are cut
	cost      float64 // of reading and writing, as a blockio.ReadCost
}

// planClusters chooses the cheapest clusters that fit. The cost is infinite if none do.
func planClusters(padded tensor.Array, g Grid, budget work.Budget) clusters {
	c := clusters{padded: padded, grid: g, tile: g.Box(0).Shape, cost: math.Inf(1)}
	tileBytes := c.tile.Cells() * padded.DType.Size
	c.partTiles = budget.BlockBytes() / tileBytes
	if c.partTiles == 0 {
		return c
	}
	counts, most := g.Counts(), budget.ClusterBytes()/tileBytes
	// Try each length of a run of consecutive tiles, and grow the box along the first axes until it is full.
	for run := 1; run <= most; run *= 2 {
		places := tensor.Consecutive(tensor.Whole(counts), tensor.C, run)
		for axis, n := range places.Part {
			places.Part[axis] = min(counts[axis], n*(most/places.Part.Cells()))
		}
		read := g.cellsUnder(c.parts(places.At(0)).At(0))
		cost := blockio.ReadCost(padded.Meta, read.Shape) + blockio.WriteCost(g.consecutiveTiles(places.Part)*tileBytes)
		if cost < c.cost {
			c.places, c.cost = places, cost
		}
	}
	return c
}

// parts cuts a cluster into what is read at once.
func (c clusters) parts(places tensor.Box) tensor.Partition {
	return tensor.Consecutive(places, c.padded.Order, c.partTiles)
}

// consecutiveTiles is the length of the runs of consecutive tile numbers in a box of places.
func (g Grid) consecutiveTiles(places tensor.Shape) int {
	return places.Stretch(g.Counts(), tensor.C.Axes(len(g)))
}

// cellsUnder is the part of the padded array that holds the tiles at some places.
func (g Grid) cellsUnder(places tensor.Box) tensor.Box {
	box := tensor.Whole(make(tensor.Shape, len(g)))
	for axis, line := range g {
		origin, _ := line.span(0)
		from, _ := line.span(places.Start[axis])
		_, to := line.span(places.Start[axis] + places.Shape[axis] - 1)
		box.Start[axis], box.Shape[axis] = from-origin, to-from
	}
	return box
}

// produce is the tensor.Producer of the array of all tiles.
func (c clusters) produce(scope *work.Scope, put func(tensor.Block) error) error {
	reader, err := c.padded.Open(scope, tensor.Access{Order: c.padded.Order, Random: true})
	if err != nil {
		return err
	}
	rooms := borrowForWorkers(scope, c.tilesAt(c.places.At(0)).Shape, c.padded.DType.Size)
	var writing sync.Mutex // a file takes one write at a time, and the kernel would spin while it waits
	return c.places.Each(scope, func(worker int, places tensor.Box) error {
		tiles := rooms[worker]
		tiles.Start = c.tilesAt(places).Start
		for part := range c.parts(places).All() {
			if err := c.cut(tiles, reader, part); err != nil {
				return err
			}
		}
		writing.Lock()
		defer writing.Unlock()
		for run := range tensor.Consecutive(places, tensor.C, c.grid.consecutiveTiles(places.Shape)).All() {
			if err := put(c.numbered(tiles, run)); err != nil {
				return err
			}
		}
		return nil
	})
}

// tilesAt is the box of the tiles at some places. Its axes are the grid's, and then a tile's.
func (c clusters) tilesAt(places tensor.Box) tensor.Box {
	return tensor.Box{Start: slices.Concat(places.Start, make([]int, len(c.tile))), Shape: slices.Concat(places.Shape, c.tile)}
}

// cut fills in the tiles at some places.
func (c clusters) cut(tiles tensor.Block, reader tensor.Reader, places tensor.Box) error {
	cells := tensor.NewBlock(c.grid.cellsUnder(places), c.padded.Order, tiles.Item)
	defer cells.Release()
	if err := reader.Read(cells.Block); err != nil {
		return err
	}
	c.copyTiles(tiles, cells.Block, places)
	return nil
}

// copyTiles takes all the tiles that are evenly spaced with one copy.
func (c clusters) copyTiles(tiles, cells tensor.Block, places tensor.Box) {
	placeStrides := make([]int, len(c.grid))
	for axis, line := range c.grid {
		first, all := places.Start[axis], places.Shape[axis]
		even, step := line.evenlySpaced(first, all)
		if even < all {
			c.copyTiles(tiles, cells, places.Along(axis, first+even, all-even))
			places = places.Along(axis, first, even)
		}
		placeStrides[axis] = step * cells.Strides[axis]
	}
	to, from := tiles.Sub(c.tilesAt(places)), cells.Sub(c.grid.cellsUnder(places))
	from.Shape, from.Strides = to.Shape, slices.Concat(placeStrides, cells.Strides)
	tensor.Copy(to.View, from.View)
}

// numbered returns a run of consecutive tiles as a block of the array of all tiles.
func (c clusters) numbered(tiles tensor.Block, run tensor.Box) tensor.Block {
	b := tiles.Sub(c.tilesAt(run))
	b.Start = slices.Concat([]int{c.grid.number(run.Start)}, make([]int, len(c.tile)))
	b.Shape = slices.Concat(tensor.Shape{run.Shape.Cells()}, c.tile)
	b.Strides = b.Strides[len(c.grid)-1:]
	return b
}

// borrowForWorkers gives each worker a large block in C order until the scope closes. If they
// borrowed one for each part of their work, the pools would keep several for each.
func borrowForWorkers(scope *work.Scope, shape tensor.Shape, item int) []tensor.Block {
	blocks := make([]tensor.Block, scope.Budget().Workers())
	for i := range blocks {
		block := tensor.NewBlock(tensor.Whole(shape), tensor.C, item)
		scope.OnClose(block.Release)
		blocks[i] = block.Block
	}
	return blocks
}
