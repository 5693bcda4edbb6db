package tile

import (
	"iter"
	"math"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// When the results are one array in Fortran order, each tile is spread over the whole file. So they
// are joined by slabs. A slab is the same few rows of every tile in a large group. It is read at
// once, and its rows are written where they belong.

type slabSweep struct {
	*sweep
	results tensor.Array
	groups  tensor.Partition // of the places, on the sweep's axes
	slabs   tensor.Partition // of one tile
	cost    float64          // of reading and writing, as a blockio.ReadCost
}

// InSlabs lets a joined array be made by slabs, where that is faster than transposing the results first.
func (j Joining) InSlabs(a, results tensor.Array) tensor.Array {
	if j.mixes() || j.HasHoles() {
		return a
	}
	return a.WithProducer(func(budget work.Budget) tensor.Producer {
		// Small slabs come first, since they stay in the cache. Large slabs are slow to
		// transpose, so their cost must be well under transposingCost.
		const mostForSmall, mostForLarge = 2.5, 5
		if s := j.planSlabs(a, results, budget.JoinBytes()); s.cost <= mostForSmall {
			return s.produce
		}
		if s := j.planSlabs(a, results, budget.ClusterBytes()); s.cost <= mostForLarge {
			return s.produce
		}
		return a.Producer(budget)
	})
}

// planSlabs chooses the cheapest groups and slabs that fit in some bytes. The cost is infinite if none do.
func (j Joining) planSlabs(a, results tensor.Array, bytes int) slabSweep {
	best := slabSweep{sweep: j.newSweep(a, nil), results: results, cost: math.Inf(1)}
	cells := bytes / a.DType.Size
	for tiles := 1; tiles <= min(cells, 2*j.Grid.Count()); tiles *= 2 {
		s := best
		s.groups = tensor.Consecutive(tensor.Whole(s.counts()), tensor.C, tiles)
		s.slabs = tensor.Consecutive(tensor.Whole(results.Shape[1:]), tensor.C, cells/s.groups.Part.Cells())
		s.cost = blockio.ReadCost(results.Meta, s.heldShape()) + blockio.WriteCost(s.writtenStretch())
		if s.cost < best.cost {
			best = s
		}
	}
	return best
}

// heldShape is that of one slab of each of a group's tiles.
func (s slabSweep) heldShape() tensor.Shape {
	return slices.Concat(tensor.Shape{s.groups.Part.Cells()}, s.slabs.Part)
}

// writtenStretch is about how many bytes of the joined array are written at once.
func (s slabSweep) writtenStretch() int {
	box, _, _ := s.region(s.groups.At(0))
	for axis, n := range s.slabs.Part {
		if n < s.slabs.Whole.Shape[axis] {
			box.Shape[axis] = min(n, s.Grid[axis].step())
		}
	}
	return box.Shape.Stretch(s.array.Shape, tensor.C.Axes(len(s.Grid))) * s.array.DType.Size
}

func (s slabSweep) produce(scope *work.Scope, put func(tensor.Block) error) error {
	reader, err := s.results.Open(scope, tensor.Access{Order: s.results.Order, Random: true})
	if err != nil {
		return err
	}
	item := s.array.DType.Size
	rooms := borrowForWorkers(scope, s.heldShape(), item)
	alone := scope.Child()
	alone.UseOneWorker()
	return scope.Each(s.groups.Count()*s.slabs.Count(), func(worker, i int) error {
		group, slab := s.groups.At(i/s.slabs.Count()), s.slabs.At(i%s.slabs.Count())
		region, _, end := s.region(group)
		held := rooms[worker]
		held.Start = slices.Concat([]int{end - group.Shape.Cells()}, slab.Start)
		held.Shape = slices.Concat(tensor.Shape{group.Shape.Cells()}, slab.Shape)
		if err := reader.Read(held); err != nil {
			return err
		}
		fromHeld := func(b tensor.Block) error {
			tensor.Copy(b.View, held.Sub(b.Box()).View)
			return nil
		}
		joined := tensor.ReaderFunc(func(b tensor.Block) error { return s.copyPieces(b, fromHeld) })
		for box := range s.boxesFilledBy(slab, region) {
			blocks := tensor.Consecutive(box, tensor.C, scope.Budget().BlockBytes()/item)
			if err := blocks.Produce(alone, joined, item, put); err != nil {
				return err
			}
		}
		return nil
	})
}

// boxesFilledBy yields the parts of a region that come from a slab of each tile.
func (s slabSweep) boxesFilledBy(slab, region tensor.Box) iter.Seq[tensor.Box] {
	return func(yield func(tensor.Box) bool) {
		var visit func(axis int, box tensor.Box) bool
		visit = func(axis int, box tensor.Box) bool {
			if axis == len(s.Grid) {
				return yield(box)
			}
			if slab.Shape[axis] == s.slabs.Whole.Shape[axis] {
				return visit(axis+1, box)
			}
			along := s.stretchesOver(box, axis)
			for i := range along.count {
				piece := along.at(i)
				from := max(piece.inTile, slab.Start[axis])
				to := min(piece.inTile+piece.length, slab.Start[axis]+slab.Shape[axis])
				if from < to && !visit(axis+1, box.Along(axis, piece.from+from-piece.inTile, to-from)) {
					return false
				}
			}
			return true
		}
		visit(0, region)
	}
}
