package transform

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestReshapeKeepsTheSequenceOfCells(t *testing.T) {
	for seed, r := range tensortest.Seeds(200) {
		in := tensortest.Random(r, tensortest.Void(r), tensortest.Shape(r, 40))
		meta := in.Meta
		meta.Order = r.IntN(2) == 0
		want := tensortest.Build(meta, in.At)
		want.Shape = append(slices.Clone(in.Shape), 1)
		slices.Reverse(want.Shape)
		tensortest.Check(t, r, seed, Reshape(InOrder(in.Array(r), meta.Order), want.Shape), want)
	}
}
