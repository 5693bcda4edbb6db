package explain

import (
	"math/rand/v2"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
)

const (
	mostPlaces = 2048 // that are kept for one spacing
	mostMarks  = 24
)

// A grid is the keys of a small array, in C order.
type grid struct {
	shape   tensor.Shape
	strides []int
	keys    []uint32
	// marks are some cells that differ from the commonest value. In data that is mostly
	// zeros, only they tell places apart.
	marks [][]int
}

func (f *finder) newGrid(a tensor.Array) *grid {
	g := &grid{shape: a.Shape, strides: tensor.Packed(a.Shape, tensor.C, 1).Strides, keys: make([]uint32, 0, a.Shape.Cells())}
	whole := tensor.Whole(a.Shape)
	for part := range tensor.Consecutive(whole, tensor.C, f.cellsAtOnce()).All() {
		keys, memory := f.keys(a, part, len(a.Shape)-1)
		for _, key := range keys {
			g.keys = append(g.keys, uint32(key*hashBase>>32))
		}
		memory.Release()
	}
	background := majority(g.keys)
	r := rand.New(rand.NewPCG(1, 1)) // only to spread the marks evenly
	var marked []int
	seen := 0
	for i, key := range g.keys {
		if key == background {
			continue
		}
		seen++
		if len(marked) < mostMarks {
			marked = append(marked, i)
		} else if slot := r.IntN(seen); slot < mostMarks {
			marked[slot] = i
		}
	}
	for _, i := range marked {
		g.marks = append(g.marks, indexIn(whole, tensor.C, i))
	}
	return g
}

// majority returns the key of over half the cells if there is one, by Boyer and Moore's vote.
func majority(keys []uint32) (leader uint32) {
	lead := 0
	for _, key := range keys {
		if lead == 0 {
			leader = key
		}
		if key == leader {
			lead++
		} else {
			lead--
		}
	}
	return leader
}

// tryCropsAndGaps looks for a pad of small arrays that crops, or has interior padding.
func (f *finder) tryCropsAndGaps(oneMode, tables []style) bool {
	isSmall := func(a tensor.Array) bool { return a.Bytes() > 0 && a.Bytes() <= smallBytes }
	if !isSmall(f.in) || !isSmall(f.padded) || len(f.in.Shape) == 0 {
		return false
	}
	in, padded := f.newGrid(f.in), f.newGrid(f.padded)
	spacings := spacings(in, padded)
	stages := []struct {
		spacings [][]int
		crops    bool
		shares   int
	}{{spacings[1:], false, 2}, {spacings[:1], true, 8}, {spacings[1:], true, 4}}
	for _, stage := range stages {
		f.allow(stage.shares)
		var overlaps []overlap
		for _, gaps := range stage.spacings {
			m := matcher{finder: f, in: in, out: padded, gaps: gaps, crops: stage.crops}
			overlaps = largest(append(overlaps, m.overlaps()...))
		}
		for _, styles := range [][]style{oneMode, tables} {
			f.allow(4)
			for _, o := range overlaps {
				if !f.exhausted() && f.tryPlace(f.placeOf(o), styles) {
					return true
				}
			}
		}
	}
	return false
}

// An overlap is a way to lay the input, spread out by gaps, on the padded array.
type overlap struct {
	start, gaps []int
	cells       int // of the input that fall inside
}

// largest keeps the overlaps that show most of the input.
func largest(overlaps []overlap) []overlap {
	slices.SortStableFunc(overlaps, func(a, b overlap) int { return b.cells - a.cells })
	return overlaps[:min(len(overlaps), mostPlaces)]
}

// A matcher finds the overlaps of one spacing that pass a few quick tests.
type matcher struct {
	*finder
	in, out *grid
	gaps    []int
	crops   bool // whether to look for those that leave out some cells, or the others

	start       []int
	first, last []int // the input's cells that fall inside
	found       []overlap
	toBeat      int // cells, once enough has been found
}

func (m *matcher) overlaps() []overlap {
	rank := len(m.gaps)
	m.start, m.first, m.last = make([]int, rank), make([]int, rank), make([]int, rank)
	m.slide(0, 1, [2]int{}, [2]int{})
	return m.found
}

// slide tries every start on an axis. It is given what the earlier axes add to the
// positions of the overlap's first and last cells, in either grid.
func (m *matcher) slide(axis, cells int, inAt, outAt [2]int) {
	if axis == len(m.gaps) {
		m.effort -= 8
		cornersMatch := m.in.keys[inAt[0]] == m.out.keys[outAt[0]] && m.in.keys[inAt[1]] == m.out.keys[outAt[1]]
		if cornersMatch && cells > m.toBeat && m.crops == (cells < len(m.in.keys)) && m.samplesMatch() {
			m.keep(cells)
		}
		return
	}
	n, length, step := m.in.shape[axis], m.out.shape[axis], m.gaps[axis]+1
	span := (n-1)*step + 1
	least, most := 0, length-span
	if m.crops {
		least, most = 1-span, length-1
	}
	for start := least; start <= most && m.effort >= 0; start++ {
		first, last := tensor.CeilDiv(max(-start, 0), step), min(n-1, (length-1-start)/step)
		if first > last {
			continue
		}
		m.start[axis], m.first[axis], m.last[axis] = start, first, last
		inStride, outStride := m.in.strides[axis], m.out.strides[axis]
		m.slide(axis+1, cells*(last-first+1),
			[2]int{inAt[0] + first*inStride, inAt[1] + last*inStride},
			[2]int{outAt[0] + (start+first*step)*outStride, outAt[1] + (start+last*step)*outStride})
	}
}

// samplesMatch compares the cells that are nearest to the marks of both grids, and a
// diagonal of the overlap.
func (m *matcher) samplesMatch() bool {
	for _, mark := range m.in.marks {
		if !m.matchesNear(func(axis int) int { return mark[axis] }) {
			return false
		}
	}
	for _, mark := range m.out.marks {
		if !m.matchesNear(func(axis int) int { return (mark[axis] - m.start[axis]) / (m.gaps[axis] + 1) }) {
			return false
		}
	}
	for i := 1; i < mostMarks; i++ {
		if !m.matchesNear(func(axis int) int { return m.first[axis] + i%(m.last[axis]-m.first[axis]+1) }) {
			return false
		}
	}
	return true
}

// matchesNear compares the cell of the overlap that is nearest to an index of the input.
func (m *matcher) matchesNear(index func(axis int) int) bool {
	m.effort -= 4
	inAt, outAt := 0, 0
	for axis, gap := range m.gaps {
		i := min(max(index(axis), m.first[axis]), m.last[axis])
		inAt += i * m.in.strides[axis]
		outAt += (m.start[axis] + i*(gap+1)) * m.out.strides[axis]
	}
	return m.in.keys[inAt] == m.out.keys[outAt]
}

func (m *matcher) keep(cells int) {
	m.found = append(m.found, overlap{slices.Clone(m.start), m.gaps, cells})
	if len(m.found) == 2*mostPlaces {
		m.found = largest(m.found)
		m.toBeat = m.found[mostPlaces-1].cells
	}
}

// placeOf gives an overlap its widths, and reads the value of each axis's gaps.
func (f *finder) placeOf(o overlap) place {
	p := place{widths: f.widthsAt(o.start)}
	if slices.Max(o.gaps) == 0 {
		return p
	}
	p.gaps, p.gapValues = o.gaps, make([]string, len(o.gaps))
	dataCell := slices.Clone(o.start) // the first that falls inside
	for axis, gap := range o.gaps {
		p.widths[axis][pad.After] -= (f.in.Shape[axis] - 1) * gap
		dataCell[axis] += tensor.CeilDiv(max(-o.start[axis], 0), gap+1) * (gap + 1)
	}
	box := dataBox(f.padded.Shape, p.widths)
	for axis, gap := range o.gaps {
		if gap == 0 {
			continue
		}
		index := slices.Clone(dataCell)
		if index[axis] > box.Start[axis] {
			index[axis]--
		} else {
			index[axis]++
		}
		p.gapValues[axis], _ = f.constantIn(cellBox(nearestIn(box, index)))
	}
	return p
}

// constantIn returns the option of the constant that fills a box of padded, if one does.
func (f *finder) constantIn(box tensor.Box) (string, bool) {
	for _, option := range slices.Insert(spellings(f.cell(f.padded, box.Start), f.in.DType), 0, "") {
		item, err := encode(option, f.in.DType)
		if err == nil && f.matches(tensor.FromReader(f.padded.Meta, tensor.Constant(item)), box) {
			return option, true
		}
	}
	return "", false
}
