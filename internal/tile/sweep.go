package tile

import (
	"cmp"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// goodRead is the size from which reading a piece costs little more than its bytes.
const goodRead = 12 << 10

// Parts cuts a box into parts of at most some cells. Each is as thick as it must be for
// tiles of this item size to be read well, and then as wide as it can be.
func (g Grid) Parts(box tensor.Box, cells, item int) tensor.Partition {
	return g.parts(box, cells, 2*goodRead/max(item, 1))
}

func (g Grid) parts(box tensor.Box, cells, pieceCells int) tensor.Partition {
	part := tensor.Consecutive(tensor.Whole(g.largestPiece(box.Shape)), tensor.C, min(cells, pieceCells)).Part
	for axis := len(part) - 1; axis >= 0; axis-- {
		part[axis] = min(box.Shape[axis], part[axis]*max(cells/part.Cells(), 1))
	}
	return tensor.Partition{Whole: box, Part: part, Order: tensor.C}
}

// largestPiece is about what one tile gives to a box of some shape.
func (g Grid) largestPiece(shape tensor.Shape) tensor.Shape {
	piece := make(tensor.Shape, len(g))
	for axis, line := range g {
		piece[axis] = min(shape[axis], line.step())
	}
	return piece
}

// A sweep goes through the groups of tiles in their order. A group's region is the cells to
// which no later tile contributes.
type sweep struct {
	Joining
	array   tensor.Array
	arrival Arrival // nil if all tiles are at hand
	// axes lists the result's axes, the one along which tiles follow most slowly first.
	axes []int
	// pieceBytes is how much of a tile is best read at once.
	pieceBytes int
}

func (j Joining) newSweep(a tensor.Array, arrival Arrival) *sweep {
	axes := tensor.Fortran.Axes(len(j.Grid))
	axes = slices.DeleteFunc(axes, func(axis int) bool { return j.Grid[axis].count() == 1 })
	slices.SortFunc(axes, func(a, b int) int { return cmp.Compare(j.Grid[b].weight, j.Grid[a].weight) })
	return &sweep{j, a, arrival, axes, 8 * goodRead}
}

// counts is the number of tiles along each of the sweep's axes.
func (s *sweep) counts() tensor.Shape {
	counts := make(tensor.Shape, len(s.axes))
	for i, axis := range s.axes {
		counts[i] = s.Grid[axis].count()
	}
	return counts
}

// groups cuts the places into groups whose regions have about the given number of cells. A group
// is made larger if its region would otherwise be written in short stretches.
func (s *sweep) groups(cells int) tensor.Partition {
	counts, shape := s.counts(), s.array.Shape
	piece := s.Grid.largestPiece(shape)
	longStretch, tiles := cells/64, 1
	for i, axis := range slices.Backward(s.axes) {
		stretchOfOne := max(piece[axis]*shape[axis+1:].Cells(), 1)
		needed := max(tensor.CeilDiv(longStretch, stretchOfOne), 1)
		tiles *= min(needed, counts[i])
		if needed <= counts[i] {
			break
		}
	}
	return tensor.Consecutive(tensor.Whole(counts), tensor.C, max(tiles, cells/max(piece.Cells(), 1)))
}

// region returns a group's cells, and the range of the tiles that they may come from.
func (s *sweep) region(group tensor.Box) (box tensor.Box, first, end int) {
	box = tensor.Whole(slices.Clone(s.array.Shape))
	firstPlace, lastPlace := 0, 0
	for i, axis := range s.axes {
		line, from, to := s.Grid[axis], group.Start[i], group.Start[i]+group.Shape[i]
		start, stop := 0, line.length()
		if from > 0 {
			start, _ = s.extent()(line, from)
		}
		if to < line.count() {
			stop, _ = s.extent()(line, to)
		}
		start, stop = min(start, line.length()), min(stop, line.length())
		box.Start[axis], box.Shape[axis] = start, stop-start
		earliest, _ := line.touching(start, stop, s.extent())
		firstPlace += min(earliest, from) * line.weight
		lastPlace += (to - 1) * line.weight
	}
	first, _ = s.Kept.Number(firstPlace)
	end, _ = s.Kept.Number(lastPlace + 1)
	return box, first, end
}

// keep makes the whole array in scratch room, and returns a reader of that copy.
func (s *sweep) keep(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
	room, err := blockio.NewRoom(scope, tensor.Whole(s.array.Shape), tensor.C, s.array.DType.Size)
	if err != nil {
		return nil, err
	}
	return room.File, scope.Child().Run(func(scope *work.Scope) error { return s.produce(scope, room.Put) })
}

func (s *sweep) produce(scope *work.Scope, put func(tensor.Block) error) error {
	reader, err := s.array.Open(scope, tensor.Access{Order: tensor.C, Random: true})
	if err != nil {
		return err
	}
	item := s.array.DType.Size
	cells := scope.Budget().JoinBytes() / item
	copiesFromModel := s.arrival != nil && !s.mixes()
	if copiesFromModel { // results that are taken soon after they come are still in the cache
		cells = max(scope.Budget().BlockBytes()/item, 1)
	}
	groups := s.groups(cells)
	makeRegion := func(scope *work.Scope, region tensor.Box) error {
		if region.Shape.Cells() == 0 {
			return nil
		}
		return s.partsToWrite(region, cells).Produce(scope, reader, item, put)
	}

	alone := scope.Child()
	alone.UseOneWorker()
	if s.arrival == nil && groups.Count() >= 4*scope.Budget().Workers() {
		return groups.Each(scope, func(_ int, group tensor.Box) error {
			region, _, _ := s.region(group)
			return makeRegion(alone, region)
		})
	}
	if copiesFromModel {
		scope = alone // a second worker would wait for the file on a core that the model needs
	}
	for i := range groups.Count() {
		region, _, end := s.region(groups.At(i))
		if s.arrival != nil {
			s.arrival.Release(s.neededFrom(groups, i))
			if err := s.arrival.Await(end); err != nil {
				return err
			}
		}
		if err := makeRegion(scope, region); err != nil {
			return err
		}
	}
	return nil
}

// partsToWrite cuts a region into parts of at most some cells. A thick part takes few reads
// from the tiles, and a wide one takes few writes. So it makes them thinner until their rows are long.
func (s *sweep) partsToWrite(region tensor.Box, cells int) tensor.Partition {
	whole, item := s.array.Shape, s.array.DType.Size
	stretch := func(part tensor.Shape) int { return part.Stretch(whole, tensor.C.Axes(len(whole))) }
	for pieceCells := s.pieceBytes / item; ; pieceCells /= 2 {
		parts := s.Grid.parts(region, cells, pieceCells)
		if stretch(parts.Part) >= min(pieceCells/4, 2*goodRead/item, stretch(region.Shape)) {
			return parts
		}
	}
}

// neededFrom is the first tile that group i or any later one reads. Under a wide overlap,
// the next row or layer of tiles may go further back than this one.
func (s *sweep) neededFrom(groups tensor.Partition, i int) int {
	group := groups.At(i)
	_, needed, _ := s.region(group)
	for n := len(s.axes) - 1; n >= 0; n-- {
		next := group.Start[n] + group.Shape[n]
		if next < groups.Whole.Shape[n] {
			_, first, _ := s.region(group.Along(n, next, 1))
			needed = min(needed, first)
		}
		group = group.Along(n, 0, 1)
	}
	return needed
}
