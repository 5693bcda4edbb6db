package tensor

import "example.com/tpad.git/internal/work/buffer"

// A View is a layout over some memory. The memory is private, so that every write
// goes through Copy or Use. That is what lets goroutines fill different cells of one
// view, although Copy's vector path rewrites the bytes between the cells that it sets.
type View struct {
	Layout
	memory []byte
	owner  *buffer.Buffer // nil if the memory is not borrowed; Copy then writes only the cells
}

// NewView lays cells over the caller's memory.
func NewView(layout Layout, memory []byte) View { return View{Layout: layout, memory: memory} }

// With returns another layout over the same memory.
func (v View) With(layout Layout) View {
	v.Layout = layout
	return v
}

// Use lends out the memory that the layout's offsets refer to. No Copy writes to it meanwhile.
func (v View) Use(use func(memory []byte) error) error {
	if v.owner != nil {
		v.owner.Writing.Lock()
		defer v.owner.Writing.Unlock()
	}
	return use(v.memory)
}

// A Block is a box of some array, together with memory for its cells.
type Block struct {
	View
	Start []int
	// Skip is for items too large to hold whole. The block then holds Item bytes
	// of each, starting this far in.
	Skip int
}

// Box is the part of the array that the block stands for.
func (b Block) Box() Box { return Box{b.Start, b.Shape} }

// Sub returns the part of the block that holds a box, given in the array's coordinates.
func (b Block) Sub(box Box) Block {
	for axis, i := range box.Start {
		b.Offset += (i - b.Start[axis]) * b.Strides[axis]
	}
	b.Start, b.Shape = box.Start, box.Shape
	return b
}

// Along returns the part of the block that holds n cells from the given one on an axis.
func (b Block) Along(axis, from, n int) Block { return b.Sub(b.Box().Along(axis, from, n)) }

// MovedTo returns the same memory, standing for the cells that start elsewhere on an axis.
func (b Block) MovedTo(axis, from int) Block {
	b.Start = Shape(b.Start).With(axis, from)
	return b
}

// Flipped returns the same memory, with the cells of an axis in reverse.
func (b Block) Flipped(axis int) Block {
	b.Layout = b.Flip(axis)
	return b
}

// A PackedBlock is a block that has borrowed its own memory, in which the cells lie end to end.
type PackedBlock struct{ Block }

// NewBlock borrows memory for a box. The caller releases it.
func NewBlock(box Box, order Order, item int) PackedBlock {
	owner := buffer.Borrow(box.Shape.Cells() * item)
	view := View{Packed(box.Shape, order, item), owner.Bytes(), owner}
	return PackedBlock{Block{View: view, Start: box.Start}}
}

// Bytes is the block's cells.
func (b PackedBlock) Bytes() []byte { return b.memory }

// Release gives the memory back.
func (b PackedBlock) Release() { b.owner.Release() }
