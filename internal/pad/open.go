package pad

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// open stacks one stage for each axis on the input. A side that needs a pass over
// the data makes it now.
func (p *plan) open(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
	blocks := tensor.Blocks(tensor.Meta{DType: p.out.DType, Shape: p.out.Shape, Order: access.Order}, scope.Budget())
	return p.openInBlocks(scope, access, blocks)
}

func (p *plan) openInBlocks(scope *work.Scope, access tensor.Access, blocks tensor.Partition) (tensor.Reader, error) {
	data := transform.Crop(p.in, p.dataBox())
	reader, err := data.Open(scope, p.inputAccess(access))
	if err != nil {
		return nil, err
	}
	shape := data.Shape
	for axis, a := range p.axes {
		if !a.changes() {
			continue
		}
		l := lanes{scope: scope, dtype: p.in.DType, order: p.in.Order, shape: shape, axis: axis, n: a.n}
		l.spanBlocks = access.Random || blocks.Part[axis] < a.length || p.isWorthKeeping(l, blocks)
		reader, err = p.newStage(l, reader)
		if err != nil {
			return nil, err
		}
		shape = shape.With(axis, a.length)
	}
	return reader, nil
}

// isWorthKeeping reports whether a stage's statistic is better kept, although every block
// holds whole lanes. In Fortran order a later axis may take a pass over this stage. That
// would repeat a median, which is slow, and read lanes again if it takes them in parts.
func (p *plan) isWorthKeeping(l lanes, blocks tensor.Partition) bool {
	const shortestLane = 16 // so that what is kept is small beside the array
	a := p.axes[l.axis]
	inParts := l.order.Stride(l.shape, l.axis)*a.length > l.neighboursAtOnce()
	if a.n < shortestLane || !a.uses(Median) && !(inParts && a.uses(Maximum, Minimum, Mean)) {
		return false
	}
	for axis := l.axis + 1; axis < len(p.axes); axis++ {
		later := p.axes[axis]
		takesPass := later.uses(Maximum, Minimum, Mean, Median) && (p.pass == nil || p.pass.axis != axis)
		if takesPass && blocks.Part[axis] < later.length {
			return true
		}
	}
	return false
}

// uses reports whether a side of any axis grows in one of the modes.
func (p *plan) uses(modes ...Mode) bool {
	return slices.ContainsFunc(p.axes, func(a axisPlan) bool { return a.uses(modes...) })
}

// uses reports whether a side of the axis grows in one of the modes.
func (a axisPlan) uses(modes ...Mode) bool {
	return slices.ContainsFunc(a.sides[:], func(side Side) bool { return side.Width > 0 && slices.Contains(modes, side.Mode) })
}

// dataBox is the part of the input that is left by the crops that come first.
func (p *plan) dataBox() tensor.Box {
	box := tensor.Whole(make(tensor.Shape, len(p.axes)))
	for axis, a := range p.axes {
		box.Start[axis], box.Shape[axis] = a.cut, a.n
	}
	return box
}

// inputAccess says how the input is read when the output is read in a given way.
func (p *plan) inputAccess(output tensor.Access) tensor.Access {
	random := tensor.Access{Order: output.Order, Random: true}
	if !output.IsSinglePass() {
		return random
	}
	input := output
	for axis, a := range p.axes {
		for end, side := range a.sides {
			if side.Width == 0 || !side.Mode.NeedsData() {
				continue
			}
			cells, bounded := a.lookback(end)
			if !bounded {
				return random
			}
			if input.Lookback == nil {
				input.Lookback = make([]int, len(p.axes))
			}
			input.Lookback[axis] = max(input.Lookback[axis], cells)
		}
	}
	return input
}

// lookback is how many cells next to an end of the data the side there copies. It is
// not bounded if the side takes a pass of its own, or copies cells that the output lacks.
func (a axisPlan) lookback(end int) (cells int, bounded bool) {
	switch side := a.sides[end]; {
	case side.Mode == Edge:
		cells = 1
	case side.Mode == Wrap:
		cells = a.n
	case side.Mode.IsMirror() && !a.isWideOdd(end):
		cells = min(side.Width, a.n-1) + 1
	default:
		return 0, false
	}
	inOutput := min(a.first+a.length, a.n) - max(a.first, 0)
	return cells, cells <= inOutput
}

func (p *plan) newStage(l lanes, data tensor.Reader) (tensor.Reader, error) {
	a := p.axes[l.axis]
	s := stage{data: data, axis: l.axis, n: a.n, first: a.first, sameStatistic: a.hasOneStatistic()}
	for end, side := range a.sides {
		switch {
		case side.Width == 0:
		case s.sides[Before] != nil && (s.sameStatistic || a.hasOneWideOdd()):
			s.sides[After] = s.sides[Before]
		default:
			filler, err := p.newFiller(l, end, data)
			if err != nil {
				return nil, err
			}
			s.sides[end] = filler
		}
	}
	return s, nil
}

// hasOneStatistic reports whether both sides repeat the same number.
func (a axisPlan) hasOneStatistic() bool {
	mode := a.sides[Before].Mode
	return mode.IsStatistic() && mode == a.sides[After].Mode && a.statLength(Before) == a.n && a.statLength(After) == a.n
}

// hasOneWideOdd reports whether both sides are parts of the same wide odd reflection.
func (a axisPlan) hasOneWideOdd() bool {
	return a.isWideOdd(Before) && a.isWideOdd(After) && a.sides[Before].Mode == a.sides[After].Mode
}

// newFiller returns what makes the cells of one side. This is where modes meet their code.
func (p *plan) newFiller(l lanes, end int, data tensor.Reader) (filler, error) {
	a := p.axes[l.axis]
	switch side := a.sides[end]; {
	case side.Mode == Constant:
		return given{tensor.Constant(side.Value)}, nil
	case side.Mode == Empty:
		return given{tensor.Constant(nil)}, nil
	case side.Mode == FromArray:
		values, err := p.openValues(l, end)
		return given{values}, err
	case side.Mode == LinearRamp:
		return newRamp(l, end, side, data)
	case p.pass.serves(l.axis, end):
		return p.pass.newFiller(l, side.Mode)
	case side.Mode.IsStatistic():
		return newStatistic(l, end, side.Mode, a.statLength(end), data)
	case a.isWideOdd(end):
		return newWideOdd(l, side.Mode, [2]int{a.sides[Before].Width, a.sides[After].Width}, data)
	case side.Odd:
		return narrowOdd{lanes: l, mode: side.Mode, end: end}, nil
	default:
		return periodic{side.Mode, l.axis, l.n}, nil
	}
}
