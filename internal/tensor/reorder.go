package tensor

import (
	"io"
	"math"
	"slices"
)

// Squares cuts an array into tiles that are made of long runs in both memory orders.
// They are larger than blocks, since it is their sides that must be long.
func (b Budget) Squares(shape Shape, order Order, item int) Tiling {
	cells := 16 * b.Block / b.Workers / item
	tile := Shape(slices.Repeat([]int{1}, len(shape)))
	for tile.Cells() <= cells/2 && !slices.Equal(tile, shape) {
		shortest, grow := math.MaxInt, 0
		for _, order := range []Order{C, Fortran} {
			axes := order.Axes(len(shape))
			axis := axes[slices.IndexFunc(axes, func(axis int) bool { return tile[axis] < shape[axis] })]
			if run := order.Inside(shape, axis) * tile[axis]; run < shortest {
				shortest, grow = run, axis
			}
		}
		tile[grow] = min(2*tile[grow], shape[grow])
	}
	return Tiling{Whole(shape), tile, order}
}

// A Store is a fixed number of bytes that can be written and read back.
type Store interface {
	io.ReaderAt
	io.WriterAt
}

// Reorder copies src, which lies in the other memory order, into a store in m's.
// Streaming it in m's order directly would read all of it for each block.
func Reorder(store Store, src Source, m Meta, budget Budget) (Array, error) {
	array := Array{Layout: Packed(m.Shape, m.Order, m.DType.Size), File: store}
	return array, budget.Squares(m.Shape, m.Order, m.DType.Size).Each(budget.Workers, func(_ int, box Box) error {
		t := NewTile(box, m.Order, m.DType.Size)
		defer t.Release()
		if err := src.Read(t); err != nil {
			return err
		}
		return array.Write(store, t)
	})
}
