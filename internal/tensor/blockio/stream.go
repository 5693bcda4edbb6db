package blockio

import (
	"errors"
	"io"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A GapFiller is an output that may be able to take its next bytes in any order.
type GapFiller interface {
	// FillGap has fill write the next size bytes, each once, by their offset from the
	// first. If the output cannot do that, it returns errors.ErrUnsupported.
	FillGap(size int, fill func(io.WriterAt) error) error
}

// Stream writes an array's cells to w in the array's memory order, and counts them
// on the scope's meter.
func Stream(scope *work.Scope, w io.Writer, a tensor.Array) error {
	if a.Bytes() == 0 {
		return nil
	}
	filler, mayHaveGaps := w.(GapFiller)
	produce := a.Producer(scope.Budget())
	if mayHaveGaps && produce != nil {
		err := filler.FillGap(a.Bytes(), func(gap io.WriterAt) error { return writeProduced(scope, gap, a.Layout(), produce) })
		if err != errors.ErrUnsupported { // not errors.Is, which a write's ENOTSUP would meet too
			return err
		}
	}
	return writeInOrder(scope, w, a)
}

func writeProduced(scope *work.Scope, w io.WriterAt, layout tensor.Layout, produce tensor.Producer) error {
	return scope.Child().Run(func(scope *work.Scope) error {
		return produce(scope, func(b tensor.Block) error {
			scope.Meter().Bytes.Add(int64(b.Shape.Cells() * b.Item))
			return WriteBlock(w, layout, b)
		})
	})
}

// writeInOrder has each worker make a block and write it in its turn, while it is still in
// that core's cache. File systems take one write to a file at a time anyway, so order
// costs nothing, and files, pipes and archives all go the same way.
func writeInOrder(scope *work.Scope, w io.Writer, a tensor.Array) error {
	return scope.Child().Run(func(scope *work.Scope) error {
		reader, err := a.Open(scope, tensor.Access{Order: a.Order})
		if err != nil {
			return err
		}
		blocks := tensor.Blocks(a.Meta, scope.Budget())
		// An item that is larger than a block goes in fragments. Numbers are never split.
		item := a.DType.Size
		fragmentSize := min(item, max(scope.Budget().BlockBytes(), dtype.LargestNumber))
		fragments := tensor.CeilDiv(item, fragmentSize)
		turns := NewTurnstile()
		return scope.Each(blocks.Count()*fragments, func(_, i int) error {
			skip := i % fragments * fragmentSize
			block := tensor.NewBlock(blocks.At(i/fragments), a.Order, min(fragmentSize, item-skip))
			defer block.Release()
			block.Skip = skip
			readErr := reader.Read(block.Block)
			return turns.Take(i, func() error {
				if readErr != nil {
					return readErr
				}
				n, err := w.Write(block.Bytes())
				scope.Meter().Bytes.Add(int64(n))
				return err
			})
		})
	})
}
