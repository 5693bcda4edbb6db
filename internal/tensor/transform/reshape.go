package transform

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// Reshape gives an array another shape of as many cells. They keep their sequence in the
// array's own memory order, as under np.reshape with order="A".
func Reshape(a tensor.Array, shape tensor.Shape) tensor.Array {
	meta := a.Meta
	meta.Shape = shape
	return tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		file, err := openAsFile(scope, a, tensor.Whole(a.Shape), tensor.Access{Order: a.Order, Random: true})
		if err != nil {
			return nil, err
		}
		isPacked := file.Offset == 0 && slices.Equal(file.Strides, a.Layout().Strides)
		if !isPacked {
			file, err = blockio.Keep(scope, file, tensor.Blocks(a.Meta, scope.Budget()), a.DType.Size)
		}
		file.Layout = meta.Layout()
		return file, err
	})
}
