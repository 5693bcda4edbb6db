package pad

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// A lane is a row of cells along the axis that is being padded. This type describes
// the lanes of one stage to the modes that do arithmetic. They work on packed copies,
// in the input's memory order and the machine's byte order.
type lanes struct {
	scope   *work.Scope
	dtype   dtype.Type
	order   tensor.Order
	shape   tensor.Shape // with earlier axes padded, and this and later ones not
	axis, n int
	// spanBlocks says that one lane is read as part of several blocks. What is costly
	// to work out from it is then kept.
	spanBlocks bool
}

// cellsAtOnce is how many cells to work on together. Widened to float64, they fill a block.
func (l lanes) cellsAtOnce() int {
	return max(1, l.scope.Budget().BlockBytes()/max(8, l.dtype.Size))
}

// neighboursAtOnce is how many neighbouring lanes to take together if they are too long to load whole.
func (l lanes) neighboursAtOnce() int { return l.cellsAtOnce() / 4 }

// floatsIn is 2 for a complex dtype, and otherwise 1.
func floatsIn(d dtype.Type) int { return d.Size / d.Part().Size }

func (l lanes) floatsPerCell() int { return floatsIn(l.dtype) }

// edge is the cell of the data that is next to a side.
func (l lanes) edge(end int) int {
	if end == Before {
		return 0
	}
	return l.n - 1
}

// face covers one cell of every lane.
func (l lanes) face() tensor.Box { return tensor.Whole(l.shape.With(l.axis, 1)) }

// sideBox covers the padding of one side.
func (l lanes) sideBox(end, width int) tensor.Box {
	if end == Before {
		return l.face().Along(l.axis, -width, width)
	}
	return l.face().Along(l.axis, l.n, width)
}

// slabs describes the memory of a packed box. It is a number of slabs, each with one
// row for every cell along the axis. A row has one cell of each of the slab's lanes.
func (l lanes) slabs(shape tensor.Shape) (count, rowLength int) {
	rowLength = l.order.Stride(shape, l.axis)
	return shape.With(l.axis, 1).Cells() / rowLength, rowLength
}

// groups cuts a box into groups of at most count lanes, leaving it whole along the axis.
func (l lanes) groups(box tensor.Box, count int) tensor.Partition {
	part := tensor.Consecutive(box.Along(l.axis, 0, 1), l.order, count).Part
	return tensor.Partition{Whole: box, Part: part.With(l.axis, box.Shape[l.axis]), Order: l.order}
}

// newBlock borrows packed memory for a box. The caller releases it.
func (l lanes) newBlock(box tensor.Box) tensor.PackedBlock {
	return tensor.NewBlock(box, l.order, l.dtype.Size)
}

// load reads a box for arithmetic. The caller releases it, even after an error.
func (l lanes) load(data tensor.Reader, box tensor.Box) (tensor.PackedBlock, error) {
	b := l.newBlock(box)
	err := data.Read(b.Block)
	l.dtype.Swap(b.Bytes())
	return b, err
}

// store puts the results of arithmetic where they belong.
func (l lanes) store(dst tensor.Block, results tensor.PackedBlock) {
	l.dtype.Swap(results.Bytes())
	tensor.Copy(dst.View, results.View)
}

// workerShare is a number of lanes that gives every worker some, but not so few that
// reading them is all system calls.
func (l lanes) workerShare() int {
	const thinnest = 8 << 10
	share := tensor.CeilDiv(l.face().Shape.Cells(), l.scope.Budget().Workers())
	return max(share, thinnest/l.dtype.Size, 1)
}

// keep fills a box of a side now, a group of lanes at a time, and stores it.
func (l lanes) keep(f filler, data tensor.Reader, box tensor.Box, group int) (blockio.File, error) {
	side := tensor.ReaderFunc(func(b tensor.Block) error { return f.fill(b, data) })
	return blockio.Keep(l.scope, side, l.groups(box, group), l.dtype.Size)
}
