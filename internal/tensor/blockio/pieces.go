package blockio

import (
	"cmp"
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// pieces is a place in a file, cut into equal ranges of one system call each.
type pieces struct {
	place  tensor.Layout
	axes   []int         // those longer than 1, innermost first
	inner  int           // how many of them lie within one piece
	size   int           // of one piece
	total  int           // of all pieces
	staged tensor.Layout // where the cells lie once the pieces are put end to end
}

// cutPieces makes pieces as large as they can be with no gap of over the given bytes in them.
func cutPieces(place tensor.Layout, gap int) pieces {
	p := pieces{place: place, size: place.Item, total: place.Item}
	p.staged = tensor.Layout{Shape: place.Shape, Strides: slices.Clone(place.Strides), Item: place.Item}
	for axis, n := range place.Shape {
		if n > 1 {
			p.axes = append(p.axes, axis)
		}
	}
	slices.SortFunc(p.axes, func(a, b int) int { return cmp.Compare(place.Strides[a], place.Strides[b]) })
	for i, axis := range p.axes {
		if i == p.inner && place.Strides[axis]-p.size <= gap {
			p.inner++
			p.size += (place.Shape[axis] - 1) * place.Strides[axis]
			p.total = p.size
		} else {
			p.staged.Strides[axis] = p.total
			p.total *= place.Shape[axis]
		}
	}
	return p
}

func (p pieces) count() int { return p.total / p.size }

// outermostAxis is the one along which cells lie furthest apart. The place must have several.
func (p pieces) outermostAxis() int { return p.axes[len(p.axes)-1] }

// offset is where piece number i starts in the file.
func (p pieces) offset(i int) int64 { return int64(nthOffset(p.place, i, p.axes[p.inner:])) }

// nthOffset is the offset of cell i, counting along only some axes, innermost first.
func nthOffset(l tensor.Layout, i int, axes []int) int {
	offset := l.Offset
	for _, axis := range axes {
		offset += i % l.Shape[axis] * l.Strides[axis]
		i /= l.Shape[axis]
	}
	return offset
}

// holdOnly reports whether the pieces hold the cells of a layout and nothing else.
func (p pieces) holdOnly(l tensor.Layout) bool {
	return slices.Equal(l.Shape, p.place.Shape) && p.total == l.Shape.Cells()*l.Item
}

// match reports whether the pieces, end to end, are laid out exactly as l is.
func (p pieces) match(l tensor.Layout) bool {
	for _, axis := range p.axes {
		if l.Strides[axis] != p.staged.Strides[axis] {
			return false
		}
	}
	return p.holdOnly(l)
}

// transfer reads or writes the pieces, which lie end to end in memory.
func (p pieces) transfer(memory []byte, call func([]byte, int64) (int, error)) error {
	for i := range p.count() {
		if _, err := call(memory[i*p.size:][:p.size], p.offset(i)); err != nil {
			return err
		}
	}
	return nil
}

// rows are the stretches of a layout that are contiguous both in memory and in a piece.
type rows struct {
	layout tensor.Layout
	size   int
	axes   []int // that count the rows, innermost first
}

// longRows finds the rows of dst, and reports whether they are long enough to be
// worth reading straight to where they belong.
func (p pieces) longRows(dst tensor.Layout) (rows, bool) {
	const shortest = 8 << 10
	size, joined := dst.Item, 0
	for joined < p.inner && dst.Strides[p.axes[joined]] == size {
		size *= p.place.Shape[p.axes[joined]]
		joined++
	}
	return rows{dst, size, p.axes[joined:]}, size >= shortest && p.holdOnly(dst)
}

// scatter reads each piece into its rows.
func (p pieces) scatter(file Scatterer, r rows, memory []byte) error {
	parts := make([][]byte, p.size/r.size)
	for piece := range p.count() {
		for i := range parts {
			parts[i] = memory[nthOffset(r.layout, piece*len(parts)+i, r.axes):][:r.size]
		}
		if err := file.ScatterAt(parts, p.offset(piece)); err != nil {
			return err
		}
	}
	return nil
}
