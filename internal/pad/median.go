package pad

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// sortsAsFloat32 reports whether float32 holds every value of a dtype, or of its parts.
// The others are held as float64, which may round them but keeps their order.
func sortsAsFloat32(d dtype.Type) bool { return d.IsShortFloat() || d.IsInteger() && d.Size <= 2 }

// medianCellSize is the size of a cell while its lane is held.
func medianCellSize(d dtype.Type) int {
	floats := floatsIn(d)
	if sortsAsFloat32(d) {
		return 4 * floats
	}
	return 8 * floats
}

// heldLanes is how many lanes a median can hold at once.
func (s statistic) heldLanes() int {
	return s.scope.Budget().LaneBytes() / medianCellSize(s.dtype) / max(s.count, 1)
}

// medianNeighbours is how many of some neighbouring lanes to reduce together. Each group
// is a pass over the file, so a few passes over many lanes can beat one over each few.
func (s statistic) medianNeighbours(neighbours int) int {
	const passesOfASearch = 8 // allowing for their being slower
	inPasses := min(neighbours, lanesPerPass)
	if s.heldLanes()*passesOfASearch < inPasses {
		return inPasses
	}
	return min(neighbours, s.heldLanes())
}

// median is NumPy's: the mean of the middle one or two cells, or else a NaN of the lane.
func (s sample) median(results []byte) error {
	switch canHold := s.laneCount() <= s.heldLanes(); {
	case !canHold && s.dtype.Kind == dtype.Complex:
		return s.complexMediansInPasses(results)
	case !canHold:
		return s.realMediansInPasses(results)
	case sortsAsFloat32(s.dtype):
		return median[float32](s, results)
	}
	return median[float64](s, results)
}

func median[F dtype.Real](s sample, results []byte) error {
	if s.suitsNetwork() {
		return mediansByNetwork[F](s, results)
	}
	held := tensor.NewBlock(tensor.Whole(tensor.Shape{s.slabCount, s.rowLength, s.count}), tensor.C, medianCellSize(s.dtype))
	defer held.Release()
	if err := gatherLanes[F](s, held.View); err != nil {
		return err
	}
	if s.dtype.Kind == dtype.Complex {
		complexMedians(s, buffer.Cast[[2]F](held.Bytes()), results)
	} else {
		realMedians(s, buffer.Cast[F](held.Bytes()), results)
	}
	return nil
}

// gatherLanes copies the sample as floats into a view whose axes are slab, lane and cell.
func gatherLanes[F dtype.Real](s sample, held tensor.View) error {
	return s.scan(func(c chunk) {
		asFloats(c.items, s.dtype, func(values []F) {
			c.inTurn(func() {
				tensor.Copy(held.With(held.Slice(2, c.from, c.count)), rowsByLane(s, values, c.count))
			})
		})
	})
}

// rowsByLane sees some loaded rows of the sample with the axes slab, lane and cell.
func rowsByLane[T any](s sample, values []T, count int) tensor.View {
	bytes := buffer.BytesOf(values)
	size := len(bytes) / (s.laneCount() * count)
	layout := tensor.Layout{
		Shape:   tensor.Shape{s.slabCount, s.rowLength, count},
		Strides: []int{count * s.rowLength * size, size, s.rowLength * size},
		Item:    size,
	}
	return tensor.NewView(layout, bytes)
}

func realMedians[F dtype.Real](s sample, cells []F, results []byte) {
	sums, memory := buffer.BorrowOf[float64](s.laneCount())
	defer memory.Release()
	middle := s.middle()
	for i := range sums {
		low, high := middleReals(cells[i*s.count:][:s.count])
		sums[i] = middle.sum(float64(low), float64(high))
	}
	storeMeans(results, sums, middle.count, s.dtype)
}

func complexMedians[F dtype.Real](s sample, cells [][2]F, results []byte) {
	middle, sums := s.middle(), make([]float64, 2)
	parts, memory := buffer.BorrowOf[F](s.count)
	defer memory.Release()
	for i := range s.laneCount() {
		lane := cells[i*s.count:][:s.count]
		if nan := slices.IndexFunc(lane, hasNaN); nan >= 0 {
			buffer.Cast[[2]F](results)[i] = lane[nan]
			continue
		}
		high := complexOfRank(lane, s.count/2, parts)
		low := high
		if middle.count == 2 {
			low = complexOfRank(lane, s.count/2-1, parts)
		}
		for part := range sums {
			sums[part] = middle.sum(float64(low[part]), float64(high[part]))
		}
		storeMeans(results[i*s.dtype.Size:], sums, middle.count, s.dtype)
	}
}

// complexOfRank selects among the real parts, and then among the imaginary parts of the
// cells that tie. It overwrites parts, which is as long as the lane.
func complexOfRank[F dtype.Real](lane [][2]F, k int, parts []F) [2]F {
	for i, z := range lane {
		parts[i] = z[0]
	}
	selectNth(parts, k)
	re, below, tied := parts[k], 0, parts[:0]
	for _, z := range lane {
		below += oneIf(z[0] < re)
		if z[0] == re {
			tied = append(tied, z[1])
		}
	}
	selectNth(tied, k-below)
	return [2]F{re, tied[k-below]}
}

// middleCells says how the middle of a sorted lane is summed.
type middleCells struct {
	count     int // 1 or 2
	inFloat32 bool
}

func (s sample) middle() middleCells { return middleCells{2 - s.count%2, s.dtype.IsShortFloat()} }

func (m middleCells) sum(low, high float64) float64 {
	sum := 0 + low // NumPy starts from +0, which turns -0 into +0
	if m.count == 2 {
		sum += high
	}
	if m.inFloat32 {
		return float64(float32(sum))
	}
	return sum
}

// middleReals returns the two middle values, which are the same for an odd count. If
// the lane has a NaN, both are that. It reorders the lane.
func middleReals[F dtype.Real](lane []F) (low, high F) {
	for _, v := range lane {
		if math.IsNaN(float64(v)) {
			return v, v
		}
	}
	k := len(lane) / 2
	selectNth(lane, k)
	if len(lane)%2 == 1 {
		return lane[k], lane[k]
	}
	low = lane[0]
	for _, v := range lane[:k] {
		if v > low {
			low = v
		}
	}
	return low, lane[k]
}
