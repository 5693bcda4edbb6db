package explain

import (
	"cmp"
	"maps"
	"slices"
)

const (
	mostSpacings = 512
	mostGaps     = 6 // that are tried on one axis because of their votes
)

// spacings lists the interior paddings that are worth a try, the likeliest first. The
// very first is none.
func spacings(in, padded *grid) [][]int {
	type spacing struct {
		gaps  []int
		doubt int
	}
	all := []spacing{{}}
	for axis := range in.shape {
		var longer []spacing
		for doubt, gap := range likelyGaps(in, padded, axis) {
			for _, s := range all {
				longer = append(longer, spacing{append(slices.Clone(s.gaps), gap), s.doubt + doubt})
			}
		}
		slices.SortStableFunc(longer, func(a, b spacing) int { return a.doubt - b.doubt })
		all = longer[:min(len(longer), mostSpacings)]
	}
	list := [][]int{make([]int, len(in.shape))}
	for _, s := range all {
		if slices.Max(s.gaps) > 0 {
			list = append(list, s.gaps)
		}
	}
	return list
}

// likelyGaps lists the interior paddings of an axis. Wherever a run of equal cells parts
// two that are neighbours in the input, it votes for its length.
func likelyGaps(in, padded *grid, axis int) []int {
	n := in.shape[axis]
	if n < 2 {
		return []int{0}
	}
	// A cell that equals the gaps' value joins their runs, so the ends of a run count too.
	const mostPairs = 1 << 16
	distances := map[[2]uint32]int{}
	in.eachRun(axis, func(before, after uint32, length int) {
		pair := [2]uint32{before, after}
		if known, ok := distances[pair]; ok && length+1 < known || !ok && len(distances) < mostPairs {
			distances[pair] = length + 1
		}
	})
	votes := map[int]int{}
	padded.eachRun(axis, func(before, after uint32, length int) {
		if distance := distances[[2]uint32{before, after}]; distance > 0 && (length+1)%distance == 0 {
			votes[(length+1)/distance-1]++
		}
	})
	gaps := slices.SortedFunc(maps.Keys(votes), func(a, b int) int { return cmp.Or(votes[b]-votes[a], a-b) })
	gaps = append(gaps[:min(len(gaps), mostGaps)], 0, max(padded.shape[axis]-n, 0)/(n-1))
	gaps = append(gaps, 1, 2, 3, 4) // the data may be too plain to vote
	return slices.DeleteFunc(distinct(gaps), func(gap int) bool { return gap > 0 && gap >= padded.shape[axis] })
}

// eachRun visits the cells on both sides of every run of equal cells along an axis, and
// every two neighbours as the ends of an empty run.
func (g *grid) eachRun(axis int, visit func(before, after uint32, length int)) {
	n, stride := g.shape[axis], g.strides[axis]
	for lane := range len(g.keys) / n {
		first := lane/stride*stride*n + lane%stride
		key := func(i int) uint32 { return g.keys[first+i*stride] }
		start := 0
		for i := 1; i < n; i++ {
			if key(i) == key(i-1) {
				continue
			}
			visit(key(i-1), key(i), 0)
			if start > 0 {
				visit(key(start-1), key(i), i-start)
			}
			start = i
		}
	}
}
