package explain

import (
	"maps"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

const (
	// hashBase is odd and has no pattern. A collision costs only a wasted trial.
	hashBase = 0x9E3779B97F4A7C15
	// variedLanes is how many different lanes show that the data is not repetitive.
	variedLanes = 256
	// Where a lane fits in very many places, these many of each kind are kept.
	mostLowOffsets = 1 << 14
	mostRunEnds    = 1 << 10
)

// A landmark is a lane of the input that is looked for in the padded array.
type landmark struct {
	start  []int
	hash   uint64
	varies bool // its cells are not all equal
	count  int  // lanes like it
}

// keys reads a box as lanes does, and gives a key for each cell.
func (f *finder) keys(a tensor.Array, box tensor.Box, axis int) ([]uint64, *buffer.Buffer) {
	items := f.lanes(a, box, axis)
	defer items.Release()
	keys, memory := buffer.BorrowOf[uint64](box.Shape.Cells())
	makeKeys(keys, items.Bytes(), a.DType)
	return keys, memory
}

// laneGroups cuts a box into groups of lanes that fit in a block, or into single
// lanes. Each group is given as its face.
func (f *finder) laneGroups(box tensor.Box, axis int) tensor.Partition {
	return tensor.Consecutive(box.Along(axis, 0, 1), f.in.Order, f.cellsAtOnce()/box.Shape[axis])
}

// hashLanes hashes the first n cells of each lane of a group.
func (f *finder) hashLanes(a tensor.Array, group tensor.Box, axis, n int) []uint64 {
	hashes := make([]uint64, group.Shape.Cells())
	for from := 0; from < n && !f.stopped(); from += f.cellsAtOnce() {
		count := min(f.cellsAtOnce(), n-from)
		keys, memory := f.keys(a, group.Along(axis, from, count), axis)
		for lane, hash := range hashes {
			for _, key := range keys[lane*count:][:count] {
				hash = hash*hashBase + key
			}
			hashes[lane] = hash
		}
		memory.Release()
	}
	return hashes
}

// hashWeights gives the weight of a key that has just left a window of n cells, and
// the sum of the weights within it.
func hashWeights(n int) (leaving, total uint64) {
	leaving = 1
	for range n {
		total += leaving
		leaving *= hashBase
	}
	return leaving, total
}

// landmark picks the lane that says most about where the input lies: one that varies,
// and of those the rarest.
func (f *finder) landmark(axis int) landmark {
	if known, ok := f.landmarks[axis]; ok {
		return known
	}
	n := f.in.Shape[axis]
	_, totalWeight := hashWeights(n)
	var kinds []landmark
	kindOf := map[uint64]int{}
	groups := f.laneGroups(tensor.Whole(f.in.Shape), axis)
	for i := 0; i < groups.Count() && len(kinds) < variedLanes && !f.stopped(); i++ {
		group := groups.At(i)
		hashes := f.hashLanes(f.in, group, axis, n)
		firsts, memory := f.keys(f.in, group, axis)
		kind := 0
		for lane, hash := range hashes {
			if lane == 0 || hash != hashes[lane-1] {
				var known bool
				kind, known = kindOf[hash]
				if !known {
					kind = len(kinds)
					kindOf[hash] = kind
					kinds = append(kinds, landmark{start: indexIn(group, tensor.C, lane), hash: hash, varies: hash != firsts[lane]*totalWeight})
				}
			}
			kinds[kind].count++
			if len(kinds) == variedLanes {
				break
			}
		}
		memory.Release()
	}
	best := landmark{start: make([]int, len(f.in.Shape))}
	for i, kind := range kinds {
		if i == 0 || kind.varies && !best.varies || kind.varies == best.varies && kind.count < best.count {
			best = kind
		}
	}
	f.landmarks[axis] = best
	return best
}

// offsets lists where the input may start on an axis, the likeliest first. The box is
// the padded array, less the sides of the later axes.
func (f *finder) offsets(box tensor.Box, axis int) []int {
	spare := box.Shape[axis] - f.in.Shape[axis]
	if spare < 0 {
		return nil
	}
	found := newOffsetSet(spare)
	if spare == 0 || f.in.Bytes() == 0 {
		var r run
		for offset := range min(spare, mostLowOffsets) {
			found.add(&r, offset)
		}
		found.add(&r, spare)
		found.endRun(r)
	} else {
		f.findLandmark(box, axis, found)
	}
	offsets := found.list()
	if found.lane != nil && !f.landmark(axis).varies {
		offsets = slices.Insert(offsets, 1, f.rampOffsets(found, axis)...)
	}
	if f.Widths != nil && !hasCrop(f.Widths) {
		offsets = slices.Insert(offsets, 0, f.Widths[axis][pad.Before])
	}
	return distinct(offsets)
}

// findLandmark slides a window along every lane that could be the landmark.
func (f *finder) findLandmark(box tensor.Box, axis int, found *offsetSet) {
	mark := f.landmark(axis)
	n := f.in.Shape[axis]
	spare := box.Shape[axis] - n
	for other, length := range f.in.Shape {
		if other != axis {
			box = box.Along(other, box.Start[other]+mark.start[other], max(box.Shape[other]-length+1, 0))
		}
	}
	if box.Shape.Cells() == 0 {
		return
	}
	leavingWeight, _ := hashWeights(n)
	groups := f.laneGroups(box, axis)
	for i := 0; i < groups.Count() && !f.stopped(); i++ {
		group := groups.At(i)
		hashes := f.hashLanes(f.padded, group, axis, n)
		runs := make([]run, len(hashes))
		for lane, hash := range hashes {
			if hash == mark.hash {
				found.add(&runs[lane], 0)
			}
		}
		for from := 0; from < spare && !f.stopped(); from += f.cellsAtOnce() {
			count := min(f.cellsAtOnce(), spare-from)
			leaving, leavingMemory := f.keys(f.padded, group.Along(axis, from, count), axis)
			entering, enteringMemory := f.keys(f.padded, group.Along(axis, from+n, count), axis)
			for lane, hash := range hashes {
				for j := range count {
					hash = hash*hashBase + entering[lane*count+j] - leaving[lane*count+j]*leavingWeight
					if hash == mark.hash {
						found.add(&runs[lane], from+j+1)
					}
				}
				hashes[lane] = hash
			}
			leavingMemory.Release()
			enteringMemory.Release()
		}
		for lane, r := range runs {
			found.endRun(r)
			if r.started && found.lane == nil {
				found.lane = indexIn(group, tensor.C, lane)
			}
		}
	}
}

// rampOffsets lists where an input with constant lanes starts if a side is a ramp of
// integers. Those are rounded down, so a ramp that falls by d to the edge reaches it a
// d-th of its width early.
func (f *finder) rampOffsets(found *offsetSet, axis int) []int {
	if !f.in.DType.IsInteger() {
		return nil
	}
	valueAt := func(i int) float64 {
		index := slices.Clone(found.lane)
		index[axis] = i
		return f.number(index).Re
	}
	length := f.padded.Shape[axis]
	spare := length - f.in.Shape[axis]
	edge := valueAt(found.first)
	falls := [2]float64{valueAt(0) - edge, valueAt(length-1) - edge}
	var offsets []int
	for end, sloping := range [2]int{found.first, spare - found.last} {
		if falls[end] < 2 {
			continue
		}
		least := int(float64(sloping-1) * falls[end] / (falls[end] - 1))
		for width := least; width <= least+2; width++ {
			offset := [2]int{width, spare - width}[end]
			if found.first <= offset && offset <= found.last {
				offsets = append(offsets, offset)
			}
		}
	}
	return offsets
}

// An offsetSet keeps the offsets at which a lane fits, in bounded memory. Repetitive
// data fits at evenly spaced offsets. Padding that does not go on with the pattern ends
// such a run, so the ends are what matters most.
type offsetSet struct {
	centre      int
	hasCentre   bool
	low         []bool
	ends        map[int]bool
	first, last int
	lane        []int // of the padded array: the first that fits
}

// A run is the latest evenly spaced offsets of one lane.
type run struct {
	started   bool
	last, gap int
}

func newOffsetSet(spare int) *offsetSet {
	return &offsetSet{centre: spare / 2, low: make([]bool, min(spare+1, mostLowOffsets)), ends: map[int]bool{}, first: spare, last: -1}
}

func (s *offsetSet) add(r *run, offset int) {
	if offset < len(s.low) {
		s.low[offset] = true
	}
	if offset == s.centre {
		s.hasCentre = true
	}
	if !r.started || offset-r.last != r.gap {
		s.first = min(s.first, offset)
		s.endRun(*r)
		s.addEnd(offset)
	}
	*r = run{started: true, last: offset, gap: offset - r.last}
}

func (s *offsetSet) endRun(r run) {
	if r.started {
		s.addEnd(r.last)
		s.addEnd(r.last - r.gap) // the padding's first cells may fit the pattern by chance
		s.last = max(s.last, r.last)
	}
}

func (s *offsetSet) addEnd(offset int) {
	isMiss := offset < len(s.low) && !s.low[offset]
	if len(s.ends) < mostRunEnds && !isMiss {
		s.ends[offset] = true
	}
}

// list gives the offsets, the likeliest first. Some may come twice.
func (s *offsetSet) list() []int {
	if s.last < 0 {
		return nil
	}
	var offsets []int
	if s.hasCentre {
		offsets = append(offsets, s.centre)
	}
	offsets = append(offsets, s.first, s.last)
	offsets = append(offsets, slices.Sorted(maps.Keys(s.ends))...)
	for offset, fits := range s.low {
		if fits {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// distinct drops the repeats from a list.
func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}
