package restore

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/tile"
)

// The result has the one chosen axis at any place, scaled, and may lack some of the input's cells.
func TestRestoreAgainstIndexing(t *testing.T) {
	for seed, r := range tensortest.Seeds(1000) {
		n, padded, offset, scale := 1+r.IntN(6), 1+r.IntN(9), r.IntN(9)-4, 1+r.IntN(3)
		itemShape := append(tensortest.Shape(r, 6), 1)
		axis := r.IntN(len(itemShape))
		itemShape[axis] = padded * scale
		job := &record.Record{Command: record.Pad}
		in := record.Input{Place: &record.Place{Shape: tensor.Shape{n}, Axes: []int{0}, Padded: []int{padded}, Offset: []int{offset}}}
		var lead, item []int
		if r.IntN(2) == 0 {
			job.Command, in.Items, in.Item = record.Stack, 3, r.IntN(3)
			lead, item = []int{3}, []int{in.Item}
		}
		result := tensortest.Random(r, tensortest.Void(r), slices.Concat(lead, itemShape))
		options := Options{Scale: table.List[tile.Scale]{Values: []*tile.Scale{{Num: scale, Den: 1}}}, Axis: table.List[int]{Values: []*int{new(axis - r.IntN(2)*len(itemShape))}}}

		meta := tensor.Meta{DType: result.DType, Shape: itemShape.With(axis, n*scale), Order: result.Order && lead == nil}
		want := tensortest.Build(meta, func(index []int) []byte {
			i := index[axis] + offset*scale
			if i < 0 || i >= padded*scale {
				return nil
			}
			return result.At(slices.Concat(item, tensor.Shape(index).With(axis, i)))
		})
		restored, err := options.Restore(job, in, result.Array(r), nil)
		if err != nil || restored.HasHoles != (offset < 0 || offset+n > padded) {
			t.Fatalf("seed %d: %v, holes %v", seed, err, restored.HasHoles)
		}
		tensortest.Check(t, r, seed, restored.Array, want)
	}
}
