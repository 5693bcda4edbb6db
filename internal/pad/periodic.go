package pad

import "example.com/tpad.git/internal/tensor"

// periodic fills a side in one of the copy modes. However wide the side is, it is a
// few stretches of the data, repeated.
type periodic struct {
	mode    Mode
	axis, n int
}

func (p periodic) period() int {
	switch {
	case p.mode == Edge || p.n == 1:
		return 1
	case p.mode == Reflect:
		return 2*p.n - 2
	case p.mode == Symmetric:
		return 2 * p.n
	}
	return p.n
}

// stretchAt says which cell of the data cell i copies, and for how many cells the
// copy goes on, forwards or backwards.
func (p periodic) stretchAt(i int) (source, count int, backwards bool) {
	period := p.period()
	if period == 1 {
		return min(max(i, 0), p.n-1), 1, false
	}
	phase := i % period
	if phase < 0 {
		phase += period
	}
	left := period - phase
	switch {
	case phase < p.n:
		return phase, p.n - phase, false
	case p.mode == Reflect:
		return left, left, true
	}
	return left - 1, left, true
}

func (p periodic) fill(b tensor.Block, data tensor.Reader) error {
	from, total := b.Start[p.axis], b.Shape[p.axis]
	onePeriod := min(total, p.period())
	for done := 0; done < onePeriod; {
		source, count, backwards := p.stretchAt(from + done)
		count = min(count, onePeriod-done)
		part := b.Along(p.axis, from+done, count)
		if backwards {
			part = part.Flipped(p.axis)
			source -= count - 1
		}
		if err := data.Read(part.MovedTo(p.axis, source)); err != nil {
			return err
		}
		done += count
	}
	p.repeat(b, onePeriod)
	return nil
}

// repeat fills a block from its first cells along the axis, by doubling them.
func (p periodic) repeat(b tensor.Block, done int) {
	from, total := b.Start[p.axis], b.Shape[p.axis]
	if done == 1 && total > 1 { // one copy can repeat a single cell
		tensor.Copy(b.Along(p.axis, from+1, total-1).View, b.Along(p.axis, from, 1).View)
		return
	}
	for done < total {
		count := min(done, total-done)
		tensor.Copy(b.Along(p.axis, from+done, count).View, b.Along(p.axis, from, count).View)
		done += count
	}
}
