package pad

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// convertedAtOnce bounds the bytes of a fill array that are converted together.
const convertedAtOnce = 64 << 10

// assignFill gives a fill array its sides, and checks that its values fit.
func (p *Plan) assignFill(fill *Fill) error {
	axis, err := table.Axis(fill.Axis, len(p.axes))
	if err != nil {
		return fill.Errorf("%w", err)
	}
	used := false
	for i, wanted := range fill.Sides {
		side := &p.axes[axis].sides[i]
		if wanted && side.fill != nil {
			return fill.Errorf("axis %d already has --fill %q", axis, side.fill.Text)
		}
		if wanted {
			*side = sidePlan{mode: fromArray, fill: fill}
			used = used || p.Widths[axis][i] > 0
		}
	}
	if !used {
		p.Warnings = append(p.Warnings, fill.Errorf("axis %d has no padding there to fill", axis).Error())
	}
	to := p.In.DType
	if to.Equal(fill.DType) {
		return nil
	}
	if max(to.Size, fill.DType.Size) > dtype.MaxHeldItem {
		return fill.Errorf("items over %s cannot be converted from %v to %v", words.Bytes(dtype.MaxHeldItem), fill.DType, to)
	}
	all := converted{fill, fill.Array, to}
	for box := range all.pieces(tensor.Whole(fill.Array.Shape)).All() {
		values, err := all.convert(box)
		if values.Release(); err != nil {
			return err
		}
	}
	return nil
}

// broadcastFill lines a side's fill array up with the input's axes.
func (p *Plan) broadcastFill(axis int, side *sidePlan) error {
	array, rank := side.fill.Array, len(p.axes)
	layout, target := array.Layout, p.In.Shape.With(axis, side.width)
	what := "the input's shape with the width on that axis"
	if len(layout.Shape) < rank {
		// One value for each edge cell: the array lacks the axis, and maybe leading ones.
		missing := rank - 1 - len(layout.Shape)
		layout.Shape = slices.Insert(slices.Concat(slices.Repeat([]int{1}, missing), layout.Shape), axis, 1)
		layout.Strides = slices.Insert(slices.Concat(make([]int, missing), layout.Strides), axis, 0)
	}
	fits := len(layout.Shape) == rank
	layout.Strides = slices.Clone(layout.Strides)
	for i := 0; i < rank && fits; i++ {
		n := layout.Shape[i]
		if n == 1 {
			layout.Strides[i] = 0
		} else if i < axis && p.axes[i].n == 0 && p.axes[i].length > 0 && side.width > 0 {
			return side.fill.Errorf("axis %d is empty, so there is no nearest value for its padding", i)
		}
		fits = n == 1 || n == target[i] || i == axis && side.width == 0
	}
	if !fits {
		if len(array.Shape) < rank {
			target, what = slices.Delete(target, axis, axis+1), fmt.Sprint("the input's shape without axis ", axis)
		}
		return side.fill.Errorf("its shape %v does not broadcast to %v, %s", array.Shape, target, what)
	}
	side.profile = array
	side.profile.Layout = layout
	return nil
}

// fillSource returns a side's fill array, numbered as the side is: cropped with
// the input, and carried into the padding of earlier axes by its nearest value.
func (p *Plan) fillSource(l lanes, which int) tensor.Source {
	plan := p.axes[l.axis].sides[which]
	array := plan.profile
	for axis, a := range p.axes {
		from := a.cut
		if axis == l.axis {
			from = [2]int{plan.width, -a.n}[which]
		}
		array.Offset += from * array.Strides[axis]
	}
	source := tensor.Source(array)
	if !l.dtype.Equal(plan.fill.DType) {
		source = converted{plan.fill, array, l.dtype}
	}
	for axis, a := range p.axes[:l.axis] {
		if a.grows() && array.Strides[axis] != 0 {
			nearest := periodic{Edge, axis, a.n}
			source = stage{data: source, axis: axis, n: a.n, first: a.first, sides: [2]side{nearest, nearest}}
		}
	}
	return source
}

// converted is a fill array read as another dtype.
type converted struct {
	fill  *Fill
	array tensor.Array
	to    dtype.Type
}

// pieces cuts a box small, except along the axes on which the array only repeats.
func (c converted) pieces(box tensor.Box) tensor.Tiling {
	cells := convertedAtOnce / max(c.to.Size, c.fill.DType.Size, 1)
	tiling := tensor.Runs(c.distinct(box), tensor.C, cells)
	tiling.Whole = box
	for axis, stride := range c.array.Strides {
		if stride == 0 {
			tiling.Tile[axis] = max(box.Shape[axis], 1)
		}
	}
	return tiling
}

func (c converted) distinct(box tensor.Box) tensor.Box {
	for axis, stride := range c.array.Strides {
		if stride == 0 {
			box = box.Along(axis, 0, min(box.Shape[axis], 1))
		}
	}
	return box
}

// convert returns the distinct values of a box. The caller releases the tile.
func (c converted) convert(box tensor.Box) (tensor.Tile, error) {
	box = c.distinct(box)
	stored, values := tensor.NewTile(box, tensor.C, c.fill.DType.Size), tensor.NewTile(box, tensor.C, c.to.Size)
	defer stored.Release()
	if err := c.array.Read(stored); err != nil {
		return values, err
	}
	if err := dtype.Convert(values.Data, c.to, stored.Data, c.fill.DType); err != nil {
		return values, c.fill.Errorf("%w", err)
	}
	return values, nil
}

func (c converted) Read(t tensor.Tile) error {
	for box := range c.pieces(t.Box()).All() {
		values, err := c.convert(box)
		if err != nil {
			return err
		}
		values.Offset, values.Item = t.Skip, t.Item
		tensor.Copy(t.Sub(box).View, values.View)
		values.Release()
	}
	return nil
}
