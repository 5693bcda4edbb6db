package restore

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// Tiles is how the results for the tiles of one input must look.
type Tiles struct {
	options Options
	first   tensor.Meta
	grid    tile.Grid // in the results' axes
}

// TileCount is the number of an input's tiles.
func TileCount(in record.Input) int { return in.Grid().Count() }

// Tiles checks the result for an input's first tile, which says what the others must be like.
// If the job wrote one array of all its tiles, the result is that whole array.
func (o Options) Tiles(job *record.Record, in record.Input, first tensor.Meta) (Tiles, error) {
	grid := in.Grid()
	var lead tensor.Shape
	if !job.Folder {
		lead = tensor.Shape{grid.Count()}
	}
	lengths := make([]int, len(in.Axes))
	for i, axis := range in.Axes {
		lengths[i] = grid.Box(0).Shape[axis] * o.scale()
	}
	axes, err := o.findAxes(job, in.Place, first.Shape, lead, lengths)
	if err != nil {
		return Tiles{}, err
	}
	first.Shape = first.Shape[len(lead):]
	var mappings []tile.Mapping
	for _, axis := range axes {
		mappings = append(mappings, tile.Mapping{Axis: axis, Scale: tile.Scale{Num: o.scale(), Den: 1}})
	}
	return Tiles{o, first, grid.ForResults(first.Shape, in.Axes, mappings)}, nil
}

// Meta describes the result for a tile, if it is stored in the given order.
func (t Tiles) Meta(number int, order tensor.Order) tensor.Meta {
	return tensor.Meta{DType: t.first.DType, Shape: t.grid.Box(number).Shape, Order: order}
}

// InUse is about how many results a join reads from in turn.
func (t Tiles) InUse() int { return tile.Joining{Grid: t.grid, Blend: t.options.Blend}.InUse() }

// Check refuses a result for a tile that does not go with the first.
func (t Tiles) Check(number int, found tensor.Meta) error {
	needed := t.Meta(number, found.Order)
	if !slices.Equal(found.Shape, needed.Shape) {
		return fmt.Errorf("its shape is %v, but %v is needed", found.Shape, needed.Shape)
	}
	if !found.DType.Equal(needed.DType) {
		return fmt.Errorf("its dtype is %v, but that of the first tile is %v", found.DType, needed.DType)
	}
	return nil
}

// Join makes one array of the results, which open gives access to.
func (t Tiles) Join(open func(*work.Scope) (tile.ReadFunc, error)) (Restored, error) {
	joining := tile.Joining{Grid: t.grid, Blend: cmp.Or(t.options.Blend, tile.Crop)}
	joined, err := joining.Join(t.first.DType, open)
	if err != nil || !joining.HasHoles() {
		return Restored{Array: joined}, err
	}
	value, err := spec.EncodeValue(t.options.Value, joined.DType)
	return Restored{joining.FillHoles(joined, value), true}, err
}

// JoinStacked is Join for results that are one array, count first.
func (t Tiles) JoinStacked(results tensor.Array) (Restored, error) {
	return t.Join(func(scope *work.Scope) (tile.ReadFunc, error) {
		reader, err := results.Open(scope, tensor.Access{Order: tensor.C, Random: true})
		return func(number int, b tensor.Block) error { return reader.Read(transform.InItem(b, number)) }, err
	})
}
