package pad

import (
	"cmp"
	"sync"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work/buffer"
)

// A statistic fills a side with one number for each lane, worked out from some of its cells.
type statistic struct {
	lanes
	mode        Mode
	from, count int                    // the cells that it uses
	network     func() []simd.Exchange // for a median
	workers     int                    // that share the scan of one group of lanes
	chunkRows   int                    // to load together; 0 leaves that to the budget
}

func newStatistic(l lanes, end int, mode Mode, count int, data tensor.Reader) (filler, error) {
	s := statistic{lanes: l, mode: mode, count: count, workers: 1}
	if mode == Median {
		s.network = sync.OnceValue(func() []simd.Exchange { return medianNetwork(count) })
	}
	if end == After {
		s.from = l.n - count
	}
	if !l.spanBlocks {
		return s, nil
	}
	// Workers take a group of lanes each, or else share the rows of the only group. A median
	// does most of its work after its scan, so it is better off with thinner groups.
	group := s.lanesAtOnce(l.shape)
	if mode == Median {
		group = min(group, l.workerShare())
	}
	if group >= l.face().Shape.Cells() {
		s.workers = l.scope.Budget().Workers()
	}
	kept, err := l.keep(s, data, l.face(), group)
	if err != nil {
		return nil, err
	}
	return given{repeatedAlong(l.axis, kept)}, nil
}

// repeatedAlong lets one face serve a side's whole width.
func repeatedAlong(axis int, face blockio.File) blockio.File {
	face.Strides = tensor.Shape(face.Strides).With(axis, 0)
	return face
}

// lanesAtOnce is how many lanes of a box to reduce together: as many as fit whole,
// or if that is few, enough neighbours to make each read a long one.
func (s statistic) lanesAtOnce(shape tensor.Shape) int {
	neighbours := min(s.order.Stride(shape, s.axis), s.neighboursAtOnce())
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
func (s sample) rowsAtOnce() int { return cmp.Or(s.chunkRows, s.cellsAtOnce()/s.laneCount(), 1) }

// A chunk is some rows of a sample, packed.
type chunk struct {
	items               []byte
	number, from, count int
	// inTurn runs an action after those of all earlier chunks, and alone. Call it once.
	inTurn func(action func())
}

// scan loads the whole sample, a chunk at a time. It may call use on several at once.
func (s sample) scan(use func(chunk)) error {
	step := s.rowsAtOnce()
	rows := func(i int) (from, count int) { return i * step, min(step, s.count-i*step) }
	return s.scanChunks(tensor.CeilDiv(s.count, step), rows, use)
}

// scanChunks is scan, for chunks whose rows the caller chooses.
func (s sample) scanChunks(chunks int, rows func(number int) (from, count int), use func(chunk)) error {
	turns := blockio.NewTurnstile()
	return s.scope.EachOn(s.workers, chunks, func(_, i int) error {
		c := chunk{number: i}
		c.from, c.count = rows(i)
		c.inTurn = func(action func()) {
			_ = turns.Take(i, func() error { action(); return nil }) // no action fails
		}
		loaded, err := s.load(s.data, s.group.Along(s.axis, s.from+c.from, c.count))
		defer loaded.Release()
		if err != nil {
			c.inTurn(func() {}) // later chunks are waiting
			return err
		}
		c.items = loaded.Bytes()
		use(c)
		return nil
	})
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
