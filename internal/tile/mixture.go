package tile

import (
	"iter"
	"slices"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
)

// A mixture is the pieces over a part of a blender's space, with their weights. Its slices are
// used again for the next part.
type mixture struct {
	part    tensor.Box
	strides []int // of the part, in cells
	isWhole bool  // it holds all the part's pieces
	pieces  []weighedPiece
	ints    []int
	floats  []float64
	ones    []float64
}

// A weighedPiece is a piece whose rows lie one after another, and where they go in its part.
type weighedPiece struct {
	box tensor.Box // for a ReadFunc, with one tile; the channels are set before each read
	simd.Rows
}

func (m *mixture) moveTo(part tensor.Box) {
	m.part, m.strides, m.isWhole = part, tensor.Packed(part.Shape, tensor.C, 1).Strides, false
}

func (m *mixture) bytes() int {
	const pieceBytes, wordBytes = 128, 8
	return pieceBytes*len(m.pieces) + wordBytes*(len(m.ints)+len(m.floats))
}

func (m *mixture) empty() { m.pieces, m.ints, m.floats = m.pieces[:0], m.ints[:0], m.floats[:0] }

// take returns n more entries of a slice that only grows.
func take[T any](all *[]T, n int) []T {
	start := len(*all)
	*all = slices.Grow(*all, n)[:start+n]
	return (*all)[start : start+n : start+n]
}

// weighedPieces yields a mixture's pieces, each of which lasts until the next. They are weighed
// only once if they all fit. Under a deep overlap they do not, and are weighed on every pass.
func (b *blender) weighedPieces(m *mixture) iter.Seq[*weighedPiece] {
	return func(yield func(*weighedPiece) bool) {
		if m.isWhole {
			for i := range m.pieces {
				if !yield(&m.pieces[i]) {
					return
				}
			}
			return
		}
		m.empty()
		allFit := true
		for p := range b.space.pieces(m.part) {
			if !p.isKept {
				continue
			}
			if m.bytes() > b.mixtureBytes {
				m.empty()
				allFit = false
			}
			m.pieces = append(m.pieces, b.weigh(m, p))
			if !yield(&m.pieces[len(m.pieces)-1]) {
				return
			}
		}
		m.isWhole = allFit
	}
}

func (b *blender) weigh(m *mixture, p *piece) weighedPiece {
	rank, rows := 1+b.channels+len(p.start), p.box.Shape[:b.lastCut].Cells()
	w := weighedPiece{box: tensor.Box{Start: take(&m.ints, rank), Shape: take(&m.ints, rank)}}
	w.box.Start[0], w.box.Shape[0] = p.number, 1
	copy(w.box.Start[1+b.channels:], p.start)
	copy(w.box.Shape[1+b.channels:], p.box.Shape)
	w.Rows = simd.Rows{
		Starts: take(&m.ints, rows), Scales: take(&m.floats, rows),
		Weights: take(&m.floats, p.box.Shape[b.lastCut:].Cells()), Least: b.space.Blend.leastWeight(),
	}
	b.placeRows(&w.Rows, p, m.part, m.strides)
	b.weighRow(w.Weights, p)
	return w
}

// placeRows works out where each row of a piece starts, and its weight along the outer axes.
func (b *blender) placeRows(rows *simd.Rows, p *piece, part tensor.Box, strides []int) {
	rows.Starts[0], rows.Scales[0] = 0, 1
	for axis, start := range p.box.Start {
		rows.Starts[0] += (start - part.Start[axis]) * strides[axis]
	}
	count := 1
	for axis, n := range p.box.Shape[:b.lastCut] {
		from, to := b.space.Grid[axis].core(p.place[axis])
		for row := count - 1; row >= 0; row-- { // backwards, so that none is overwritten before its turn
			start, scale := rows.Starts[row], rows.Scales[row]
			for i := range n {
				rows.Starts[row*n+i] = start + i*strides[axis]
				rows.Scales[row*n+i] = scale * b.profiles[axis].at(p.box.Start[axis]+i-from, to-from)
			}
		}
		count *= n
	}
}

// weighRow stores the weight along the row's axis of each cell of a piece's rows.
func (b *blender) weighRow(weights []float64, p *piece) {
	from, to := b.space.Grid[b.lastCut].core(p.place[b.lastCut])
	count, inner := p.box.Shape[b.lastCut], p.box.Shape[b.lastCut+1:].Cells()
	b.profiles[b.lastCut].fill(weights[:count], p.box.Start[b.lastCut]-from, to-from)
	if inner == 1 {
		return
	}
	for i, weight := range slices.Backward(weights[:count]) {
		for k := range inner {
			weights[i*inner+k] = weight
		}
	}
}

func (b *blender) addUpWeights(totals []float64, m *mixture) {
	clear(totals)
	for p := range b.weighedPieces(m) {
		if len(m.ones) < len(p.Weights) {
			m.ones = slices.Repeat([]float64{1}, 2*len(p.Weights))
		}
		addWeighted(totals, m.ones, 0, &p.Rows)
	}
	if !b.space.HasHoles() {
		return
	}
	for i, total := range totals {
		if total == 0 {
			totals[i] = 1 // or the hole would be a NaN
		}
	}
}
