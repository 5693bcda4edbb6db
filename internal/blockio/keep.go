package blockio

import (
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Keep reads all of a partition's box now, part by part, and stores it packed in the
// partition's order until the scope closes. The result has the reader's coordinates.
func Keep(scope *work.Scope, r tensor.Reader, parts tensor.Partition, item int) (File, error) {
	box := parts.Whole
	store, err := scratch.New(scope, box.Shape.Cells()*item)
	if err != nil {
		return File{}, err
	}
	layout := tensor.Packed(box.Shape, parts.Order, item)
	for axis, start := range box.Start {
		layout.Offset -= start * layout.Strides[axis]
	}
	err = parts.Each(scope, func(_ int, part tensor.Box) error {
		block := tensor.NewBlock(part, parts.Order, item)
		defer block.Release()
		if err := r.Read(block.Block); err != nil {
			return err
		}
		return WriteBlock(store, layout, block.Block)
	})
	return File{layout, store, scope}, err
}
