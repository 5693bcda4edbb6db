package pad

import (
	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A statistic is a side that repeats one number for each lane, worked out from
// count of its cells.
type statistic struct {
	lanes
	mode        Mode
	from, count int
}

// lanesAtOnce is how many lanes of a box to reduce together: as many as fit whole,
// or if that is few, enough neighbours to make each read a long one.
func (s statistic) lanesAtOnce(shape tensor.Shape) int {
	count := max(s.count, 1)
	room := s.cells() / 4
	if s.mode == Median {
		const heldBlocks = 24 // for all workers together
		room = heldBlocks * s.budget.Block / max(2, s.budget.Workers) / medianCellSize(s.dtype) / count
	}
	return max(s.cells()/count, min(s.order.Inside(shape, s.axis), room), 1)
}

func (s statistic) fill(t tensor.Tile, data tensor.Source) error {
	for box := range s.groups(t.Box(), s.lanesAtOnce(t.Shape)).All() {
		w := window{statistic: s, data: data, group: box}
		w.outer, w.inner = s.grid(box.Shape)
		results := tensor.NewTile(box.Along(s.axis, 0, 1), s.order, s.dtype.Size)
		if err := w.reduce(results.Data); err != nil {
			return err
		}
		s.store(t.Sub(box), results)
	}
	return nil
}

// A window is the cells that a statistic reads, for one group of lanes.
type window struct {
	statistic
	data         tensor.Source
	group        tensor.Box
	outer, inner int
}

// reduce stores one packed native result for each lane.
func (w window) reduce(results []byte) error {
	switch {
	case w.mode == Maximum || w.mode == Minimum:
		return w.extreme(results)
	case w.mode == Median && w.count > 0:
		return w.median(results)
	case w.dtype.IsShortFloat():
		return mean[float32](w, results)
	}
	return mean[float64](w, results)
}

// rowsAtOnce is how many cells of each lane to load together.
func (w window) rowsAtOnce() int { return max(1, w.cells()/(w.outer*w.inner)) }

// rows loads some cells of each lane, counted from the start of the window.
func (w window) rows(from, count int, use func(items []byte)) error {
	t, err := w.load(w.data, w.group.Along(w.axis, w.from+from, count))
	defer t.Release()
	if err == nil {
		use(t.Data)
	}
	return err
}

// scan loads the whole window in order, a piece at a time.
func (w window) scan(use func(items []byte, from, count int)) error {
	for from := 0; from < w.count; from += w.rowsAtOnce() {
		count := min(w.rowsAtOnce(), w.count-from)
		if err := w.rows(from, count, func(items []byte) { use(items, from, count) }); err != nil {
			return err
		}
	}
	return nil
}

// asFloats hands packed native numbers to use as floats, widening them if need be.
func asFloats[F dtype.Real](items []byte, d dtype.Type, use func([]F)) {
	count := len(items) / d.Part().Size
	if same := buffer.Cast[F](items); d.IsFloating() && len(same) == count {
		use(same)
		return
	}
	values, memory := buffer.BorrowOf[F](count)
	dtype.Widen(values, items, d)
	use(values)
	memory.Release()
}
