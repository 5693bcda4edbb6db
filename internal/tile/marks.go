package tile

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// marks reads a mask as an array of just the axes that are cut. A cell is 1 if any of the
// mask's along the other axes is neither zero nor NaN, and otherwise 0.
type marks struct {
	scope  *work.Scope
	reader tensor.Reader
	dtype  dtype.Type
	order  tensor.Order
	axes   []maskAxis
	others tensor.Box // the mask, one cell thick on the axes that are cut

	blockCells int // the most that are read at once

	marked  []int
	numbers []float64
}

func openMarks(scope *work.Scope, mask tensor.Array, axes []maskAxis) (*marks, error) {
	const widest = 8 // bytes of the number that a cell becomes
	m := &marks{scope: scope, dtype: mask.DType, order: mask.Order, axes: axes, others: tensor.Whole(mask.Shape)}
	m.blockCells = max(2*scope.Budget().BlockBytes()/widest, 1)
	for _, a := range axes {
		m.others = m.others.Along(a.inMask, 0, 1)
	}
	var err error
	m.reader, err = mask.Open(scope, tensor.Access{Order: mask.Order, Random: true})
	return m, err
}

// blocks cuts a box for read. Each leaves room for the other axes' cells that lie among
// its own in the file, or they would be passed over again and again.
func (m *marks) blocks(box tensor.Box) tensor.Partition {
	among := 1
	for _, a := range m.axes {
		among = max(among, m.order.Stride(m.others.Shape, a.inMask))
	}
	return tensor.Consecutive(box, m.order, m.blockCells/among)
}

// read returns the cells of a block in the mask's order. They last until the next call.
func (m *marks) read(block tensor.Box) ([]int, error) {
	m.marked = resized(m.marked, block.Shape.Cells())
	clear(m.marked)
	for layers := range tensor.Consecutive(m.others, m.order, m.blockCells/len(m.marked)).All() {
		if err := m.markLayers(block, layers); err != nil {
			return nil, err
		}
	}
	return m.marked, m.scope.Err()
}

// markLayers reads a block at each of some places on the other axes, one layer after another in memory.
func (m *marks) markLayers(block, layers tensor.Box) error {
	layerBytes := len(m.marked) * m.dtype.Size
	memory := buffer.Borrow(layers.Shape.Cells() * layerBytes)
	defer memory.Release()

	box, strides := layers, tensor.Packed(layers.Shape, m.order, layerBytes).Strides
	for i, a := range m.axes {
		box = box.Along(a.inMask, block.Start[i], block.Shape[i])
		strides[a.inMask] = m.order.Stride(block.Shape, i) * m.dtype.Size
	}
	layout := tensor.Layout{Shape: box.Shape, Strides: strides, Item: m.dtype.Size}
	if err := m.reader.Read(tensor.Block{View: tensor.NewView(layout, memory.Bytes()), Start: box.Start}); err != nil {
		return err
	}
	for layer := range slices.Chunk(memory.Bytes(), layerBytes) {
		m.mark(layer)
	}
	return nil
}

func (m *marks) mark(items []byte) {
	marked := m.marked
	if m.dtype.IsInteger() && m.dtype.Size == 1 { // as most masks are
		for i, item := range items {
			marked[i] |= (int(item) + math.MaxUint8) >> 8 // 1 unless it is 0, with no branch to mispredict
		}
		return
	}
	m.dtype.Swap(items)
	parts := m.dtype.Size / m.dtype.Part().Size
	m.numbers = resized(m.numbers, parts*len(marked))
	dtype.Widen(m.numbers, items, m.dtype.Native())
	for i := range marked {
		// The two are one part unless the number is complex. The sum is NaN if either is.
		if math.Abs(m.numbers[i*parts])+math.Abs(m.numbers[(i+1)*parts-1]) > 0 {
			marked[i] = 1
		}
	}
}
