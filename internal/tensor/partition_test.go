package tensor_test

import (
	"bytes"
	"testing"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

func TestPartitionsCoverEachCellOnceWithinTheirLimit(t *testing.T) {
	for seed, r := range tensortest.Seeds(500) {
		shape, order, limit := tensortest.Shape(r, 40), tensor.Order(r.IntN(2) == 0), 1+r.IntN(60)
		layout := tensor.Packed(shape, order, 1)
		for kind, partition := range []tensor.Partition{tensor.Consecutive(tensor.Whole(shape), order, limit), tensor.ForTransposing(shape, order, limit)} {
			visits, next := make([]byte, shape.Cells()), 0
			for part := range partition.All() {
				place := layout.Box(part.Start, part.Shape)
				if part.Shape.Cells() > limit || kind == 0 && place.Offset != next {
					t.Fatalf("seed %d: %v of %v is too large or out of order", seed, part, shape)
				}
				next += part.Shape.Cells()
				for index := range tensortest.Indices(part.Shape) {
					visits[place.Box(index, nil).Offset]++
				}
			}
			if bytes.Count(visits, []byte{1}) != len(visits) {
				t.Fatalf("seed %d: the cells of %v are visited %v times", seed, shape, visits)
			}
		}
	}
}

func TestShapesThatOverflowAreRefused(t *testing.T) {
	for _, c := range []struct {
		shape tensor.Shape
		fits  bool
	}{{tensor.Shape{1 << 60}, true}, {tensor.Shape{1 << 61}, false}, {tensor.Shape{0, 1 << 61}, false}, {tensor.Ones(64), true}, {tensor.Ones(65), false}} {
		if _, err := c.shape.Bytes(4); (err == nil) != c.fits {
			t.Errorf("%v: %v", c.shape, err)
		}
	}
}
