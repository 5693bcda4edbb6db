package tile

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// This file chooses when to make a joined array in the order of its tiles, not in C order. Each
// tile is then read in a few large pieces, and is needed only for a short while.

// Arrival is results that come one after another, and are not kept for ever.
type Arrival interface {
	// Await returns once the first count tiles can be read.
	Await(count int) error
	// Release says that the first count tiles will not be read again.
	Release(count int)
}

// Storage says how the results for tiles are stored.
type Storage struct {
	Item     int  // the bytes of their cells, for each cell of the joined array
	AreFiles bool // each is a file of its own, which is slow to open again
	// AreFortran says that they are in Fortran order. Reading a few rows of a tile then costs as much as reading all of it.
	AreFortran bool
}

// InTileOrder lets a joined array be made in the order of its tiles, where that is faster. A pipe
// takes only C order. Where that order is very slow, the array is made in scratch room first.
func (j Joining) InTileOrder(a tensor.Array, tiles Storage) tensor.Array {
	sweepWithin := func(budget work.Budget) *sweep {
		s := j.newSweep(a, nil)
		if tiles.AreFortran {
			s.pieceBytes = max(s.pieceBytes, budget.JoinBytes())
		}
		return s
	}
	joined := tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		if scope.IsSampling() || j.costInC(a.Meta, tiles, scope.Budget()) <= transposingCost {
			return a.Open(scope, access)
		}
		return sweepWithin(scope.Budget()).keep(scope, access)
	})
	return joined.WithProducer(func(budget work.Budget) tensor.Producer {
		const costOfGoodReads = 1 + float64(blockio.CallBytes)/goodRead
		if j.costInC(a.Meta, tiles, budget) <= costOfGoodReads {
			return nil
		}
		return sweepWithin(budget).produce
	})
}

// costInC is about the blockio.ReadCost of the tiles, if a joined array is made block by block.
func (j Joining) costInC(joined tensor.Meta, tiles Storage, budget work.Budget) float64 {
	const openingBytes = 8 * blockio.CallBytes
	piece := j.Grid.largestPiece(tensor.Blocks(joined, budget).Part)
	pieceBytes, tileBytes := piece.Cells()*tiles.Item, j.Grid.Box(0).Shape.Cells()*tiles.Item
	if joined.DType.Size > budget.BlockBytes() || pieceBytes == 0 {
		return 1
	}
	wasted := min(tileBytes, blockio.CallBytes) // for each piece
	if tiles.AreFortran {
		wasted = tileBytes
	}
	if isWholeTile := slices.Equal(piece, j.Grid.largestPiece(joined.Shape)); isWholeTile {
		wasted = 0
	}
	if tiles.AreFiles && j.InUse() > budget.OpenFiles() {
		wasted += openingBytes
	}
	return 1 + float64(wasted)/float64(pieceBytes)
}

// AsTheyArrive makes a joined array in the order of its tiles, however it is read. It can be read once.
func (j Joining) AsTheyArrive(a tensor.Array, arrival Arrival) tensor.Array {
	s := j.newSweep(a, arrival)
	return tensor.New(a.Meta, s.keep).WithProducer(func(work.Budget) tensor.Producer { return s.produce })
}

// InUse is about how many tiles a join in C order reads from in turn, before it is done with them.
func (j Joining) InUse() int {
	if len(j.Grid) == 0 {
		return 1
	}
	layer := j.Grid[1:].Count()
	if j.Blend != Crop && j.Grid[0].overlaps() {
		return 2 * layer
	}
	return layer
}
