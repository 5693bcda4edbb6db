package transform

import (
	"testing"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestTranspose(t *testing.T) {
	for seed, r := range tensortest.Seeds(400) {
		in := tensortest.Random(r, tensortest.Void(r), tensortest.Shape(r, 40))
		axes := r.Perm(len(in.Shape))
		meta := in.Meta
		meta.Shape = make(tensor.Shape, len(axes))
		for i, axis := range axes {
			meta.Shape[i] = in.Shape[axis]
		}
		want := tensortest.Build(meta, func(index []int) []byte {
			source := make([]int, len(axes))
			for i, axis := range axes {
				source[axis] = index[i]
			}
			return in.At(source)
		})
		tensortest.Check(t, r, seed, Transpose(in.Array(r), axes), want)
	}
}
