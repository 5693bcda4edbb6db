package pad

import "example.com/tpad.git/internal/tensor"

// A stage reads an array that has one more axis padded than the array under it.
// Stages are stacked in the order in which np.pad takes the axes, so later axes own
// the corners and see the rounded results of earlier ones.
type stage struct {
	data          tensor.Reader
	axis          int
	n, first      int // as in axisPlan
	sides         [2]filler
	sameStatistic bool // both sides repeat the same number
}

// A filler makes the padding at one end of an axis.
type filler interface {
	// fill makes the cells of b from data. Both are numbered as in axisPlan.
	fill(b tensor.Block, data tensor.Reader) error
}

func (s stage) Read(b tensor.Block) error {
	from := b.Start[s.axis] + s.first
	to := from + b.Shape[s.axis]
	b = b.MovedTo(s.axis, from)

	data := s.data
	if core, hasCore := s.part(b, 0, s.n); hasCore {
		if err := data.Read(core); err != nil {
			return err
		}
		data = alreadyRead{core, s.axis, data}
	}
	head, hasHead := s.part(b, from, 0)
	if hasHead {
		if err := s.sides[Before].fill(head, data); err != nil {
			return err
		}
	}
	tail, hasTail := s.part(b, s.n, to)
	if !hasTail {
		return nil
	}
	if hasHead && s.sameStatistic {
		tensor.Copy(tail.View, head.Along(s.axis, -1, 1).View)
		return nil
	}
	return s.sides[After].fill(tail, data)
}

// part returns what a block holds of some cells of the axis, if it holds any.
func (s stage) part(b tensor.Block, from, to int) (tensor.Block, bool) {
	from = max(from, b.Start[s.axis])
	to = min(to, b.Start[s.axis]+b.Shape[s.axis])
	if from >= to {
		return b, false
	}
	return b.Along(s.axis, from, to-from), true
}

// alreadyRead reads an array of which one block is in memory. Most blocks hold all
// that their padding is made from, so the input is read only once.
type alreadyRead struct {
	block tensor.Block
	axis  int // on the other axes, every request lies within the block
	rest  tensor.Reader
}

func (a alreadyRead) Read(b tensor.Block) error {
	offset := b.Start[a.axis] - a.block.Start[a.axis]
	if offset < 0 || offset+b.Shape[a.axis] > a.block.Shape[a.axis] {
		return a.rest.Read(b)
	}
	tensor.Copy(b.View, a.block.Sub(b.Box()).View)
	return nil
}

// given fills a side whose cells do not depend on the data.
type given struct{ cells tensor.Reader }

func (g given) fill(b tensor.Block, _ tensor.Reader) error { return g.cells.Read(b) }
