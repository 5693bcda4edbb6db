package hint

import "slices"

// findTranspose returns the first list of axes that holds, in lexicographic order.
func (s *search) findTranspose() ([]int, bool) {
	gotLengths := slices.Sorted(slices.Values(s.Got.Shape))
	wantLengths := slices.Sorted(slices.Values(s.Want.Shape))
	if !slices.Equal(gotLengths, wantLengths) {
		return nil, false
	}
	return s.completeTranspose(make([]int, 0, len(s.Got.Shape)))
}

// completeTranspose tries the lists that start with some axes.
func (s *search) completeTranspose(axes []int) ([]int, bool) {
	if len(axes) == len(s.Want.Shape) {
		m := s.newMove(axes)
		movesNothing := slices.IsSorted(axes)
		return axes, !movesNothing && !s.isRefuted(m) && s.holds(m)
	}
	length := s.Want.Shape[len(axes)]
	for axis, n := range s.Got.Shape {
		if n != length || slices.Contains(axes, axis) {
			continue
		}
		s.effort.probing += s.effort.step
		longer := append(axes, axis)
		if !s.isStartRefuted(longer) {
			if whole, found := s.completeTranspose(longer); found {
				return whole, true
			}
		}
		if length == 1 || s.mustStop() { // one axis of a single cell is as good as another
			break
		}
	}
	return nil, false
}

// isStartRefuted reports whether no list that starts with some axes can hold. It tries cells
// that lie in the middle of every other axis, as all such lists pair those alike. This is what
// keeps many axes of one length from costing their factorial.
func (s *search) isStartRefuted(axes []int) bool {
	const fewAxes = 4 // the orders of fewer are cheaper to try one by one
	if len(longLengths(s.Want.Shape[len(axes):])) < fewAxes {
		return false
	}
	m := s.newMove(s.withOtherAxes(axes))
	index := make([]int, len(m.axes))
	for axis, n := range s.Want.Shape {
		index[axis] = n / 2
	}
	s.failed = s.failed[:0]
	for _, sample := range s.samples {
		copy(index, sample[:len(axes)])
		if s.failsAt(m, index) && len(s.failed) > s.allowed {
			return true
		}
	}
	return false
}

// withOtherAxes returns the first list that starts with some axes and gives want's shape.
func (s *search) withOtherAxes(start []int) []int {
	axes := slices.Clone(start)
	left := slices.Clone(s.Got.Shape) // the lengths of got's axes, or -1 once they are taken
	for _, axis := range start {
		left[axis] = -1
	}
	for _, n := range s.Want.Shape[len(start):] {
		axis := slices.Index(left, n)
		left[axis] = -1
		axes = append(axes, axis)
	}
	return axes
}
