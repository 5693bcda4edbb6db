package tile

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// A blender reads the weighted mean of the tiles over each cell. Tiles are always added
// in the same order, so the bits do not depend on how the work is cut up.
type blender struct {
	joiner
	dtype       dtype.Type
	profiles    []profile
	leastWeight float64
	// rowAxis is the last axis that is cut. A row is the cells from that axis on.
	rowAxis     int
	cellsAtOnce int
}

func newBlender(j joiner, d dtype.Type, blend Blend, budget work.Budget) *blender {
	b := &blender{joiner: j, dtype: d, leastWeight: blend.leastWeight(), cellsAtOnce: budget.BlockBytes() / 4}
	for axis, line := range j.grid {
		b.profiles = append(b.profiles, newProfile(blend, line))
		if line.isCut {
			b.rowAxis = axis
		}
	}
	return b
}

func (b *blender) Read(block tensor.Block) error {
	for part := range tensor.Consecutive(block.Box(), tensor.C, b.cellsAtOnce).All() {
		if err := b.readPart(block.Sub(part)); err != nil {
			return err
		}
	}
	return nil
}

func (b *blender) readPart(block tensor.Block) error {
	out := tensor.NewBlock(block.Box(), tensor.C, b.dtype.Size)
	defer out.Release()
	count := block.Shape.Cells()
	floats, floatMemory := buffer.BorrowOf[float64](2 * count)
	defer floatMemory.Release()
	flags := buffer.Borrow(count)
	defer flags.Release()
	clear(flags.Bytes())
	m := newMixture(b.dtype, out.Bytes(), floats[:count], floats[count:], flags.Bytes())

	for p := range b.pieces(block.Box(), Line.core) {
		if err := b.addPiece(m, block.Box(), p); err != nil {
			return err
		}
	}
	m.finish()
	tensor.Copy(block.View, out.View)
	return nil
}

// addPiece adds a piece to the mixture of a box, row by row.
func (b *blender) addPiece(m *mixture, box tensor.Box, p piece) error {
	cells := tensor.NewBlock(p.box, tensor.C, b.dtype.Size)
	defer cells.Release()
	if err := b.readPiece(p, cells.Block); err != nil {
		return err
	}
	size, rowLength := b.dtype.Size, p.box.Shape[b.rowAxis:].Cells()
	floats, memory := buffer.BorrowOf[float64](2 * rowLength)
	defer memory.Release()
	r := &row{weights: floats[:rowLength], values: floats[rowLength:], least: b.leastWeight}
	b.weighRow(r.weights, p)
	ownFrom, ownTo := b.unsharedCells(p)

	places := tensor.Packed(box.Shape, tensor.C, 1)
	first := 0
	for axis, start := range p.box.Start {
		first += (start - box.Start[axis]) * places.Strides[axis]
	}
	// add goes through the outer axes. Shared says that another core has this row too.
	var add func(axis, position int, weight float64, shared bool)
	items := cells.Bytes()
	add = func(axis, position int, weight float64, shared bool) {
		if axis < b.rowAxis {
			line := b.grid[axis]
			coreFrom, coreTo := line.core(p.place[axis])
			from, to := line.unshared(p.place[axis])
			for i := range p.box.Shape[axis] {
				cell := p.box.Start[axis] + i
				own := b.profiles[axis].at(cell-coreFrom, coreTo-coreFrom)
				add(axis+1, position+i*places.Strides[axis], float64(weight*own), shared || cell < from || cell >= to)
			}
			return
		}
		r.items, r.scale, r.position = items[:rowLength*size], weight, position
		items = items[rowLength*size:]
		if shared {
			m.add(r, 0, rowLength)
			return
		}
		m.add(r, 0, ownFrom)
		copy(m.items[(position+ownFrom)*size:], r.items[ownFrom*size:ownTo*size])
		m.add(r, ownTo, rowLength)
	}
	add(0, first, 1, false)
	return nil
}

// weighRow stores the weight along the row's axis of each cell of a piece's rows.
func (b *blender) weighRow(weights []float64, p piece) {
	from, to := b.grid[b.rowAxis].core(p.place[b.rowAxis])
	channels := p.box.Shape[b.rowAxis+1:].Cells()
	count := p.box.Shape[b.rowAxis]
	b.profiles[b.rowAxis].fill(weights[:count], p.box.Start[b.rowAxis]-from, to-from)
	if channels == 1 {
		return
	}
	for i, weight := range slices.Backward(weights[:count]) { // so that none is overwritten before its turn
		for channel := range channels {
			weights[i*channels+channel] = weight
		}
	}
}

// unsharedCells is the part of a piece's rows that no other core along the row's axis has.
func (b *blender) unsharedCells(p piece) (from, to int) {
	from, to = b.grid[b.rowAxis].unshared(p.place[b.rowAxis])
	start, length := p.box.Start[b.rowAxis], p.box.Shape[b.rowAxis]
	from = min(max(from-start, 0), length)
	to = min(max(to-start, from), length)
	channels := p.box.Shape[b.rowAxis+1:].Cells()
	return from * channels, to * channels
}
