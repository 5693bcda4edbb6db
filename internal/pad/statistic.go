package pad

import (
	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A statistic fills a side with one number for each lane, worked out from some of its cells.
type statistic struct {
	lanes
	mode        Mode
	from, count int // the cells that it uses
}

func newStatistic(l lanes, end int, mode Mode, count int, data tensor.Reader) (filler, error) {
	s := statistic{lanes: l, mode: mode, count: count}
	if end == After {
		s.from = l.n - count
	}
	if !l.spanBlocks {
		return s, nil
	}
	kept, err := l.keep(s, data, l.face(), s.lanesAtOnce(l.shape))
	if err != nil {
		return nil, err
	}
	kept.Strides[l.axis] = 0 // the one face serves the side's whole width
	return given{kept}, nil
}

// lanesAtOnce is how many lanes of a box to reduce together: as many as fit whole,
// or if that is few, enough neighbours to make each read a long one.
func (s statistic) lanesAtOnce(shape tensor.Shape) int {
	neighbours := min(s.order.Stride(shape, s.axis), s.cellsAtOnce()/4)
	if s.mode == Median {
		neighbours = s.medianNeighbours(neighbours)
	}
	return max(s.cellsAtOnce()/max(s.count, 1), neighbours, 1)
}

func (s statistic) fill(b tensor.Block, data tensor.Reader) error {
	for group := range s.groups(b.Box(), s.lanesAtOnce(b.Shape)).All() {
		if err := s.fillGroup(b.Sub(group), data); err != nil {
			return err
		}
	}
	return nil
}

func (s statistic) fillGroup(b tensor.Block, data tensor.Reader) error {
	cells := sample{statistic: s, data: data, group: b.Box()}
	cells.slabCount, cells.rowLength = s.slabs(b.Shape)
	results := s.newBlock(b.Box().Along(s.axis, 0, 1))
	defer results.Release()
	if err := cells.reduce(results.Bytes()); err != nil {
		return err
	}
	s.store(b, results)
	return nil
}

// A sample is the cells that a statistic uses, of one group of lanes.
type sample struct {
	statistic
	data                 tensor.Reader
	group                tensor.Box
	slabCount, rowLength int // see lanes.slabs
}

func (s sample) laneCount() int { return s.slabCount * s.rowLength }

// reduce stores one packed native result for each lane.
func (s sample) reduce(results []byte) error {
	switch {
	case s.mode == Maximum || s.mode == Minimum:
		return s.extreme(results)
	case s.mode == Median && s.count > 0: // a median of nothing is the mean of nothing
		return s.median(results)
	case s.dtype.IsShortFloat():
		return mean[float32](s, results)
	}
	return mean[float64](s, results)
}

// rowsAtOnce is how many cells of each lane to load together.
func (s sample) rowsAtOnce() int { return max(1, s.cellsAtOnce()/s.laneCount()) }

// loadRows hands use some cells of each lane, counted from the start of the sample.
func (s sample) loadRows(from, count int, use func(items []byte)) error {
	rows, err := s.load(s.data, s.group.Along(s.axis, s.from+from, count))
	defer rows.Release()
	if err == nil {
		use(rows.Bytes())
	}
	return err
}

// scan loads the whole sample in order, some rows at a time.
func (s sample) scan(use func(items []byte, from, count int)) error {
	step := s.rowsAtOnce()
	for from := 0; from < s.count; from += step {
		count := min(step, s.count-from)
		if err := s.loadRows(from, count, func(items []byte) { use(items, from, count) }); err != nil {
			return err
		}
	}
	return nil
}

// asFloats hands use packed native numbers as floats, widening them if need be.
func asFloats[F dtype.Real](items []byte, d dtype.Type, use func([]F)) {
	count := len(items) / d.Part().Size
	inPlace := buffer.Cast[F](items)
	if d.IsFloating() && len(inPlace) == count {
		use(inPlace)
		return
	}
	values, memory := buffer.BorrowOf[F](count)
	defer memory.Release()
	dtype.Widen(values, items, d)
	use(values)
}
