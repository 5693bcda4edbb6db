package compare

import (
	"bytes"
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// CheckMask refuses an array that can be no mask, whatever it is laid over.
func CheckMask(mask tensor.Meta) error {
	if mask.DType.Kind != dtype.Bool {
		return fmt.Errorf("a mask must be bool, and this is %v", mask.DType)
	}
	return nil
}

// FitMask broadcasts a mask over an array. One of lower rank covers the leading axes.
func FitMask(mask tensor.Array, array tensor.Meta) (tensor.Array, error) {
	if len(mask.Shape) > len(array.Shape) {
		return tensor.Array{}, fmt.Errorf("a mask of shape %v has more axes than shape %v", mask.Shape, array.Shape)
	}
	for axis, n := range mask.Shape {
		if n != 1 && n != array.Shape[axis] {
			return tensor.Array{}, fmt.Errorf("a mask of shape %v does not fit shape %v on axis %d; a mask covers the leading axes",
				mask.Shape, array.Shape, axis)
		}
	}
	mask = transform.InOrder(mask, array.Order.For(mask.Shape))
	for len(mask.Shape) < len(array.Shape) {
		mask = transform.InsertAxis(mask, len(mask.Shape))
	}
	return transform.Broadcast(mask, array.Shape), nil
}

// countTrue counts the bools that are true, which any byte but 0 is.
func countTrue(mask []byte) int { return len(mask) - bytes.Count(mask, []byte{0}) }

// keepTrue copies the items where the mask is true to the front of dst, and returns them.
func keepTrue(dst, items []byte, size int, mask []byte) []byte {
	kept := dst[:0]
	for start := 0; start < len(mask); start++ {
		end := start
		for end < len(mask) && mask[end] != 0 {
			end++
		}
		if end > start {
			kept = append(kept, items[start*size:end*size]...)
		}
		start = end
	}
	return kept
}
