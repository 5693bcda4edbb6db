package tile

import (
	"fmt"
	"iter"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A ReadFunc fills a block with cells of one tile, numbered from that tile's first.
// Several goroutines may call it at once.
type ReadFunc func(number int, b tensor.Block) error

// Join returns the C-order array that tiles make up, as far as their cores cover it.
// Each block of it is made from just the parts of the tiles that lie over that block.
func Join(g Grid, d dtype.Type, blend Blend, open func(*work.Scope) (ReadFunc, error)) (tensor.Array, error) {
	if blend != Crop && d.Kind != dtype.Int && d.Kind != dtype.Uint && (d.Kind != dtype.Float || d.IsOpaque()) {
		return tensor.Array{}, fmt.Errorf("the %s blend takes integers and floats, not %v; the crop blend takes any dtype", blend, d)
	}
	meta := tensor.Meta{DType: d, Shape: make(tensor.Shape, len(g))}
	for axis, line := range g {
		meta.Shape[axis] = line.covered()
	}
	if _, err := meta.Shape.Bytes(d.Size); err != nil {
		return tensor.Array{}, err
	}
	return tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		read, err := open(scope)
		j := joiner{g, read}
		if blend == Crop || !g.overlaps() {
			return tensor.ReaderFunc(j.copyOwnedParts), err
		}
		return newBlender(j, d, blend, scope.Budget()), err
	}), nil
}

// overlaps reports whether any cell lies in two cores.
func (g Grid) overlaps() bool {
	for _, line := range g {
		if last := line.count() - 1; last > 0 { // no two neighbours are closer than the last two
			from, _ := line.core(last)
			_, previousEnd := line.core(last - 1)
			if from < previousEnd {
				return true
			}
		}
	}
	return false
}

// InUse is about how many tiles a join reads from in turn, before it is done with them.
func (g Grid) InUse() int {
	if len(g) == 0 {
		return 1
	}
	layer := g[1:].Count()
	if g[:1].overlaps() {
		return 2 * layer
	}
	return layer
}

type joiner struct {
	grid Grid
	read ReadFunc
}

// A piece is the part of one tile that lies over a box.
type piece struct {
	number int
	place  []int      // the tile's position along each axis
	box    tensor.Box // in the whole array
}

// pieces yields the pieces over a box in a fixed order. Extent says which cells of a tile count.
func (j joiner) pieces(box tensor.Box, extent func(Line, int) (from, to int)) iter.Seq[piece] {
	places := tensor.Whole(make(tensor.Shape, len(j.grid)))
	for axis, line := range j.grid {
		places.Start[axis], places.Shape[axis] = line.touching(box.Start[axis], box.Start[axis]+box.Shape[axis], extent)
	}
	return func(yield func(piece) bool) {
		for place := range tensor.Consecutive(places, tensor.C, 1).All() {
			p := piece{place: place.Start, box: tensor.Whole(make(tensor.Shape, len(j.grid)))}
			for axis, line := range j.grid {
				from, to := extent(line, p.place[axis])
				p.box.Start[axis] = max(from, box.Start[axis])
				p.box.Shape[axis] = min(to, box.Start[axis]+box.Shape[axis]) - p.box.Start[axis]
				p.number += p.place[axis] * line.weight
			}
			if p.box.Shape.Cells() > 0 && !yield(p) {
				return
			}
		}
	}
}

// readPiece fills a block that stands for a piece's box.
func (j joiner) readPiece(p piece, b tensor.Block) error {
	b.Start = make([]int, len(j.grid))
	for axis, line := range j.grid {
		from, _ := line.span(p.place[axis])
		b.Start[axis] = p.box.Start[axis] - from
	}
	return j.read(p.number, b)
}

func (j joiner) copyOwnedParts(b tensor.Block) error {
	for p := range j.pieces(b.Box(), Line.owned) {
		if err := j.readPiece(p, b.Sub(p.box)); err != nil {
			return err
		}
	}
	return nil
}
