package transform

import (
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// InOrder gives an array another memory order.
func InOrder(a tensor.Array, order tensor.Order) tensor.Array {
	return inOrder(a, order, a.Shape.Cells())
}

// ItemsInC is InOrder with C order, for a caller that reads a[0], a[1] and so on, one at a time.
func ItemsInC(a tensor.Array) tensor.Array {
	return inOrder(a, tensor.C, a.Shape[1:].Cells())
}

// inOrder is for a caller that reads no more than mostCells at a time.
func inOrder(a tensor.Array, order tensor.Order, mostCells int) tensor.Array {
	if a.Order == order {
		return a
	}
	meta := a.Meta
	meta.Order = order
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		// Each block in the new order takes cells from all over the old one. If it gets only
		// a few from each place, it is cheaper to transpose once, into scratch room.
		const mostPasses = 4
		budget, item := scope.Budget(), a.DType.Size
		blocks := tensor.Consecutive(tensor.Whole(a.Shape), order, min(mostCells, budget.BlockBytes()/max(item, 1)))
		readsWell := blocks.Count() <= mostPasses || blockio.ReadCost(a.Meta, blocks.Part) <= mostPasses
		if readsWell || item > budget.BlockBytes() || scope.IsSampling() {
			return a.Open(scope, access)
		}
		reader, err := a.Open(scope, tensor.Access{Order: order, Random: true})
		if err != nil {
			return nil, err
		}
		return blockio.KeepInParts(scope, reader, tensor.ForTransposing(a.Shape, order, budget.TransposeBytes()/item), item)
	})
}
