package pad

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// A onePass writes the data, with the other axes' padding, while it works out a statistic
// whose lanes span many blocks. It writes that statistic's sides last, so the input is read once.
type onePass struct {
	plan      plan // a copy, with its pass field set to this onePass
	axis, end int  // the side that has the statistic
	blocks    tensor.Partition

	// Opening the plan sets these.
	statistic statistic
	results   blockio.Room
}

// producer returns a pass that reads the input less often than opening does, or nil.
func (p *plan) producer(budget work.Budget) tensor.Producer {
	if !p.uses(Maximum, Minimum, Mean) {
		return nil
	}
	blocks := p.passBlocks(budget)
	// Later axes are padded before the statistic is known, so they must not need it.
	for axis, a := range slices.Backward(p.axes) {
		cropsData := a.first > 0 || a.first+a.length < a.n
		if cropsData || a.n == 0 { // the pass goes by cells that are in both the data and the output
			return nil
		}
		spansBlocks := blocks.Part[axis] < a.length
		for end, side := range a.sides {
			if spansBlocks && side.Width > 0 && readsOnce(side.Mode) && a.statLength(end) == a.n {
				return onePass{plan: *p, axis: axis, end: end, blocks: blocks}.produce
			}
		}
		keepsStatistic := spansBlocks && a.uses(Maximum, Minimum, Mean, Median)
		if keepsStatistic || a.uses(LinearRamp) || a.isWideOdd(Before) || a.isWideOdd(After) {
			return nil // these would read the statistic's sides on opening, before they are known
		}
	}
	return nil
}

// readsOnce reports whether a mode is a statistic that reads its cells once, in long stretches.
func readsOnce(mode Mode) bool { return mode == Maximum || mode == Minimum || mode == Mean }

// passBlocks cuts the output into blocks. If memory allows, a block holds a whole row of
// the slowest axis, so that only that axis's lanes span blocks.
func (p *plan) passBlocks(budget work.Budget) tensor.Partition {
	const copies = 4 // the output's block, the statistic's, its results, and those that are stored
	d := p.out.DType
	item, heldPerCell := d.Size, copies*d.Size
	if p.uses(Mean) {
		item = max(item, 4)            // narrow numbers are widened to be summed
		heldPerCell += 2 * sumBytes(d) // the widened cells and their sums
	}
	cells := budget.BlockBytes() / item
	for _, axis := range slices.Backward(p.out.Order.Axes(len(p.axes))) {
		row := p.out.Order.Stride(p.out.Shape, axis)
		if row <= budget.LaneBytes()/heldPerCell {
			cells = max(cells, row)
			break
		}
	}
	return tensor.Consecutive(tensor.Whole(p.out.Shape), p.out.Order, cells)
}

// serves reports whether there is a pass, and it makes the given side.
func (o *onePass) serves(axis, end int) bool { return o != nil && o.axis == axis && o.end == end }

// newFiller returns a filler that can be read once the pass is over.
func (o *onePass) newFiller(l lanes, mode Mode) (filler, error) {
	o.statistic = statistic{lanes: l, mode: mode, count: l.n, workers: 1, chunkRows: o.blocks.Part[l.axis]}
	room, err := blockio.NewRoom(l.scope, l.face(), l.order, l.dtype.Size)
	o.results = room
	return given{repeatedAlong(l.axis, room.File)}, err
}

func (o onePass) produce(scope *work.Scope, put func(tensor.Block) error) error {
	o.plan.pass = &o
	padded, err := o.plan.openInBlocks(scope, tensor.Access{Order: o.blocks.Order}, o.blocks)
	if err != nil {
		return err
	}
	// emit makes one box of the output, calls use on it, and then puts it.
	emit := func(box tensor.Box, use func(tensor.Block)) error {
		block := tensor.NewBlock(box, o.blocks.Order, o.plan.out.DType.Size)
		defer block.Release()
		if err := padded.Read(block.Block); err != nil {
			return err
		}
		use(block.Block)
		return put(block.Block)
	}
	// Reading the statistic's data also writes the output's cells there.
	data := tensor.ReaderFunc(func(b tensor.Block) error {
		b.Start = o.inOutput(b.Start)
		takeData := func(made tensor.Block) {
			shared := made.Box().Intersect(b.Box())
			tensor.Copy(b.Sub(shared).View, made.Sub(shared).View)
		}
		for box := range o.cut(o.withBorders(b.Box())).All() {
			if err := emit(box, takeData); err != nil {
				return err
			}
		}
		return nil
	})
	if err := o.findStatistic(data); err != nil {
		return err
	}
	for _, side := range o.sideBoxes() {
		err := o.cut(side).Each(scope, func(_ int, box tensor.Box) error { return emit(box, func(tensor.Block) {}) })
		if err != nil {
			return err
		}
	}
	return nil
}

// findStatistic reads every cell of the statistic's data once, a block at a time.
func (o *onePass) findStatistic(data tensor.Reader) error {
	s := o.statistic
	groups := tensor.Partition{Whole: s.face(), Part: o.blocks.Part.With(o.axis, 1), Order: s.order}
	if groups.Count() == 1 {
		s.workers = s.scope.Budget().Workers()
	}
	return o.results.Fill(tensor.ReaderFunc(func(b tensor.Block) error { return s.fillGroup(b, data) }), groups)
}

func (o *onePass) cut(box tensor.Box) tensor.Partition {
	return tensor.Consecutive(box, o.blocks.Order, o.blocks.Part.Cells())
}

// inOutput is where a cell of the statistic's data lies in the output.
func (o *onePass) inOutput(index []int) []int {
	index = slices.Clone(index)
	for axis := o.axis; axis < len(index); axis++ {
		index[axis] -= o.plan.axes[axis].first
	}
	return index
}

// withBorders adds to a box of the output the padding of later axes that touches it.
func (o *onePass) withBorders(box tensor.Box) tensor.Box {
	for axis := o.axis + 1; axis < len(box.Shape); axis++ {
		a := o.plan.axes[axis]
		from, to := box.Start[axis], box.Start[axis]+box.Shape[axis]
		if from == -a.first {
			from = 0
		}
		if to == a.n-a.first {
			to = a.length
		}
		box = box.Along(axis, from, to-from)
	}
	return box
}

// sideBoxes are the parts of the output before and after the data, on the statistic's axis.
func (o *onePass) sideBoxes() [2]tensor.Box {
	a, whole := o.plan.axes[o.axis], o.blocks.Whole
	dataEnd := a.n - a.first
	return [2]tensor.Box{whole.Along(o.axis, 0, -a.first), whole.Along(o.axis, dataEnd, a.length-dataEnd)}
}
