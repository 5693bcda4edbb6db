package blockio

import (
	"io"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// KeepInParts is Keep for parts that are not consecutive. It stores each in one piece,
// which takes far fewer system calls than putting its rows in their places.
func KeepInParts(scope *work.Scope, r tensor.Reader, parts tensor.Partition, item int) (tensor.Reader, error) {
	store, err := scratch.New(scope, parts.Whole.Shape.Cells()*item)
	if err != nil {
		return nil, err
	}
	kept := keptParts{parts, item, store, scope}
	return kept, parts.Produce(scope, r, item, func(b tensor.Block) error { return WriteBlock(store, kept.layout(b.Box()), b) })
}

// keptParts reads an array whose parts lie one after another, each packed.
type keptParts struct {
	parts tensor.Partition
	item  int
	store io.ReaderAt
	scope *work.Scope
}

func (k keptParts) Read(b tensor.Block) error {
	for part := range k.parts.Touching(b.Box()).All() {
		file := File{k.layout(part), k.store, k.scope}
		if err := file.Read(b.Sub(part.Intersect(b.Box()))); err != nil {
			return err
		}
	}
	return nil
}

// layout says where a part's cells lie in the store.
func (k keptParts) layout(part tensor.Box) tensor.Layout {
	whole, order := k.parts.Whole, k.parts.Order
	layout := packedBox(part, order, k.item)
	thickness := 1 // the product of the part's lengths on the slower axes
	for _, axis := range slices.Backward(order.Axes(len(part.Shape))) {
		cellsBefore := thickness * (part.Start[axis] - whole.Start[axis]) * order.Stride(whole.Shape, axis)
		layout.Offset += cellsBefore * k.item
		thickness *= part.Shape[axis]
	}
	return layout
}
