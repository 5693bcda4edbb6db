package tensor

import (
	"slices"

	"example.com/tpad.git/internal/buffer"
)

// A Layout says where each cell lies: cell i is Item bytes long and starts at
// Offset + sum(i[axis] * Strides[axis]). Its methods return changed copies.
type Layout struct {
	Offset  int
	Shape   Shape
	Strides []int // bytes; negative on a reversed axis, 0 on a repeated one
	Item    int
}

// Packed lays cells out end to end.
func Packed(shape Shape, order Order, item int) Layout {
	strides := make([]int, len(shape))
	stride := item
	for _, axis := range order.Axes(len(shape)) {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return Layout{Shape: shape, Strides: strides, Item: item}
}

// Slice keeps n cells of an axis, starting at from.
func (l Layout) Slice(axis, from, n int) Layout {
	l.Offset += from * l.Strides[axis]
	l.Shape = l.Shape.With(axis, n)
	return l
}

// Step keeps n cells of an axis, starting at from and step apart.
func (l Layout) Step(axis, from, step, n int) Layout {
	l = l.Slice(axis, from, n)
	l.Strides = slices.Clone(l.Strides)
	l.Strides[axis] *= step
	return l
}

// Flip reverses an axis.
func (l Layout) Flip(axis int) Layout {
	return l.Step(axis, l.Shape[axis]-1, -1, l.Shape[axis])
}

// Box keeps the cells of a box.
func (l Layout) Box(start []int, shape Shape) Layout {
	for axis, i := range start {
		l.Offset += i * l.Strides[axis]
	}
	l.Shape = shape
	return l
}

// extent is the range of bytes that the cells of a non-empty layout touch.
func (l Layout) extent() (from, to int) {
	from, to = l.Offset, l.Offset+l.Item
	for axis, n := range l.Shape {
		reach := (n - 1) * l.Strides[axis]
		from, to = from+min(reach, 0), to+max(reach, 0)
	}
	return from, to
}

// A View is an array in memory.
type View struct {
	Layout
	Data []byte
}

// A Box is a rectangular part of an array.
type Box struct {
	Start []int
	Shape Shape
}

// A Tile is a box of some array together with memory for its cells.
type Tile struct {
	View
	Start []int
	Skip  int // of an item too large for a tile, the bytes before the part held

	memory *buffer.Buffer
}

// NewTile borrows packed memory for a box. Release gives it back.
func NewTile(box Box, order Order, item int) Tile {
	memory := buffer.Borrow(box.Shape.Cells() * item)
	return Tile{View: View{Packed(box.Shape, order, item), memory.Bytes()}, Start: box.Start, memory: memory}
}

// Release gives back the memory of a tile made by NewTile.
func (t Tile) Release() { t.memory.Release() }

// Box is the part of the array that t stands for.
func (t Tile) Box() Box { return Box{t.Start, t.Shape} }

// Along returns the box that covers n cells from the given one on an axis, and
// is otherwise the same.
func (b Box) Along(axis, from, n int) Box {
	return Box{Shape(b.Start).With(axis, from), b.Shape.With(axis, n)}
}

// Sub returns the part of t that holds a box, given in the array's coordinates.
func (t Tile) Sub(box Box) Tile {
	for axis, i := range box.Start {
		t.Offset += (i - t.Start[axis]) * t.Strides[axis]
	}
	t.Start, t.Shape = box.Start, box.Shape
	return t
}

// Along returns the part of t that holds n cells from the given one on an axis.
func (t Tile) Along(axis, from, n int) Tile { return t.Sub(t.Box().Along(axis, from, n)) }

// At returns the same memory standing for the cells that start elsewhere on an axis.
func (t Tile) At(axis, from int) Tile {
	t.Start = Shape(t.Start).With(axis, from)
	return t
}

// A Source is an array whose cells can be had a box at a time, from several
// goroutines at once.
type Source interface {
	// Read fills the tile's memory with the cells that it stands for.
	Read(Tile) error
}

// Constant is an array of any shape whose items all start with these bytes and
// go on with zeros.
type Constant []byte

func (c Constant) Read(t Tile) error {
	memory := buffer.Borrow(t.Item)
	defer memory.Release()
	item := memory.Bytes()
	clear(item[copy(item, c[min(t.Skip, len(c)):]):])
	Copy(t.View, View{Layout{Shape: t.Shape, Strides: make([]int, len(t.Shape)), Item: t.Item}, item})
	return nil
}
