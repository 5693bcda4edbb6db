package pad

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/tensor"
)

// A stage is an array with one more axis padded than the array under it. A plan
// stacks one for each axis in order, as np.pad takes them, so later axes own the
// corners and see the rounded results of earlier ones.
type stage struct {
	data     tensor.Source
	axis     int
	n, first int // as in axisPlan
	sides    [2]side
	twins    bool // both sides are the same statistic
}

// A side makes the padding at one end of an axis.
type side interface {
	// fill makes the cells of t, which is numbered as in axisPlan, from data.
	fill(t tensor.Tile, data tensor.Source) error
}

func (s stage) Read(t tensor.Tile) error {
	from := t.Start[s.axis] + s.first
	to := from + t.Shape[s.axis]
	t = t.At(s.axis, from)
	part := func(lo, hi int) (tensor.Tile, bool) {
		lo, hi = max(lo, from), min(hi, to)
		if lo >= hi {
			return t, false
		}
		return t.Along(s.axis, lo, hi-lo), true
	}

	data := s.data
	if core, ok := part(0, s.n); ok {
		if err := data.Read(core); err != nil {
			return err
		}
		data = held{core, s.axis, data}
	}
	head, hasHead := part(from, 0)
	if hasHead {
		if err := s.sides[before].fill(head, data); err != nil {
			return err
		}
	}
	tail, hasTail := part(s.n, to)
	switch {
	case hasTail && hasHead && s.twins:
		tensor.Copy(tail.View, head.Along(s.axis, -1, 1).View)
	case hasTail:
		return s.sides[after].fill(tail, data)
	}
	return nil
}

// held is an array of which one tile is already in memory. Most blocks hold all
// that their padding is made from, so the input is read once.
type held struct {
	tile tensor.Tile
	axis int // on the others, every request lies within the tile
	rest tensor.Source
}

func (h held) Read(t tensor.Tile) error {
	offset := t.Start[h.axis] - h.tile.Start[h.axis]
	if offset < 0 || offset+t.Shape[h.axis] > h.tile.Shape[h.axis] {
		return h.rest.Read(t)
	}
	tensor.Copy(t.View, h.tile.Sub(t.Box()).View)
	return nil
}

// given is a side whose cells do not depend on the data.
type given struct{ cells tensor.Source }

func (g given) fill(t tensor.Tile, _ tensor.Source) error { return g.cells.Read(t) }

// Apply returns the padded array. Sides that need a pass over the data get it
// here, and keep what they found in space. Blocks will be asked for in the given
// order; that decides only what is worth keeping.
func (p *Plan) Apply(in tensor.Array, order tensor.Order, budget tensor.Budget, space *scratch.Space) (tensor.Source, error) {
	if p.Out.Bytes() == 0 {
		return tensor.Constant(nil), nil
	}
	for axis, a := range p.axes {
		in.Layout = in.Slice(axis, a.cut, a.n)
	}
	block := budget.Tiling(tensor.Meta{DType: p.Out.DType, Shape: p.Out.Shape, Order: order}).Tile
	data, shape := tensor.Source(in), in.Shape
	for axis, a := range p.axes {
		if !a.grows() {
			continue
		}
		l := lanes{dtype: p.In.DType, order: p.In.Order, shape: shape, axis: axis, n: a.n, budget: budget}
		s := stage{data: data, axis: axis, n: a.n, first: a.first}
		head, tail := a.sides[before], a.sides[after]
		s.twins = head.mode.isStatistic() && head.mode == tail.mode && head.window == a.n && tail.window == a.n
		for i, plan := range a.sides {
			var err error
			switch {
			case plan.width == 0:
			case i == after && s.twins && head.width > 0:
				s.sides[after] = s.sides[before]
			case block[axis] < a.length:
				s.sides[i], err = p.newSide(l, i, data, space)
			default: // every block holds whole lanes, so there is nothing to keep
				s.sides[i], err = p.newSide(l, i, data, nil)
			}
			if err != nil {
				return nil, err
			}
		}
		data, shape = s, shape.With(axis, a.length)
	}
	return data, nil
}

func (a axisPlan) grows() bool { return a.sides[before].width > 0 || a.sides[after].width > 0 }

// newSide builds one side. If it is costly and keep is not nil, it is worked out now.
func (p *Plan) newSide(l lanes, which int, data tensor.Source, keep *scratch.Space) (side, error) {
	a := p.axes[l.axis]
	plan := a.sides[which]
	switch {
	case plan.mode == fromArray:
		return given{p.fillSource(l, which)}, nil
	case !plan.mode.needsData():
		return given{plan.constant}, nil
	case plan.mode == LinearRamp:
		return newRamp(l, which, plan, data)
	case plan.mode.isStatistic():
		s := statistic{lanes: l, mode: plan.mode, from: which * (l.n - plan.window), count: plan.window}
		if keep == nil {
			return s, nil
		}
		return l.keep(s, data, keep, l.box(0, 1), s.lanesAtOnce(l.shape))
	case a.isWideOdd(plan):
		s := wideOdd{l, plan.mode, [2]int{a.sides[before].width, a.sides[after].width}}
		if keep == nil {
			return s, nil
		}
		return l.keep(s, data, keep, l.box([2]int{-plan.width, l.n}[which], plan.width), s.lanesAtOnce())
	case plan.odd:
		return narrowOdd{l, plan.mode, l.edge(which)}, nil
	}
	return periodic{plan.mode, l.axis, l.n}, nil
}

// Mask returns a bool array of the output's shape that is true on the input's cells.
func (p *Plan) Mask() (tensor.Source, tensor.Meta) {
	mask := tensor.Source(tensor.Constant{1})
	padding := given{tensor.Constant{0}}
	for axis, a := range p.axes {
		mask = stage{data: mask, axis: axis, n: a.n, first: a.first, sides: [2]side{padding, padding}}
	}
	return mask, tensor.Meta{DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: slices.Clone(p.Out.Shape)}
}
