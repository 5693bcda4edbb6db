package tile

import (
	"fmt"
	"iter"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A ReadFunc fills a block with cells of one tile, numbered from that tile's first.
// Several goroutines may call it at once.
type ReadFunc func(number int, b tensor.Block) error

// A Joining says how the results for some tiles make up one array.
type Joining struct {
	Grid  Grid // in the results' axes
	Kept  *Kept
	Blend Blend
}

// Join returns that array, in C order. Each block of it is made from just the parts of the
// tiles that lie over that block. The cells that no tile covers are undefined: see FillHoles.
func (j Joining) Join(d dtype.Type, open func(*work.Scope) (ReadFunc, error)) (tensor.Array, error) {
	if j.Blend != Crop && d.Kind != dtype.Int && d.Kind != dtype.Uint && (d.Kind != dtype.Float || d.IsOpaque()) {
		return tensor.Array{}, fmt.Errorf("the %s blend takes integers and floats, not %v; the crop blend takes any dtype", j.Blend, d)
	}
	meta := tensor.Meta{DType: d, Shape: make(tensor.Shape, len(j.Grid))}
	for axis, line := range j.Grid {
		meta.Shape[axis] = line.length()
	}
	if _, err := meta.Shape.Bytes(d.Size); err != nil {
		return tensor.Array{}, err
	}
	return tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		read, err := open(scope)
		if j.mixes() {
			return newBlender(j, read, d, scope.Budget()), err
		}
		return tensor.ReaderFunc(func(b tensor.Block) error { return j.copyPieces(b, read) }), err
	}), nil
}

// Without is the joining of an array that has lost an axis which is not cut.
func (j Joining) Without(axis int) Joining {
	j.Grid = append(j.Grid[:axis:axis], j.Grid[axis+1:]...)
	return j
}

// mixes reports whether any cell comes from several tiles.
func (j Joining) mixes() bool { return j.Blend != Crop && slices.ContainsFunc(j.Grid, Line.overlaps) }

// extent is the cells to which tile i along an axis contributes.
func (j Joining) extent() func(l Line, i int) (from, to int) {
	if j.Blend == Crop {
		return Line.owned
	}
	return Line.core
}

// A piece is the part of one tile that lies over a box.
type piece struct {
	number int
	isKept bool
	place  []int      // the tile's position along each axis
	box    tensor.Box // in the whole array
	start  []int      // of that box in the tile
}

// A stretch is what a piece is along one axis.
type stretch struct{ place, from, length, inTile int }

func (l Line) stretches(from, to int, extent func(Line, int) (from, to int)) []stretch {
	first, count := l.touching(from, to, extent)
	stretches := make([]stretch, 0, count)
	for i := first; i < first+count; i++ {
		start, end := extent(l, i)
		start, end = max(start, from), min(end, to)
		if origin, _ := l.span(i); start < end {
			stretches = append(stretches, stretch{i, start, end - start, start - origin})
		}
	}
	return stretches
}

// pieces yields the pieces over a box in a fixed order, those of tiles that were left out
// too. Each lasts only until the next, since small tiles have very many.
func (j Joining) pieces(box tensor.Box) iter.Seq[*piece] {
	return func(yield func(*piece) bool) {
		rank := len(j.Grid)
		along := make([][]stretch, rank)
		for axis, line := range j.Grid {
			along[axis] = line.stretches(box.Start[axis], box.Start[axis]+box.Shape[axis], j.extent())
		}
		p := &piece{place: make([]int, rank), box: tensor.Whole(make(tensor.Shape, rank)), start: make([]int, rank)}
		var visit func(axis, place int) bool
		visit = func(axis, place int) bool {
			if axis == rank {
				p.number, p.isKept = j.Kept.Number(place)
				return yield(p)
			}
			for _, s := range along[axis] {
				p.place[axis], p.box.Start[axis], p.box.Shape[axis], p.start[axis] = s.place, s.from, s.length, s.inTile
				if !visit(axis+1, place+s.place*j.Grid[axis].weight) {
					return false
				}
			}
			return true
		}
		visit(0, 0)
	}
}

func (j Joining) copyPieces(b tensor.Block, read ReadFunc) error {
	for p := range j.pieces(b.Box()) {
		if !p.isKept {
			continue
		}
		part := b.Sub(p.box)
		part.Start = p.start
		if err := read(p.number, part); err != nil {
			return err
		}
	}
	return nil
}
