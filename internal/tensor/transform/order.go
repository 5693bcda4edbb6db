package transform

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// InOrder gives an array another memory order.
func InOrder(a tensor.Array, order tensor.Order) tensor.Array {
	if a.Order == order {
		return a
	}
	meta := a.Meta
	meta.Order = order
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		// Each block in the new order takes a few cells from all over the old one. For
		// an array of many blocks it is cheaper to transpose once, into scratch room.
		const fewBlocks = 4
		budget, item := scope.Budget(), a.DType.Size
		if a.Bytes() <= fewBlocks*budget.BlockBytes() || item > budget.BlockBytes() || scope.IsSampling() {
			return a.Open(scope, access)
		}
		reader, err := a.Open(scope, tensor.Access{Order: order, Random: true})
		if err != nil {
			return nil, err
		}
		return blockio.KeepInParts(scope, reader, tensor.ForTransposing(a.Shape, order, budget.TransposeBytes()/item), item)
	})
}
