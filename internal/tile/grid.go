package tile

import (
	"slices"
	"sort"

	"example.com/tpad.git/internal/tensor"
)

// A Line is one axis of an array together with the way it is cut.
type Line struct {
	rule  Axis
	n     int // before scaling
	scale Scale
	isCut bool // if not, it stays whole
	// weight is what a step along this axis adds to a tile's number.
	weight int
}

func (l Line) count() int { return l.rule.Count(l.n) }

// length is that of the axis, once it is scaled.
func (l Line) length() int { return l.scale.Ceil(l.n) }

// step is how far apart cores start, unless the last is shifted. With one core, it is that core's length.
func (l Line) step() int {
	from, to := l.core(0)
	if l.count() > 1 {
		to -= l.scale.Floor(l.rule.Overlap)
	}
	return max(to-from, 1)
}

// core is the cells that belong to tile i along the axis. They may reach past either end.
func (l Line) core(i int) (from, to int) {
	start, length := l.rule.CoreAt(l.n, i)
	return l.scale.Floor(start), l.scale.Floor(start + length)
}

// span is the core with its halo.
func (l Line) span(i int) (from, to int) {
	from, to = l.core(i)
	return from - l.scale.Floor(l.rule.Halo[0]), to + l.scale.Floor(l.rule.Halo[1])
}

// evenlySpaced says how many of some tiles from tile i on lie equally far apart, and how far.
// Only the last along the axis may have been moved.
func (l Line) evenlySpaced(i, most int) (count, step int) {
	start, _ := l.core(i)
	if most == 1 {
		return 1, 0
	}
	next, _ := l.core(i + 1)
	if last, _ := l.core(i + most - 1); last-start != (most-1)*(next-start) {
		most--
	}
	return most, next - start
}

// covered is how many cells from the start lie in some core.
func (l Line) covered() int {
	_, end := l.core(l.count() - 1)
	return min(end, l.length())
}

// owned is the cells that tile i alone gives when overlaps are cut down the middle.
func (l Line) owned(i int) (from, to int) {
	from, to = l.core(i)
	if i > 0 {
		_, previousEnd := l.core(i - 1)
		from = (previousEnd + from) / 2
	}
	if i+1 < l.count() {
		nextStart, _ := l.core(i + 1)
		to = (to + nextStart) / 2
	}
	return from, to
}

// overlaps reports whether any cell lies in two cores.
func (l Line) overlaps() bool {
	last := l.count() - 1
	if last == 0 {
		return false
	}
	from, _ := l.core(last) // no two neighbours are closer than the last two
	_, previousEnd := l.core(last - 1)
	return from < previousEnd
}

// touching returns the run of tiles whose extents meet some cells.
func (l Line) touching(from, to int, extent func(Line, int) (from, to int)) (first, count int) {
	first = sort.Search(l.count(), func(i int) bool {
		_, end := extent(l, i)
		return end > from
	})
	beyond := sort.Search(l.count(), func(i int) bool {
		start, _ := extent(l, i)
		return start >= to
	})
	return first, beyond - first
}

// A Grid is all the tiles of an array, with a Line for each axis. They are numbered so
// that the last axis varies fastest.
type Grid []Line

// NewGrid cuts some axes of a shape by rules that have passed Check. The others stay whole.
func NewGrid(shape tensor.Shape, axes []int, rules []Axis) Grid {
	g := make(Grid, len(shape))
	weight := 1
	for axis, n := range slices.Backward(shape) {
		g[axis] = wholeLine(n)
		if i := slices.Index(axes, axis); i >= 0 {
			g[axis].rule, g[axis].isCut = rules[i], true
		}
		g[axis].weight = weight
		weight *= g[axis].count()
	}
	return g
}

func wholeLine(n int) Line { return Line{rule: Axis{Parts: 1}, n: n, scale: Unscaled(), weight: 1} }

// ForResults returns the grid of what a model made of the tiles, given what became of the
// axes in from. The other axes are those of a result. The mappings must have passed CheckScale.
func (g Grid) ForResults(result tensor.Shape, from []int, mappings []Mapping) Grid {
	moved := NewGrid(result, nil, nil)
	for i, m := range mappings {
		line := g[from[i]]
		line.scale = m.Scale
		line.rule.Halo = [2]int{line.rule.Halo[0] - m.Trimmed[0], line.rule.Halo[1] - m.Trimmed[1]}
		moved[m.Axis] = line
	}
	return moved
}

// Pooled returns the grid in which each tile is one cell on the axes that are cut, and then a row.
func (g Grid) Pooled(row tensor.Shape) Grid {
	var pooled Grid
	for _, line := range g {
		if line.isCut {
			line.n = line.count()
			line.rule = Axis{Parts: line.n}
			pooled = append(pooled, line)
		}
	}
	return append(pooled, NewGrid(row, nil, nil)...)
}

// shape is that of the whole array.
func (g Grid) shape() tensor.Shape {
	shape := make(tensor.Shape, len(g))
	for axis, line := range g {
		shape[axis] = line.length()
	}
	return shape
}

// Counts is the number of tiles along each axis.
func (g Grid) Counts() tensor.Shape {
	counts := make(tensor.Shape, len(g))
	for axis, line := range g {
		counts[axis] = line.count()
	}
	return counts
}

// rowAxis is the last axis along which there are several tiles, or 0.
func (g Grid) rowAxis() (last int) {
	for axis, line := range g {
		if line.count() > 1 {
			last = axis
		}
	}
	return last
}

// Count is the number of tiles.
func (g Grid) Count() int { return g.Counts().Cells() }

// number is that of the tile at a place, which has a position along each axis.
func (g Grid) number(place []int) (number int) {
	for axis, line := range g {
		number += place[axis] * line.weight
	}
	return number
}

// Box is the part of the array that a tile holds, halo included. It may reach outside the array.
func (g Grid) Box(number int) tensor.Box {
	box := tensor.Whole(make(tensor.Shape, len(g)))
	for axis, line := range g {
		from, to := line.span(number / line.weight % line.count())
		box.Start[axis], box.Shape[axis] = from, to-from
	}
	return box
}

// IsUniform reports whether all tiles have one shape. If not, the first is the largest.
func (g Grid) IsUniform() bool { return slices.Equal(g.Box(0).Shape, g.Box(g.Count()-1).Shape) }

// Cells is the number of cells in all tiles together, as they are cut. It is a float because it may be absurd.
func (g Grid) Cells() float64 {
	cells := 1.0
	for _, line := range g {
		count, rule := float64(line.count()), line.rule
		cores := count * float64(rule.Core)
		if rule.Parts > 0 {
			cores = float64(line.n)
		}
		cells *= cores + count*float64(rule.Halo[0]+rule.Halo[1])
	}
	return cells
}

// Widths are the padding that the tiles need on each side of each axis.
func (g Grid) Widths() [][2]int {
	widths := make([][2]int, len(g))
	for axis, line := range g {
		from, _ := line.span(0)
		_, to := line.span(line.count() - 1)
		widths[axis] = [2]int{-from, max(to-line.length(), 0)}
	}
	return widths
}
