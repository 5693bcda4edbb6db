package pad

import "example.com/tpad.git/internal/tensor"

// periodic is a side in one of the copy modes. However wide, it is a few runs
// of the data, repeated.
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

// run says which cell of the data cell i copies, and for how many cells the copy
// goes on, forwards or backwards.
func (p periodic) run(i int) (source, count int, backwards bool) {
	period := p.period()
	if period == 1 {
		return min(max(i, 0), p.n-1), 1, false
	}
	j := i % period
	if j < 0 {
		j += period
	}
	switch {
	case j < p.n:
		return j, p.n - j, false
	case p.mode == Reflect:
		return period - j, period - j, true
	}
	return period - j - 1, period - j, true
}

func (p periodic) fill(t tensor.Tile, data tensor.Source) error {
	from, total := t.Start[p.axis], t.Shape[p.axis]
	done := 0
	for needed := min(total, p.period()); done < needed; {
		source, count, backwards := p.run(from + done)
		count = min(count, needed-done)
		part := t.Along(p.axis, from+done, count)
		if backwards {
			part.Layout, source = part.Flip(p.axis), source-count+1
		}
		if err := data.Read(part.At(p.axis, source)); err != nil {
			return err
		}
		done += count
	}
	for done < total {
		count := min(done, total-done)
		source := t.Along(p.axis, from, count)
		if done == 1 {
			count = total - 1 // one cell repeats in a single copy
		}
		tensor.Copy(t.Along(p.axis, from+done, count).View, source.View)
		done += count
	}
	return nil
}
