package hint

import (
	"iter"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
)

const greatestShift = 4

// findFlip returns the fewest axes whose flip holds, and of those the first.
func (s *search) findFlip() ([]int, bool) {
	choices := make([][]int, len(s.Want.Shape))
	for axis, n := range s.Want.Shape {
		choices[axis] = []int{0}
		if n > 1 {
			choices[axis] = []int{1, 0}
		}
	}
	m := s.newMove(s.axes)
	for m.flipped = range smallestFirst(choices) {
		if s.mustStop() {
			break
		}
		if !s.isRefuted(m) && s.holds(m) {
			axes := tensor.Fortran.Axes(len(m.flipped))
			return slices.DeleteFunc(axes, func(axis int) bool { return m.flipped[axis] == 0 }), true
		}
	}
	return nil, false
}

// findShift returns the shift of the fewest steps that holds, and of those the first.
func (s *search) findShift() ([]int, bool) {
	choices := make([][]int, len(s.Want.Shape))
	for axis, n := range s.Want.Shape {
		reach := min(greatestShift, (n-1)/2)
		for by := -reach; by <= reach; by++ {
			choices[axis] = append(choices[axis], by)
		}
	}
	m := s.newMove(s.axes)
	for m.shift = range smallestFirst(choices) {
		if s.mustStop() {
			break
		}
		s.effort.probing += s.effort.step
		if s.cutsOffAllMismatches(m) || s.isRefuted(m) {
			continue
		}
		if s.explainsMismatches(m) && s.holds(m) {
			return m.shift, true
		}
	}
	return nil, false
}

// cutsOffAllMismatches is the part of explainsMismatches that reads nothing.
func (s *search) cutsOffAllMismatches(m *move) bool {
	for axis, by := range m.shift {
		least, most := s.Result.Least[axis], s.Result.Most[axis]
		if most < abs(by) || least >= m.shape[axis]-abs(by) {
			return true
		}
	}
	if s.Result.Mismatched > s.listed {
		return false
	}
	inWant := func(w witness) bool { return m.toGot(s.gotIndex, w.want) }
	inGot := func(w witness) bool { return m.toWant(s.wantIndex, w.got) }
	return !slices.ContainsFunc(s.witnesses, inWant) || !slices.ContainsFunc(s.witnesses, inGot)
}

// explainsMismatches reports whether the cells that a shift pairs differ unshifted, both those
// of want and those of got. If not, it would hold only because it leaves the mismatches out.
func (s *search) explainsMismatches(m *move) bool {
	inWant, inGot := m.overlap(), m.overlap()
	for axis, by := range m.shift {
		inGot.Start[axis] += by
	}
	return s.differsUnshifted(inWant) && s.differsUnshifted(inGot)
}

func (s *search) differsUnshifted(box tensor.Box) bool {
	known := 0
	for _, mismatch := range s.Result.First[:s.listed] {
		cell := tensor.Box{Start: mismatch.Index, Shape: tensor.Ones(len(box.Shape))}
		known += box.Intersect(cell).Shape.Cells()
		if known > s.allowed {
			return true
		}
	}
	if s.allowed == 0 { // the number of cells that are compared then makes no difference
		box = box.Intersect(s.box)
	}
	return s.compareWithin(box, s.newMove(s.axes)).Reason == compare.Values
}

// smallestFirst yields every list that has one of its choices on each axis, but for all zeros.
// Lists come by the sum of their magnitudes, and then in the order of the choices. Each axis's
// first choice is its largest. The slice is reused.
func smallestFirst(choices [][]int) iter.Seq[[]int] {
	room := make([]int, len(choices)+1) // the greatest sum from each axis on
	for axis, values := range slices.Backward(choices) {
		room[axis] = room[axis+1] + abs(values[0])
	}
	return func(yield func([]int) bool) {
		list := make([]int, len(choices))
		var fill func(axis, sum int) (goOn bool)
		fill = func(axis, sum int) bool {
			if axis == len(list) {
				return yield(list)
			}
			for _, list[axis] = range choices[axis] {
				rest := sum - abs(list[axis])
				if rest >= 0 && rest <= room[axis+1] && !fill(axis+1, rest) {
					return false
				}
			}
			return true
		}
		for sum := 1; sum <= room[0]; sum++ {
			if !fill(0, sum) {
				return
			}
		}
	}
}
