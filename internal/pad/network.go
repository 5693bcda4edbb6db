package pad

import (
	"math/bits"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// This file finds the medians of short lanes with a sorting network: a fixed list of
// exchanges, each of which puts two cells in order. The list does not depend on the
// values, so vectors can take many lanes through it together.

// suitsNetwork reports whether a network beats selecting in each lane. Its cost for each
// cell grows with the length of a lane.
func (s sample) suitsNetwork() bool {
	const longestLaneBytes, fewestLanes = 8 << 10, 8
	isShort := s.count*medianCellSize(s.dtype) <= longestLaneBytes
	return simd.Enabled() && s.dtype.Kind != dtype.Complex && isShort && s.laneCount() >= fewestLanes
}

// medianNetwork puts the middle one or two of n cells in their sorted places.
func medianNetwork(n int) []simd.Exchange {
	needed := make([]bool, n)
	needed[(n-1)/2], needed[n/2] = true, true
	var network []simd.Exchange
	for _, e := range slices.Backward(sortingNetwork(n)) {
		if needed[e.Low] || needed[e.High] {
			needed[e.Low], needed[e.High] = true, true
			network = append(network, e)
		}
	}
	slices.Reverse(network)
	return network
}

// sortingNetwork is Batcher's odd-even merge sort. It merges sorted runs of 1, 2, 4 and
// more cells in pairs, by exchanges over distances that halve.
func sortingNetwork(n int) []simd.Exchange {
	var network []simd.Exchange
	for run := 1; run < n; run *= 2 {
		mergedBits := bits.Len(uint(run))
		for distance := run; distance > 0; distance /= 2 {
			for first := distance % run; first+distance < n; first += 2 * distance {
				for low := first; low < min(first+distance, n-distance); low++ {
					high := low + distance
					if low>>mergedBits == high>>mergedBits { // both are in one pair of runs
						network = append(network, simd.Exchange{Low: uint16(low), High: uint16(high)})
					}
				}
			}
		}
	}
	return network
}

func mediansByNetwork[F dtype.Real](s sample, results []byte) error {
	// A row has one cell of every lane. Rows that are an odd number of cache lines apart
	// do not evict each other.
	size := medianCellSize(s.dtype)
	lines := tensor.CeilDiv(s.laneCount()*size, simd.ExchangeBytes)
	rowBytes := (lines + 1 - lines%2) * simd.ExchangeBytes
	held := tensor.NewBlock(tensor.Whole(tensor.Shape{s.count, rowBytes / size}), tensor.C, size)
	defer held.Release()
	byLane := tensor.Layout{
		Shape:   tensor.Shape{s.slabCount, s.rowLength, s.count},
		Strides: []int{s.rowLength * size, size, rowBytes},
		Item:    size,
	}
	if err := gatherLanes[F](s, held.With(byLane)); err != nil {
		return err
	}
	cells, stride := buffer.Cast[F](held.Bytes()), rowBytes/size
	simd.RunNetwork(cells, s.laneCount(), stride, s.network())

	sums, memory := buffer.BorrowOf[float64](s.laneCount())
	defer memory.Release()
	middle := s.middle()
	lows, highs := cells[(s.count-1)/2*stride:], cells[s.count/2*stride:]
	for i := range sums {
		sums[i] = middle.sum(float64(lows[i]), float64(highs[i]))
	}
	storeMeans(results, sums, middle.count, s.dtype)
	return nil
}
