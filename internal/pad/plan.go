package pad

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// The two sides of an axis.
const (
	before = 0
	after  = 1
)

// A Plan is a Spec resolved for one array. Everything that the flags and the
// header can refuse has been refused by the time it exists.
type Plan struct {
	In, Out  tensor.Meta
	Widths   [][2]int // cells added before and after each axis; negative for a crop
	Warnings []string
	axes     []axisPlan
}

// An axisPlan numbers the cells of an axis so that the data, once any crop that
// comes first is done, is cells 0 to n-1. The padding goes on from there both ways.
type axisPlan struct {
	cut           int // cells of the input dropped before cell 0
	n             int
	first, length int // the cells that the output holds
	sides         [2]sidePlan
}

type sidePlan struct {
	mode  Mode
	width int // 0 on a side that is cropped
	odd   bool

	constant tensor.Constant // Constant and Empty
	end      dtype.Number    // LinearRamp
	longForm bool            // LinearRamp
	window   int             // statistics
	fill     *Fill           // fromArray
	profile  tensor.Array    // fromArray: the fill, broadcast to the input's rank
}

// Plan resolves the spec for an array.
func (s Spec) Plan(in tensor.Meta) (*Plan, error) {
	axes, err := table.ChooseAxes(s.Axis, len(in.Shape))
	if err != nil {
		return nil, err
	}
	p := &Plan{In: in, Out: in, axes: make([]axisPlan, len(in.Shape))}
	if p.Widths, err = s.widths(in.Shape, axes); err != nil {
		return nil, err
	}
	if err := p.chooseModes(s, axes); err != nil {
		return nil, err
	}
	p.Out.Shape = make(tensor.Shape, len(in.Shape))
	for axis := range p.axes {
		if err := p.axes[axis].place(axis, in.Shape[axis], p.Widths[axis]); err != nil {
			return nil, err
		}
		p.Out.Shape[axis] = p.axes[axis].length
	}
	if size, err := p.Out.Shape.Bytes(in.DType.Size); err != nil {
		return nil, fmt.Errorf("the output's %w", err)
	} else if size > math.MaxInt64-(2<<20) {
		return nil, errors.New("the output is too large: with its header it overflows the limit of 2^63-1 bytes")
	}
	return p, p.resolveSides(s, axes)
}

func (p *Plan) chooseModes(s Spec, axes table.Axes) error {
	modes, err := s.Mode.Spread(axes)
	if err != nil {
		return err
	}
	for axis, pair := range modes {
		for side, entry := range pair {
			mode := table.Or(entry, Constant)
			p.axes[axis].sides[side] = sidePlan{mode: mode, odd: mode.mirrors() && s.ReflectType == Odd}
		}
	}
	for i := range s.Fills {
		if err := p.assignFill(&s.Fills[i]); err != nil {
			return err
		}
	}
	return nil
}

// place lays out an axis of n cells. As in PyTorch and tinygrad, a side that
// copies from the edge or mirrors evenly reads the axis before it is cropped.
func (a *axisPlan) place(axis, n int, widths [2]int) error {
	padsFirst := false
	for i, width := range widths {
		side := &a.sides[i]
		side.width = max(width, 0)
		padsFirst = padsFirst || width > 0 && (side.mode == Edge || side.mode.mirrors() && !side.odd)
	}
	grown := a.sides[before].width
	if grown > math.MaxInt64-n || a.sides[after].width > math.MaxInt64-n-grown {
		return errOverflow(axis)
	}
	grown += a.sides[after].width

	cuts := [2]int{-min(widths[before], 0), -min(widths[after], 0)}
	room := n
	if padsFirst {
		room += grown
	}
	if cuts[before] < 0 || cuts[after] < 0 || cuts[after] > room-cuts[before] {
		return fmt.Errorf("axis %d: cannot crop %d before and %d after from %s",
			axis, uint(cuts[before]), uint(cuts[after]), words.Count(room, "cell", "cells"))
	}
	a.length = n + grown - cuts[before] - cuts[after]
	if padsFirst {
		a.n, a.first = n, -widths[before]
	} else {
		a.cut, a.n, a.first = cuts[before], a.length-grown, -a.sides[before].width
	}
	return nil
}

// resolveSides gives each side what its mode needs, checked against the dtype.
func (p *Plan) resolveSides(s Spec, axes table.Axes) error {
	values, valueErr := s.Value.Spread(axes)
	ends, endErr := s.EndValue.Spread(axes)
	windows, windowErr := s.StatLength.Spread(axes)
	if err := cmp.Or(valueErr, endErr, windowErr); err != nil {
		return err
	}
	constants := map[table.Entry]tensor.Constant{} // shared, since a record may be large
	for axis := range p.axes {
		a := &p.axes[axis]
		for i := range a.sides {
			side := &a.sides[i]
			side.odd = side.odd && a.n > 1 && side.width > 0 // NumPy copies a lone cell as it is
			side.window = min(table.Or(windows[axis][i], a.n), a.n)
			side.longForm = len(s.EndValue.Groups) > 1
			err := p.checkSide(a, side)
			switch {
			case err != nil:
				err = fmt.Errorf("axis %d: %w", axis, err)
			case side.mode == Constant && (side.width > 0 || values[axis][i] != nil):
				value := table.Or(values[axis][i], defaultValue)
				if constants[value] == nil {
					constants[value], err = encode("--value", value, p.In.DType)
				}
				side.constant = constants[value]
			case side.mode == LinearRamp && ends[axis][i] != nil:
				side.end, err = endValue(ends[axis][i], p.In.DType)
			case side.mode == fromArray:
				err = p.broadcastFill(axis, side)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// maxHeldLane bounds the one thing that memory grows with.
const maxHeldLane = 8 << 30

func (p *Plan) checkSide(a *axisPlan, side *sidePlan) error {
	d, grows := p.In.DType, side.width > 0
	switch {
	case a.n == 0 && grows && side.mode.needsData():
		return fmt.Errorf("it is empty, so mode %s has nothing to pad from; use --mode constant", side.mode)
	case p.Out.Shape.Cells() == 0: // NumPy checks no more
		return nil
	case side.odd && !side.mode.takes(d, true):
		return fmt.Errorf("odd reflection does not work on %v", d)
	case !side.mode.takes(d, false):
		return fmt.Errorf("mode %s does not work on %v, which takes constant, edge, reflect, symmetric, wrap and empty", side.mode, d)
	case side.window == 0 && a.n > 0 && (side.mode == Maximum || side.mode == Minimum):
		return fmt.Errorf("--stat-length 0 leaves no cells to take the %s of", side.mode)
	case side.window == 0 && grows && side.mode.isStatistic() && d.IsInteger() && d.Kind != dtype.Bool:
		return fmt.Errorf("--stat-length 0 makes the %s NaN, which %v cannot hold", side.mode, d)
	case grows && side.mode == Median && side.window > maxHeldLane/medianCellSize(d),
		a.isWideOdd(*side) && a.length > maxHeldLane/d.Size:
		return fmt.Errorf("a median or a wide odd reflection holds whole lanes in memory, and these are over the limit of %s",
			words.Bytes(maxHeldLane))
	}
	return nil
}

// defaultValue is NumPy's, which in text is the character "0".
var defaultValue = table.Entry{Text: "0", Literal: "0"}

func encode(flag string, value table.Entry, d dtype.Type) (tensor.Constant, error) {
	if d.IsText() {
		value.Text = value.Literal
	}
	item, err := d.Encode(value.Text)
	if opaque, ok := errors.AsType[*dtype.OpaqueError](err); ok && len(opaque.Type.PossibleViews()) > 0 {
		err = fmt.Errorf("%w; if they are bfloat16, add --view bfloat16", err)
	} else if errors.Is(err, dtype.ErrHugeRecord) {
		err = fmt.Errorf("%w; use --mode empty", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %w", flag, err)
	}
	return item, nil
}

// endValue checks that a ramp's end fits the dtype, but does not round it:
// NumPy works from the number as given.
func endValue(entry *table.Entry, d dtype.Type) (dtype.Number, error) {
	if _, err := encode("--end-value", *entry, d); err != nil || !d.IsNumber() {
		return dtype.Number{}, err
	}
	return d.ParseNumber(entry.Text)
}

// WidthTable spells the plan's widths as --width takes them: as cells to add,
// or with sign -1 as cells to remove.
func (p *Plan) WidthTable(sign int) string {
	if len(p.Widths) == 0 {
		return "0"
	}
	groups := make([]string, len(p.Widths))
	for axis, pair := range p.Widths {
		groups[axis] = fmt.Sprintf("%d,%d", sign*pair[before], sign*pair[after])
	}
	return strings.Join(groups, ";")
}

// Lookback is how far, in bytes, making the output in the given order may read
// behind the furthest input byte that it has read.
func (p *Plan) Lookback(order tensor.Order) int {
	everything, most := p.In.Bytes(), 0
	if order != p.In.Order {
		return everything
	}
	for axis, a := range p.axes {
		kept := min(a.first+a.length, a.n) - max(a.first, 0)
		for _, side := range a.sides {
			cells := min(side.width, a.n-1) + 1
			switch {
			case side.width == 0 || !side.mode.needsData():
				continue
			case side.mode == Edge:
				cells = 1
			case side.mode == Wrap:
				cells = a.n
			case !side.mode.mirrors() || a.isWideOdd(side):
				return everything // these make a pass of their own first
			}
			if cells > kept {
				return everything // a second pass, over cells that were cropped
			}
			most = max(most, cells*order.Inside(p.In.Shape, axis)*p.In.DType.Size)
		}
	}
	return most
}
