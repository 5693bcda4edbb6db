package restore

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// Tiles is how the results for the tiles of one input must look.
type Tiles struct {
	options Options
	first   tensor.Meta
	joining tile.Joining
	chosen  []int // the axes of the joined array that were cut
	counted int   // how many of them, in front, only count tiles, since those are pooled
}

// Tiles checks a result, which says what the input's other results must be like. It starts
// with the tile of the given number. The lead is the axis that counts its tiles, if it has one.
func (o Options) Tiles(job *record.Record, in record.Input, number int, lead tensor.Shape, result tensor.Meta) (Tiles, error) {
	grid := in.Grid()
	f := fitting{job: job, place: in.Place, lead: lead, found: result.Shape}
	shape := grid.Box(in.Kept.Place(number)).Shape
	for _, axis := range in.Axes {
		f.lengths = append(f.lengths, shape[axis])
	}
	mappings, err := o.fit(f)
	if err != nil {
		return Tiles{}, err
	}
	result.Shape = f.row()
	t := Tiles{options: o, first: result, joining: tile.Joining{Kept: in.Kept, Blend: cmp.Or(o.Blend, tile.Crop)}}
	if o.Pooled {
		t.joining.Grid, t.counted = grid.Pooled(f.row()), len(in.Axes)
		t.chosen = tensor.Fortran.Axes(t.counted)
		return t, nil
	}
	t.joining.Grid = grid.ForResults(f.row(), in.Axes, mappings)
	for _, m := range mappings {
		t.chosen = append(t.chosen, m.Axis)
	}
	return t, nil
}

// Meta describes the result for a tile, if it is stored in the given order.
func (t Tiles) Meta(number int, order tensor.Order) tensor.Meta {
	box := t.joining.Grid.Box(t.joining.Kept.Place(number))
	return tensor.Meta{DType: t.first.DType, Shape: box.Shape[t.counted:], Order: order}
}

// InUse is about how many results a join reads from in turn.
func (t Tiles) InUse() int { return t.joining.InUse() }

// Check refuses a result for a tile that does not go with the first.
func (t Tiles) Check(number int, found tensor.Meta) error {
	needed := t.Meta(number, found.Order)
	if !slices.Equal(found.Shape, needed.Shape) {
		return ShapeError{fmt.Errorf("its shape is %v, but %v is needed", found.Shape, needed.Shape)}
	}
	if !found.DType.Equal(needed.DType) {
		return fmt.Errorf("its dtype is %v, but that of the first tile is %v", found.DType, needed.DType)
	}
	return nil
}

// A Source gives access to the results for the tiles of one input.
type Source struct {
	Open     func(*work.Scope) (tile.ReadFunc, error)
	AreFiles bool         // each is a file of its own
	Arrival  tile.Arrival // nil if all are at hand
	stack    tensor.Array // the results as they are stored, if they are one array
}

// Stacked is the Source of results that are one array, count first. It gives each tile in C order.
func Stacked(results tensor.Array) Source {
	return Source{stack: results, Open: func(scope *work.Scope) (tile.ReadFunc, error) {
		reader, err := transform.ItemsInC(results).Open(scope, tensor.Access{Order: tensor.C, Random: true})
		if err != nil {
			return nil, err
		}
		return reader.Read, nil
	}}
}

// Join makes one array of the results.
func (t Tiles) Join(from Source) (Restored, error) {
	o, joining := t.options, t.joining
	joined, err := joining.Join(t.first.DType, t.openPooled(from))
	if err != nil {
		return Restored{}, err
	}
	if o.Argmax != nil {
		var axis int
		joined, axis, err = o.argmax(joined, t.chosen, t.cutter)
		if err != nil {
			return Restored{}, err
		}
		joining = joining.Without(axis)
	}
	if joining.HasHoles() {
		value, err := o.holeValue(joined.DType)
		if err != nil {
			return Restored{}, err
		}
		joined = joining.FillHoles(joined, value)
	}
	if from.Arrival != nil {
		joined = joining.AsTheyArrive(joined, from.Arrival)
	} else {
		storage := tile.Storage{Item: t.first.DType.Size, AreFiles: from.AreFiles, AreFortran: t.first.Order == tensor.Fortran}
		joined = joining.InTileOrder(joined, storage)
	}
	if from.stack.Order == tensor.Fortran && o.Argmax == nil && !o.Pooled {
		joined = joining.InSlabs(joined, from.stack)
	}
	return Restored{Array: joined, HasHoles: joining.HasHoles(), WasCut: joining.Grid.DropsCells()}, nil
}

// openPooled gives a pooled row the axes that count tiles, with one cell on each.
func (t Tiles) openPooled(from Source) func(*work.Scope) (tile.ReadFunc, error) {
	return func(scope *work.Scope) (tile.ReadFunc, error) {
		read, err := from.Open(scope)
		if t.counted == 0 {
			return read, err
		}
		uncounted := func(values []int) []int { return slices.Concat(values[:1], values[1+t.counted:]) }
		return func(b tensor.Block) error {
			b.Start, b.Shape, b.Strides = uncounted(b.Start), uncounted(b.Shape), uncounted(b.Strides)
			return read(b)
		}, err
	}
}

// cutter has labels made in parts that follow the tiles.
func (t Tiles) cutter(axis int) transform.Cutter {
	grid := t.joining.Without(axis).Grid
	return func(box tensor.Box, cells int) tensor.Partition { return grid.Parts(box, cells, t.first.DType.Size) }
}
