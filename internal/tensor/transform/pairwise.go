package transform

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Pairwise returns the bool array that says where the items of two arrays of one shape pass a test.
func Pairwise(a, b tensor.Array, test func(a, b []byte) bool) tensor.Array {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: a.Shape, Order: a.Order}
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		aReader, err := a.Open(scope, access)
		if err != nil {
			return nil, err
		}
		bReader, err := b.Open(scope, access)
		return pairwise{aReader, bReader, a.DType.Size, b.DType.Size, a.Order, test}, err
	})
}

type pairwise struct {
	a, b         tensor.Reader
	aSize, bSize int
	order        tensor.Order
	test         func(a, b []byte) bool
}

func (p pairwise) Read(block tensor.Block) error {
	a := tensor.NewBlock(block.Box(), p.order, p.aSize)
	defer a.Release()
	if err := p.a.Read(a.Block); err != nil {
		return err
	}
	b := tensor.NewBlock(block.Box(), p.order, p.bSize)
	defer b.Release()
	if err := p.b.Read(b.Block); err != nil {
		return err
	}
	verdicts := tensor.NewBlock(block.Box(), p.order, 1)
	defer verdicts.Release()
	aItems, bItems, bools := a.Bytes(), b.Bytes(), verdicts.Bytes()
	for i := range bools {
		bools[i] = 0
		if p.test(aItems[i*p.aSize:][:p.aSize], bItems[i*p.bSize:][:p.bSize]) {
			bools[i] = 1
		}
	}
	tensor.Copy(block.View, verdicts.View)
	return nil
}
