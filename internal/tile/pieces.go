package tile

import (
	"iter"

	"example.com/tpad.git/internal/tensor"
)

// A piece is the part of one tile that lies over a box.
type piece struct {
	number int
	isKept bool
	place  []int      // the tile's position along each axis
	box    tensor.Box // in the whole array
	start  []int      // of that box in the tile
}

// A stretch is the extent of a piece along one axis. A length of 0 or less means that it is empty.
type stretch struct{ place, from, length, inTile int }

// stretches are those of all the tiles over some cells of an axis.
type stretches struct {
	line         Line
	extent       func(Line, int) (from, to int)
	from, to     int // the cells
	first, count int // the tiles
	remembered   []stretch
}

func (j Joining) stretchesOver(box tensor.Box, axis int) stretches {
	s := stretches{line: j.Grid[axis], extent: j.extent(), from: box.Start[axis], to: box.Start[axis] + box.Shape[axis]}
	s.first, s.count = s.line.touching(s.from, s.to, s.extent)
	return s
}

// remember stores the first few thousand stretches, so that they are not worked out again for
// each row of tiles. Storing all could take too much memory, since there may be one for every cell.
func (s *stretches) remember() {
	const most = 4096
	known := make([]stretch, min(s.count, most))
	for i := range known {
		known[i] = s.at(i)
	}
	s.remembered = known
}

func (s *stretches) at(i int) stretch {
	if i < len(s.remembered) {
		return s.remembered[i]
	}
	place := s.first + i
	start, end := s.extent(s.line, place)
	start, end = max(start, s.from), min(end, s.to)
	origin, _ := s.line.span(place)
	return stretch{place, start, end - start, start - origin}
}

// pieces yields the pieces over a box in a fixed order, those of tiles that were left out
// too. Each lasts only until the next, since small tiles have very many.
func (j Joining) pieces(box tensor.Box) iter.Seq[*piece] {
	return func(yield func(*piece) bool) {
		rank := len(j.Grid)
		along := make([]stretches, rank)
		for axis := range along {
			along[axis] = j.stretchesOver(box, axis)
			along[axis].remember()
		}
		p := &piece{place: make([]int, rank), box: tensor.Whole(make(tensor.Shape, rank)), start: make([]int, rank)}
		var visit func(axis, place int) bool
		visit = func(axis, place int) bool {
			if axis == rank {
				p.number, p.isKept = j.Kept.Number(place)
				return yield(p)
			}
			for i := range along[axis].count {
				s := along[axis].at(i)
				p.place[axis], p.box.Start[axis], p.box.Shape[axis], p.start[axis] = s.place, s.from, s.length, s.inTile
				if s.length > 0 && !visit(axis+1, place+s.place*j.Grid[axis].weight) {
					return false
				}
			}
			return true
		}
		visit(0, 0)
	}
}
