package hint

import (
	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// A move is an arrangement that treats each axis of want on its own. Transposes, flips and
// shifts are all moves.
type move struct {
	shape   tensor.Shape // want's
	axes    []int        // the axis of got that each axis of want comes from
	flipped []int        // 1 for an axis that is reversed, and otherwise 0
	shift   []int
}

// newMove returns the move that only transposes.
func (s *search) newMove(axes []int) *move {
	rank := len(s.Want.Shape)
	return &move{shape: s.Want.Shape, axes: axes, flipped: make([]int, rank), shift: make([]int, rank)}
}

func (m *move) toGot(dst, index []int) bool {
	for axis, i := range index {
		moved := m.mirrored(axis, i) + m.shift[axis]
		if moved < 0 || moved >= m.shape[axis] {
			return false
		}
		dst[m.axes[axis]] = moved
	}
	return true
}

func (m *move) toWant(dst, index []int) bool {
	for axis, gotAxis := range m.axes {
		moved := index[gotAxis] - m.shift[axis]
		if moved < 0 || moved >= m.shape[axis] {
			return false
		}
		dst[axis] = m.mirrored(axis, moved)
	}
	return true
}

func (m *move) mirrored(axis, i int) int {
	if m.flipped[axis] == 1 {
		return m.shape[axis] - 1 - i
	}
	return i
}

// overlap is the cells of want that have a partner.
func (m *move) overlap() tensor.Box {
	box := tensor.Whole(m.shape)
	for axis, by := range m.shift {
		box = box.Along(axis, max(0, -by), m.shape[axis]-abs(by))
	}
	return box
}

func abs(n int) int { return max(n, -n) }

// holds compares every cell under a move. If it fails, that gives a new witness.
func (s *search) holds(m *move) bool {
	box := m.overlap()
	result := s.compareWithin(box, m)
	if !result.Equal() && result.Mismatched > 0 {
		index := result.Worst.Index
		for axis, start := range box.Start {
			index[axis] += start
		}
		s.addWitness(m, index)
	}
	return result.Equal()
}

// compareWithin compares a box of want with the cells that a move pairs it with.
func (s *search) compareWithin(box tensor.Box, m *move) compare.Result {
	ranges := make([]transform.Range, len(m.axes))
	for axis, gotAxis := range m.axes {
		start := m.mirrored(axis, box.Start[axis]) + m.shift[axis]
		ranges[gotAxis] = transform.Range{Start: start, Step: 1 - 2*m.flipped[axis], Count: box.Shape[axis]}
	}
	var mask *tensor.Array
	if s.fittedMask != nil {
		mask = new(transform.Crop(*s.fittedMask, box))
	}
	return s.compare(transform.Slice(s.Got, ranges), transform.Crop(s.Want, box), mask, m.axes)
}
