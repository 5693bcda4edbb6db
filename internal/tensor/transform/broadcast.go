package transform

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// InsertAxis gives an array one more axis, of length 1, as np.expand_dims does.
func InsertAxis(a tensor.Array, axis int) tensor.Array {
	meta := a.Meta
	meta.Shape = slices.Insert(slices.Clone(a.Shape), axis, 1)
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		if access.Lookback != nil {
			access.Lookback = without(access.Lookback, axis)
		}
		reader, err := a.Open(scope, access)
		return tensor.ReaderFunc(func(b tensor.Block) error { return reader.Read(DropAxis(b, axis)) }), err
	})
}

// DropAxis removes an axis on which a block is one cell thick.
func DropAxis(b tensor.Block, axis int) tensor.Block {
	b.Start, b.Shape, b.Strides = without(b.Start, axis), without(b.Shape, axis), without(b.Strides, axis)
	return b
}

func without(values []int, i int) []int { return slices.Concat(values[:i], values[i+1:]) }

// Broadcast repeats an array along its axes of length 1 until it has the given shape.
// The shape has the array's rank, and its length on every other axis.
func Broadcast(a tensor.Array, shape tensor.Shape) tensor.Array {
	if slices.Equal(shape, a.Shape) {
		return a
	}
	meta := a.Meta
	meta.Shape = shape
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, tensor.Access{Order: access.Order, Random: true})
		return repeating{reader, a.Shape, a.Order}, err
	})
}

// repeating reads an array as if its axes of length 1 went on for ever.
type repeating struct {
	reader tensor.Reader
	shape  tensor.Shape
	order  tensor.Order
}

func (r repeating) Read(b tensor.Block) error {
	distinct := b.Box()
	for axis, n := range r.shape {
		if n == 1 {
			distinct = distinct.Along(axis, 0, 1)
		}
	}
	if slices.Equal(distinct.Shape, b.Shape) { // nothing repeats within this block
		b.Start = distinct.Start
		return r.reader.Read(b)
	}
	values := tensor.NewBlock(distinct, r.order, b.Item)
	defer values.Release()
	values.Skip = b.Skip
	if err := r.reader.Read(values.Block); err != nil {
		return err
	}
	tensor.Copy(b.View, values.View)
	return nil
}

// InItem returns a block of item i of an array as a block of the array, whose first axis counts the items.
func InItem(b tensor.Block, i int) tensor.Block {
	b.Start, b.Shape, b.Strides = slices.Concat([]int{i}, b.Start), slices.Concat([]int{1}, b.Shape), slices.Concat([]int{0}, b.Strides)
	return b
}
