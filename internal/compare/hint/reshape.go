package hint

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// A reshaping pairs the cells that have the same position in C order.
type reshaping struct{ got, want tensor.Shape }

func (r reshaping) toGot(dst, index []int) bool {
	setIndex(dst, positionOf(index, r.want), r.got)
	return true
}

func (r reshaping) toWant(dst, index []int) bool {
	setIndex(dst, positionOf(index, r.got), r.want)
	return true
}

// positionOf is np.ravel_multi_index.
func positionOf(index []int, shape tensor.Shape) int {
	position := 0
	for axis, i := range index {
		position = position*shape[axis] + i
	}
	return position
}

// setIndex is np.unravel_index.
func setIndex(dst []int, position int, shape tensor.Shape) {
	for axis, n := range slices.Backward(shape) {
		dst[axis] = position % n
		position /= n
	}
}

func (s *search) findReshape() ([]int, bool) {
	r := reshaping{s.Got.Shape, s.Want.Shape}
	if s.isRefuted(r) {
		return nil, false
	}
	got, want, mask := s.Got, s.Want, s.fittedMask
	// Only an array in C order can be reshaped where it lies, unless just axes of one cell change.
	switch {
	case got.Order == tensor.C || slices.Equal(longLengths(r.got), longLengths(r.want)):
		got = transform.Reshape(got, r.want)
	case want.Order == tensor.C:
		want = reshapeInC(want, r.got)
		if mask != nil {
			mask = new(reshapeInC(*mask, r.got))
		}
	case got.Bytes() <= negligible:
		got = reshapeInC(got, r.want)
	default:
		return nil, false // the copy would cost more than a comparison
	}
	result := s.compare(got, want, mask, nil)
	if !result.Equal() && result.Mismatched > 0 {
		index := make([]int, len(r.want))
		setIndex(index, positionOf(result.Worst.Index, want.Shape), r.want)
		s.addWitness(r, index)
	}
	return r.want, result.Equal()
}

func reshapeInC(a tensor.Array, shape tensor.Shape) tensor.Array {
	return transform.Reshape(transform.InOrder(a, tensor.C), shape)
}

func longLengths(shape tensor.Shape) tensor.Shape {
	return slices.DeleteFunc(slices.Clone(shape), func(n int) bool { return n == 1 })
}
