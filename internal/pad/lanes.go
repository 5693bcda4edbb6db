package pad

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/tensor"
)

// lanes describes the data of a stage to the modes that do arithmetic. They
// work on packed copies in the input's memory order and the machine's byte order.
type lanes struct {
	dtype   dtype.Type
	order   tensor.Order
	shape   tensor.Shape // earlier axes padded, this and later ones not
	axis, n int
	budget  tensor.Budget
}

// cells is how many cells to work on at once: widened to float64, a block.
func (l lanes) cells() int { return max(1, l.budget.Block/max(8, l.dtype.Size)) }

// parts is how many floats make one number.
func (l lanes) parts() int { return l.dtype.Size / l.dtype.Part().Size }

// edge is the cell of the data that is next to a side.
func (l lanes) edge(which int) int { return which * (l.n - 1) }

// box covers some cells of every lane.
func (l lanes) box(from, count int) tensor.Box {
	return tensor.Whole(l.shape).Along(l.axis, from, count)
}

// grid sees a packed box as outer slabs, of one row per cell on the axis, of inner cells.
func (l lanes) grid(shape tensor.Shape) (outer, inner int) {
	inner = l.order.Inside(shape, l.axis)
	return shape.With(l.axis, 1).Cells() / inner, inner
}

// groups cuts a box into groups of lanes, leaving it whole along the axis.
func (l lanes) groups(box tensor.Box, count int) tensor.Tiling {
	tile := tensor.Runs(box.Along(l.axis, 0, 1), l.order, count).Tile
	return tensor.Tiling{Whole: box, Tile: tile.With(l.axis, box.Shape[l.axis]), Order: l.order}
}

// load reads a box for arithmetic. The caller releases the tile.
func (l lanes) load(data tensor.Source, box tensor.Box) (tensor.Tile, error) {
	t := tensor.NewTile(box, l.order, l.dtype.Size)
	err := data.Read(t)
	l.dtype.Swap(t.Data)
	return t, err
}

// store puts results where they belong, and releases them.
func (l lanes) store(dst, results tensor.Tile) {
	l.dtype.Swap(results.Data)
	tensor.Copy(dst.View, results.View)
	results.Release()
}

// keep works out a box of a side now, a group of lanes at a time, and returns a
// side that reads it back. Without it, a side whose lanes span many blocks would
// be worked out again for each. A box one cell thick serves the side's whole width.
func (l lanes) keep(s side, data tensor.Source, space *scratch.Space, box tensor.Box, group int) (side, error) {
	store, err := space.New(box.Shape.Cells() * l.dtype.Size)
	if err != nil {
		return nil, err
	}
	kept := tensor.Array{Layout: tensor.Packed(box.Shape, l.order, l.dtype.Size), File: store}
	if kept.Strides = slices.Clone(kept.Strides); box.Shape[l.axis] == 1 {
		kept.Strides[l.axis] = 0
	}
	kept.Offset = -box.Start[l.axis] * kept.Strides[l.axis]

	// Give every worker a share, but not so thin that reading it is all system calls.
	const thinnest = 8 << 10
	share := (box.Shape.With(l.axis, 1).Cells()-1)/l.budget.Workers + 1
	group = min(group, max(share, thinnest/l.dtype.Size))
	return given{kept}, l.groups(box, group).Each(l.budget.Workers, func(_ int, part tensor.Box) error {
		t := tensor.NewTile(part, l.order, l.dtype.Size)
		defer t.Release()
		if err := s.fill(t, data); err != nil {
			return err
		}
		return kept.Write(store, t)
	})
}
