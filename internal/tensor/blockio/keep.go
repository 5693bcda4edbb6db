package blockio

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// Keep reads all of a partition's box now, part by part, and stores it packed in the
// partition's order until the scope closes. The result has the reader's coordinates.
func Keep(scope *work.Scope, r tensor.Reader, parts tensor.Partition, item int) (File, error) {
	room, err := NewRoom(scope, parts.Whole, parts.Order, item)
	if err != nil {
		return File{}, err
	}
	return room.File, room.Fill(r, parts)
}

// A Room is scratch room for a box of an array.
type Room struct {
	File
	store scratch.Store
}

// NewRoom makes room for a box until the scope closes.
func NewRoom(scope *work.Scope, box tensor.Box, order tensor.Order, item int) (Room, error) {
	store, err := scratch.New(scope, box.Shape.Cells()*item)
	return Room{File{packedBox(box, order, item), store, scope}, store}, err
}

// packedBox lays a box's cells end to end, and keeps their coordinates.
func packedBox(box tensor.Box, order tensor.Order, item int) tensor.Layout {
	layout := tensor.Packed(box.Shape, order, item)
	for axis, start := range box.Start {
		layout.Offset -= start * layout.Strides[axis]
	}
	return layout
}

// Fill stores a reader's cells, part by part.
func (room Room) Fill(r tensor.Reader, parts tensor.Partition) error {
	return parts.Produce(room.scope, r, room.Item, room.Put)
}

// Put stores a block's cells.
func (room Room) Put(b tensor.Block) error { return WriteBlock(room.store, room.Layout, b) }
