package compare

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// A line is the cells of a chunk along one axis. Where its mismatches lie is worked out for
// all of them together, and most lines are seen at a glance to add nothing but their count.
type line[R simd.Rank] struct {
	ranks[R]
	index         []int // of its cells; the entry for its own axis is set by at
	axis, start   int   // start is its first cell's place on the axis
	origin, apart int   // the position of its first cell in the chunk, and the step to the next
}

// at returns the index of one of the line's cells. It holds until the next call.
func (l *line[R]) at(i int) []int {
	if len(l.index) > 0 {
		l.index[l.axis] = l.start + i
	}
	return l.index
}

// position is that of one of the line's cells in the chunk.
func (l *line[R]) position(i int) int { return l.origin + i*l.apart }

// newLine returns a chunk's first line, still without ranks, and the chunk's other axes. Lines
// follow the fastest axis, unless another is so much longer that gathering its cells pays.
func newLine[R simd.Rank](c *chunk) (l line[R], length int, others []int) {
	const longEnough = 96
	l, length = line[R]{index: slices.Clone(c.Start), apart: 1}, 1
	chosen, apart := 0, 1
	for i, axis := range c.axes {
		if i == 0 || length < longEnough && c.Shape[axis] > length {
			chosen, length = i, c.Shape[axis]
			l.axis, l.start, l.apart = axis, c.Start[axis], apart
		}
		apart *= c.Shape[axis]
	}
	if len(c.axes) > 0 {
		others = slices.Concat(c.axes[:chosen], c.axes[chosen+1:])
	}
	return l, length, others
}

// A locator adds a chunk's mismatches to a worker's findings.
type locator[R simd.Rank] struct{ *worker }

// noteMismatches takes the ranks of all the chunk's cells. Their lows, if any, are in errs.
func (w locator[R]) noteMismatches(c *chunk, all ranks[R]) {
	l, length, others := newLine[R](c)
	room, memory := buffer.BorrowOf[R](length)
	defer memory.Release()
	var may prospects
	before := w.found.Mismatched
	worst := -1 // spelling is slow, so it waits for the end of the chunk
	for slab := 0; slab < len(all); slab += length * l.apart {
		for l.origin = slab; l.origin < slab+l.apart; l.origin++ {
			l.ranks = all[l.origin:][:length]
			if l.apart > 1 {
				l.ranks = all[l.origin:].gather(room, l.apart)
			}
			if mismatched, greatest := l.survey(); mismatched > 0 {
				if w.found.Mismatched == before {
					w.begin(&l)
					may = w.prospectsOf(c)
				}
				w.count(&l, mismatched)
				if may.widen {
					w.widen(&l)
					may.widen = !w.found.encloses(c.Box)
				}
				if may.deepen {
					w.deepen(&l)
				}
				if may.list {
					w.listFirst(c, &l)
				}
				if i := w.noteWorst(&l, greatest); i >= 0 {
					worst = l.position(i)
				}
				if w.found.Heat != nil {
					l.addTo(w.found.Heat, greatest, room)
				}
			}
			advance(l.index, c.Box, others)
		}
	}
	if worst >= 0 {
		w.found.Worst = w.describe(c, worst, w.found.Worst.Index, w.found.Worst.Error)
	}
}

func (w *worker) describe(c *chunk, position int, index []int, err Distance) Mismatch {
	gotItem := itemRange(c.got, w.got.DType.Size, position, 1)
	wantItem := itemRange(c.want, w.want.DType.Size, position, 1)
	gotText, wantText := w.spell(gotItem, wantItem)
	return Mismatch{slices.Clone(index), gotText, wantText, err}
}

func (w locator[R]) errorAt(l *line[R], i int) Distance {
	if len(w.errs.lows) > 0 {
		return w.errs.at(l.position(i))
	}
	return Distance{High: errorOf(l.ranks[i])}
}

// noteWorst returns the cell of a line that is the new worst mismatch, or -1 if there is none.
func (w locator[R]) noteWorst(l *line[R], greatest R) int {
	worst := &w.found.Worst
	bound := Distance{High: errorOf(greatest)}
	if bound.High < worst.Error.High {
		return -1
	}
	if len(w.errs.lows) > 0 {
		bound.Low = math.Inf(1)
	}
	if !worst.beatenBy(bound, l.at(0)) {
		return -1
	}
	cell := slices.Index(l.ranks, greatest)
	err := w.errorAt(l, cell)
	for i := cell + 1; len(w.errs.lows) > 0 && i < len(l.ranks); i++ {
		if other := w.errorAt(l, i); other.exceeds(err) {
			cell, err = i, other
		}
	}
	if !worst.beatenBy(err, l.at(cell)) {
		return -1
	}
	worst.Error = err
	worst.Index = append(worst.Index[:0], l.index...)
	return cell
}

// listFirst keeps those of a line's mismatches that may be among the first. The list may
// grow a quarter too long, so that it is seldom sorted.
func (w locator[R]) listFirst(c *chunk, l *line[R]) {
	found, limit := &w.found, w.opt.MaxReport
	for i := 0; i < len(l.ranks) && w.isEarly(l.at(i)); i++ {
		i += l.ranks[i:].first()
		if i == len(l.ranks) || !w.isEarly(l.at(i)) {
			return
		}
		found.First = append(found.First, w.describe(c, l.position(i), l.at(i), w.errorAt(l, i)))
		if len(found.First) > limit+limit/4 || len(found.First) == limit && w.cutoff == nil {
			found.keepFirst(limit)
			w.cutoff = found.First[limit-1].Index
		}
	}
}

// begin prepares the findings, if a line has the first of all mismatches.
func (w locator[R]) begin(l *line[R]) {
	found := &w.found
	if found.Mismatched > 0 {
		return
	}
	found.beginMismatches(l.at(l.first()))
	found.deepest = w.depth(found.Least)
	if w.opt.OmitHeat {
		return
	}
	found.Heat = NewHeat(w.got.Shape)
	if l.axis == found.Heat.Axes[0] {
		found.Heat.swapAxes()
	}
}

// prospects say what the lines of a chunk may still add to the findings.
type prospects struct{ widen, deepen, list bool }

func (w *worker) prospectsOf(c *chunk) prospects {
	innermost := make([]int, len(c.Start))
	for axis, n := range w.got.Shape {
		innermost[axis] = min(max((n-1)/2, c.Start[axis]), c.Start[axis]+c.Shape[axis]-1)
	}
	return prospects{
		widen:  !w.found.encloses(c.Box),
		deepen: w.depth(innermost) > w.found.deepest,
		list:   w.isEarly(c.Start),
	}
}

// isEarly reports whether a mismatch at an index may be among the first.
func (w *worker) isEarly(index []int) bool {
	return w.cutoff == nil || slices.Compare(index, w.cutoff) < 0
}

func (w locator[R]) count(l *line[R], mismatched int) {
	w.found.Mismatched += mismatched
	if len(w.opt.Border) > 0 {
		w.found.InBorder += mismatched - w.countInterior(l)
	}
}

// widen makes the box hold a line's mismatches.
func (w locator[R]) widen(l *line[R]) {
	found := &w.found
	least, most := found.Least[l.axis]-l.start, found.Most[l.axis]-l.start
	if l.within(0, least).count() > 0 {
		least = l.first()
	}
	if l.within(most+1, len(l.ranks)).count() > 0 {
		most = l.last()
	}
	found.enclose(l.at(least))
	found.enclose(l.at(most))
}

func (w locator[R]) countInterior(l *line[R]) int {
	shape, border := w.got.Shape, w.opt.Border
	from := border[l.axis][0] - l.start
	to := shape[l.axis] - border[l.axis][1] - l.start
	if shape.InBorder(l.at(from), border) {
		return 0
	}
	return l.within(from, to).count()
}

// deepen finds out whether a line has the deepest mismatch. That is one of the two that are
// nearest to the middle of its axis.
func (w locator[R]) deepen(l *line[R]) {
	found, length := &w.found, w.got.Shape[l.axis]
	middle := min(max((length-1)/2-l.start, 0), len(l.ranks)-1)
	if w.depth(l.at(middle)) <= found.deepest {
		return
	}
	margin := found.deepest + 1
	if length > maxChannels && l.within(margin-l.start, length-margin-l.start).count() == 0 {
		return
	}
	if before := l.ranks[:middle+1].last(); before >= 0 {
		found.deepest = max(found.deepest, w.depth(l.at(before)))
	}
	if after := middle + l.ranks[middle:].first(); after < len(l.ranks) {
		found.deepest = max(found.deepest, w.depth(l.at(after)))
	}
}

// depth is how far a cell is from the nearest edge. Channel axes have no edges.
func (w *worker) depth(index []int) int {
	depth := math.MaxInt32
	for axis, n := range w.got.Shape {
		if n > maxChannels {
			depth = min(depth, index[axis], n-1-index[axis])
		}
	}
	return depth
}
