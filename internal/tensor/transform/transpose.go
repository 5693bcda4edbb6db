package transform

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Transpose rearranges an array's axes as np.transpose does: axis i of the result is axes[i]
// of the array. The cells stay where they are stored, as StoredAxes describes.
func Transpose(a tensor.Array, axes []int) tensor.Array {
	meta := a.Meta
	meta.Shape = permuted(a.Shape, axes)
	inverse := inverted(axes)
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		inStep := slices.Equal(StoredAxes(a.Meta, axes), access.Order.LongAxes(meta.Shape))
		reader, err := a.Open(scope, tensor.Access{Order: a.Order, Random: !inStep || !access.IsSinglePass()})
		return tensor.ReaderFunc(func(b tensor.Block) error {
			b.Start = permuted(b.Start, inverse)
			b.Shape = permuted(b.Shape, inverse)
			b.Strides = permuted(b.Strides, inverse)
			return reader.Read(b)
		}), err
	})
}

// StoredAxes lists the long axes of an array's transpose, from the fastest in memory to the slowest.
func StoredAxes(m tensor.Meta, axes []int) []int {
	return permuted(inverted(axes), m.Order.LongAxes(m.Shape))
}

func permuted(values, axes []int) []int {
	result := make([]int, len(axes))
	for i, axis := range axes {
		result[i] = values[axis]
	}
	return result
}

func inverted(axes []int) []int {
	inverse := make([]int, len(axes))
	for i, axis := range axes {
		inverse[axis] = i
	}
	return inverse
}
