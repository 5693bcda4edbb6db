package transform

import (
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// convertedAtOnce is the most bytes that are converted together. They stay in the cache.
const convertedAtOnce = 64 << 10

// Convert gives an array another dtype. Reading a value that does not fit it is an error.
func Convert(a tensor.Array, to dtype.Type) (tensor.Array, error) {
	if to.Equal(a.DType) {
		return a, nil
	}
	if max(to.Size, a.DType.Size) > dtype.MaxHeldItem {
		limit := words.Bytes(dtype.MaxHeldItem)
		return a, fmt.Errorf("items over %s cannot be converted from %v to %v", limit, a.DType, to)
	}
	meta := a.Meta
	meta.DType = to
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		// An item that is read in fragments is read whole for each of them.
		access.Random = access.Random || to.Size > scope.Budget().BlockBytes()
		reader, err := a.Open(scope, access)
		return converting{reader, a.DType, to, a.Order}, err
	}), nil
}

type converting struct {
	reader   tensor.Reader
	from, to dtype.Type
	order    tensor.Order
}

func (c converting) Read(b tensor.Block) error {
	cells := convertedAtOnce / max(c.from.Size, c.to.Size, 1)
	for part := range tensor.Consecutive(b.Box(), c.order, cells).All() {
		if err := c.readPart(b.Sub(part)); err != nil {
			return err
		}
	}
	return nil
}

func (c converting) readPart(b tensor.Block) error {
	stored := tensor.NewBlock(b.Box(), c.order, c.from.Size)
	defer stored.Release()
	if err := c.reader.Read(stored.Block); err != nil {
		return err
	}
	values := tensor.NewBlock(b.Box(), c.order, c.to.Size)
	defer values.Release()
	if err := dtype.Convert(values.Bytes(), c.to, stored.Bytes(), c.from); err != nil {
		return err
	}
	values.Offset, values.Item = b.Skip, b.Item
	tensor.Copy(b.View, values.View)
	return nil
}
