package transform_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tensor/transform"
)

// Scores are drawn from a few, in rising order, so that there are ties. A float's last is NaN.
func TestArgmaxAgainstALoop(t *testing.T) {
	kinds := []struct {
		dtype  dtype.Type
		scores []string
	}{
		{dtype.Type{Kind: dtype.Float, Size: 4}, []string{"-inf", "-1", "0", "0.5", "inf", "nan"}},
		{dtype.Type{Kind: dtype.Float, Size: 2, BigEndian: true}, []string{"-2", "-1", "0.001", "nan"}},
		{dtype.Type{Kind: dtype.Float, Size: 8, BigEndian: true}, []string{"-1", "1", "1.0000000001", "nan"}},
		{dtype.Type{Kind: dtype.Int, Size: 8}, []string{"-1", "9007199254740992", "9007199254740993"}},
		{dtype.Type{Kind: dtype.Uint, Size: 8}, []string{"1", "18446744073709551614", "18446744073709551615"}},
		{dtype.Type{Kind: dtype.Int, Size: 4}, []string{"-1", "16777216", "16777217"}},
		{dtype.Type{Kind: dtype.Uint, Size: 4}, []string{"1", "4294967294", "4294967295"}},
		{dtype.Type{Kind: dtype.Int, Size: 1}, []string{"-128", "-1", "5"}},
		{dtype.Type{Kind: dtype.Bool, Size: 1}, []string{"0", "1"}},
	}
	for seed, r := range tensortest.Seeds(600) {
		kind, shape := kinds[int(seed)%len(kinds)], append(tensortest.Shape(r, 40), 1+r.IntN(20))
		axis, size := r.IntN(len(shape)), 1<<r.IntN(4)
		ranks := tensortest.Build(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: shape}, func([]int) []byte {
			return []byte{byte(math.Pow(r.Float64(), 3) * float64(len(kind.scores)))}
		})
		scores := tensortest.Build(tensor.Meta{DType: kind.dtype, Shape: shape, Order: r.IntN(3) == 0}, func(index []int) []byte {
			item, _ := kind.dtype.Encode(kind.scores[ranks.At(index)[0]])
			return item
		})
		meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: size}, Shape: slices.Delete(slices.Clone(shape), axis, axis+1)}
		want := tensortest.Build(meta, func(index []int) []byte {
			var lane []byte
			for i := range shape[axis] {
				lane = append(lane, ranks.At(slices.Insert(slices.Clone(index), axis, i))[0])
			}
			return binary.LittleEndian.AppendUint64(nil, uint64(slices.Index(lane, slices.Max(lane))))[:size]
		})
		labels, err := transform.Argmax(scores.Array(r), axis, size, nil)
		if err != nil {
			t.Fatal(err)
		}
		tensortest.Check(t, r, seed, labels, want)
	}
}
