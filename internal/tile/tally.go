package tile

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"example.com/tpad.git/internal/tensor"
)

// A maskAxis is an axis that is cut, on which an array has n cells and its mask has m.
type maskAxis struct {
	line   Line
	n, m   int
	inMask int // its number among the mask's axes
}

// core is the cells of core i that lie inside the array.
func (a maskAxis) core(i int) (from, to int) {
	from, to = a.line.core(i)
	return max(from, 0), min(to, a.n)
}

// maskCell is the cell of the mask that a cell of the array takes.
func (a maskAxis) maskCell(cell int) int { return mulDiv(cell, a.m, 0, a.n) }

// firstCell is the first cell of the array that takes a cell of the mask.
func (a maskAxis) firstCell(maskCell int) int { return mulDiv(maskCell, a.n, a.m-1, a.m) }

// mulDiv is (a*b + add) / by, without overflow on the way.
func mulDiv(a, b, add, by int) int {
	high, low := bits.Mul64(uint64(a), uint64(b))
	low, carry := bits.Add64(low, uint64(add), 0)
	quotient, _ := bits.Div64(high+carry, low, uint64(by))
	return int(quotient)
}

// firstTile is the first whose core passes a test, which all later ones pass too.
func (a maskAxis) firstTile(passes func(from, to int) bool) int {
	return sort.Search(a.line.count(), func(i int) bool { return passes(a.core(i)) })
}

// A tally counts the marked cells of cores. It sums each block of the mask along one axis
// after another, by running totals, so neither overlaps nor a thumbnail's scale cost time.
type tally struct {
	axes  []maskAxis
	marks *marks

	// Memory that is used again.
	totals, running, weights []int
	sums                     [2][]int
	edges                    []edge
}

// count returns, in C order, how many of the array's cells are marked in each of a box of cores.
func (t *tally) count(tiles tensor.Box) ([]int, error) {
	t.totals = resized(t.totals, tiles.Shape.Cells())
	clear(t.totals)
	for block := range t.marks.blocks(t.maskBox(tiles)).All() {
		marked, err := t.marks.read(block)
		if err != nil {
			return nil, err
		}
		if slices.Contains(marked, 1) {
			touched := t.touching(block).Intersect(tiles)
			t.add(tiles, touched, t.sumCores(marked, block, touched))
		}
	}
	return t.totals, nil
}

// maskBox is the part of the mask that a box of cores takes.
func (t *tally) maskBox(tiles tensor.Box) tensor.Box {
	box := tiles
	for i, a := range t.axes {
		from, _ := a.core(tiles.Start[i])
		_, to := a.core(tiles.Start[i] + tiles.Shape[i] - 1)
		box = box.Along(i, a.maskCell(from), a.maskCell(to-1)+1-a.maskCell(from))
	}
	return box
}

// touching is the box of the cores that take cells from a block of the mask.
func (t *tally) touching(block tensor.Box) tensor.Box {
	tiles := block
	for i, a := range t.axes {
		start, end := a.firstCell(block.Start[i]), a.firstCell(block.Start[i]+block.Shape[i])
		first := a.firstTile(func(_, to int) bool { return to > start })
		beyond := a.firstTile(func(from, _ int) bool { return from >= end })
		tiles = tiles.Along(i, first, beyond-first)
	}
	return tiles
}

// sumCores turns a block's marks into a sum for each core, in the same memory order.
func (t *tally) sumCores(cells []int, block, tiles tensor.Box) []int {
	// The axes that shrink most go first, so no step has more cells than the first or the last.
	axes := t.marks.order.Axes(len(t.axes))
	slices.SortStableFunc(axes, func(a, b int) int {
		return cmp.Compare(tiles.Shape[a]*block.Shape[b], tiles.Shape[b]*block.Shape[a])
	})
	shape := block.Shape
	for step, axis := range axes {
		t.measure(t.axes[axis], block.Start[axis], block.Shape[axis], tiles.Start[axis], tiles.Shape[axis])
		shape = shape.With(axis, tiles.Shape[axis])
		sums := resized(t.sums[step%2], shape.Cells())
		t.sumAlong(sums, cells, t.marks.order.Stride(shape, axis))
		t.sums[step%2], cells = sums, sums
	}
	return cells
}

// An edge is where a core starts or ends: so many of the array's cells into a cell of a block.
type edge struct{ cell, into int }

// measure sets the weights of a block's cells along an axis, which are how many of the
// array's take each, and the two edges of each core.
func (t *tally) measure(a maskAxis, start, length, firstTile, tiles int) {
	t.weights = resized(t.weights, length)
	from := a.firstCell(start)
	to := from
	for i := range t.weights {
		next := to + 1
		if a.m < a.n { // or the divisions would take most of the time
			next = a.firstCell(start + i + 1)
		}
		t.weights[i], to = next-to, next
	}
	edgeAt := func(cell int) edge {
		cell = min(max(cell, from), to)
		maskCell := min(a.maskCell(cell), start+length-1)
		return edge{maskCell - start, cell - a.firstCell(maskCell)}
	}
	t.edges = resized(t.edges, 2*tiles)
	for i := range tiles {
		coreStart, coreEnd := a.core(firstTile + i)
		t.edges[2*i], t.edges[2*i+1] = edgeAt(coreStart), edgeAt(coreEnd)
	}
}

// sumAlong sums cells between each pair of edges, on an axis whose neighbours are stride apart.
func (t *tally) sumAlong(sums, cells []int, stride int) {
	length, tiles := len(t.weights), len(t.edges)/2
	t.running = resized(t.running, length)
	running := t.running
	for outer := range len(cells) / (length * stride) {
		for inner := range stride {
			lane, laneSums := cells[outer*length*stride+inner:], sums[outer*tiles*stride+inner:]
			total := 0
			for i, weight := range t.weights {
				running[i] = total
				total += weight * lane[i*stride]
			}
			before := func(e edge) int { return running[e.cell] + e.into*lane[e.cell*stride] }
			for i := range tiles {
				laneSums[i*stride] = before(t.edges[2*i+1]) - before(t.edges[2*i])
			}
		}
	}
}

// add adds the sums of some cores to the totals of a box of them.
func (t *tally) add(all, some tensor.Box, sums []int) {
	totals := tensor.Packed(all.Shape, tensor.C, 1)
	axes := t.marks.order.Axes(len(t.axes))
	for i, sum := range sums {
		offset := 0
		for _, axis := range axes {
			offset += (some.Start[axis] - all.Start[axis] + i%some.Shape[axis]) * totals.Strides[axis]
			i /= some.Shape[axis]
		}
		t.totals[offset] += sum
	}
}

// resized returns n entries of undefined content, in the same memory if they fit.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
