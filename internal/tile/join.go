package tile

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A ReadFunc fills a block whose first axis counts the tiles. On its other axes, it is numbered
// from each tile's first cell. Several goroutines may call it at once.
type ReadFunc func(tensor.Block) error

// OneByOne is the ReadFunc of tiles that are each read by themselves.
func OneByOne(read func(number int, b tensor.Block) error) ReadFunc {
	return func(b tensor.Block) error {
		for number := b.Start[0]; number < b.Start[0]+b.Shape[0]; number++ {
			if err := read(number, transform.DropAxis(b.Along(0, number, 1), 0)); err != nil {
				return err
			}
		}
		return nil
	}
}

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
	meta := tensor.Meta{DType: d, Shape: j.Grid.shape()}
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

// copyPieces reads neighbouring pieces together where they are alike, since small tiles have very many.
func (j Joining) copyPieces(b tensor.Block, read ReadFunc) error {
	var alike tensor.Block // its first axis counts the pieces so far
	for p := range j.pieces(b.Box()) {
		if !p.isKept {
			continue
		}
		part := b.Sub(p.box)
		part.Start = p.start
		if alike.Shape != nil {
			if extend(&alike, p.number, part) {
				continue
			}
			if err := read(alike); err != nil {
				return err
			}
		}
		alike = transform.InItem(part, p.number)
	}
	if alike.Shape == nil {
		return nil
	}
	return read(alike)
}

// extend adds a part of a tile to a block of those of the tiles before, if it is the same part
// and goes as far from the last as they do from each other.
func extend(alike *tensor.Block, number int, part tensor.Block) bool {
	count, offset := alike.Shape[0], part.Offset-alike.Offset
	isNext := number == alike.Start[0]+count && (count == 1 || offset == count*alike.Strides[0])
	if !isNext || !slices.Equal(part.Start, alike.Start[1:]) || !slices.Equal(part.Shape, alike.Shape[1:]) {
		return false
	}
	alike.Shape[0], alike.Strides[0] = count+1, offset/count
	return true
}
