package job

import (
	"slices"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// tilesOnDemand are the tiles of an input, which is opened when the first is read.
type tilesOnDemand struct {
	header    header
	grid      tile.Grid
	kept      *tile.Kept
	open      func() (openInput, error)
	described sync.Once
}

// onDemand has the input opened in the given scope.
func (t *Tile) onDemand(shared *work.Scope, h header, kept *tile.Kept) *tilesOnDemand {
	open := sync.OnceValues(func() (openInput, error) { return t.open(shared, h, kept) })
	return &tilesOnDemand{header: h, grid: t.Spec.TileGrid(h.shape), kept: kept, open: open}
}

func (t *tilesOnDemand) meta(number int) tensor.Meta {
	return tensor.Meta{DType: *t.header.dtype, Shape: t.grid.Box(t.kept.Place(number)).Shape}
}

func (t *tilesOnDemand) tile(number int) tensor.Array {
	return tensor.New(t.meta(number), func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		cutter, err := t.cutter(scope)
		if err != nil {
			return nil, err
		}
		return cutter.Tile(number).Open(scope, access)
	})
}

// batch is some tiles of one shape, count first. Past the last tile, that one is repeated.
func (t *tilesOnDemand) batch(first, count int) (tensor.Array, error) {
	meta := t.meta(first)
	meta.Shape = slices.Concat(tensor.Shape{count}, meta.Shape)
	_, err := meta.Shape.Bytes(meta.DType.Size)
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		cutter, err := t.cutter(scope)
		if err != nil {
			return nil, err
		}
		return cutter.OpenBatch(scope, first, count, access)
	}), err
}

func (t *tilesOnDemand) cutter(scope *work.Scope) (*tile.Cutter, error) {
	in, err := t.open()
	if err != nil {
		return nil, err
	}
	// Opening the input again is free, and has the tiles wait for a check that the file is unchanged.
	_, err = in.held.Open(scope, tensor.Access{Random: true})
	return in.cutter, err
}

// describe says, once, what a dry run says of them all.
func (t *tilesOnDemand) describe(say func(string)) {
	t.described.Do(func() { say(describeTiles(t.header, t.grid, t.kept)) })
}

// An openInput serves all the tiles of one input.
type openInput struct {
	held   *input.Array
	cutter *tile.Cutter
}

func (t *Tile) open(scope *work.Scope, h header, kept *tile.Kept) (openInput, error) {
	held, err := t.Opener.HoldAgain(scope, h.path(), h.meta())
	if err != nil {
		return openInput{}, err
	}
	tiled, err := t.Spec.Tile(scope, held.Array)
	if err != nil {
		return openInput{}, err
	}
	const fewShards = 2
	cutter, err := tile.NewCutter(scope, tiled.Padded, tiled.Grid, kept, t.Shard.Stride() <= fewShards)
	return openInput{held, cutter}, err
}
