package pad

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// medianCellSize is the size of a cell while its lane is held: as float32 where
// that is exact, and otherwise as float64, which keeps the order.
func medianCellSize(d dtype.Type) int {
	if d.Size <= 2 || d.IsFloating() && d.Size == 4 {
		return 4
	}
	return max(8, d.Size)
}

func (w window) median(results []byte) error {
	if medianCellSize(w.dtype)/w.parts() == 4 {
		return median[float32](w, results)
	}
	return median[float64](w, results)
}

// median is NumPy's: the mean of the middle one or two cells, or else a NaN of the lane.
func median[F dtype.Real](w window, results []byte) error {
	parts, count := w.parts(), w.outer*w.inner
	cells, memory := buffer.BorrowOf[F](count * w.count * parts)
	defer memory.Release()
	if err := gatherLanes[F](w, memory.Bytes()); err != nil {
		return err
	}
	sums, sumMemory := buffer.BorrowOf[float64](count * parts)
	defer sumMemory.Release()
	middle, single := 2-w.count%2, w.dtype.IsShortFloat()
	add := func(low, high F) float64 {
		sum := 0 + float64(low) // as in NumPy, -0 becomes +0
		if middle == 2 {
			sum += float64(high)
		}
		if single {
			return float64(float32(sum))
		}
		return sum
	}
	if parts == 1 {
		for i := range sums {
			sums[i] = add(middleReals(cells[i*w.count:][:w.count]))
		}
		storeMeans(results, sums, middle, w.dtype)
		return nil
	}
	for i, lane := range slices.Collect(slices.Chunk(buffer.Cast[[2]F](memory.Bytes()), w.count)) {
		if nan := slices.IndexFunc(lane, hasNaN); nan >= 0 {
			buffer.Cast[[2]F](results)[i] = lane[nan]
			continue
		}
		slices.SortFunc(lane, compareComplex)
		low, high := lane[(w.count-1)/2], lane[w.count/2]
		storeMeans(results[i*w.dtype.Size:], append(sums[:0], add(low[0], high[0]), add(low[1], high[1])), middle, w.dtype)
	}
	return nil
}

// gatherLanes lays the window's lanes end to end, as floats.
func gatherLanes[F dtype.Real](w window, memory []byte) error {
	size := medianCellSize(w.dtype)
	whole := tensor.Packed(tensor.Shape{w.outer, w.inner, w.count}, tensor.C, size)
	return w.scan(func(items []byte, from, count int) {
		asFloats(items, w.dtype, func(values []F) {
			rows := tensor.Layout{
				Shape:   tensor.Shape{w.outer, w.inner, count},
				Strides: []int{count * w.inner * size, size, w.inner * size},
				Item:    size,
			}
			tensor.Copy(tensor.View{Layout: whole.Slice(2, from, count), Data: memory},
				tensor.View{Layout: rows, Data: buffer.BytesOf(values)})
		})
	})
}

// middleReals returns the two middle values, which are one for an odd count. It
// reorders the lane.
func middleReals[F dtype.Real](lane []F) (low, high F) {
	for _, v := range lane {
		if math.IsNaN(float64(v)) {
			return v, v
		}
	}
	k := len(lane) / 2
	selectNth(lane, k)
	if low, high = lane[k], lane[k]; len(lane)%2 == 0 {
		low = lane[0]
		for _, v := range lane[:k] {
			if v > low {
				low = v
			}
		}
	}
	return low, high
}

// selectNth moves the value of rank k to x[k], and none greater before it. Random
// pivots keep every input from being slow; the result does not depend on them.
func selectNth[F dtype.Real](x []F, k int) {
	const few = 8
	for len(x) > few {
		a, b, c := x[rand.IntN(len(x))], x[rand.IntN(len(x))], x[rand.IntN(len(x))]
		pivot := max(min(a, b), min(max(a, b), c))
		split := partition(x, pivot)
		if split == 0 { // the pivot is the least: set all its equals aside
			if split = partitionEquals(x, pivot); k < split {
				return
			}
		}
		if k < split {
			x = x[:split]
		} else {
			x, k = x[split:], k-split
		}
	}
	for i := 1; i < len(x); i++ {
		for j := i; j > 0 && x[j] < x[j-1]; j-- {
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// partition moves the values below the pivot to the front and counts them. It
// swaps every time, since a branch here would be mispredicted half the time.
func partition[F dtype.Real](x []F, pivot F) (below int) {
	for i, v := range x {
		x[i], x[below] = x[below], v
		below += oneIf(v < pivot)
	}
	return below
}

func partitionEquals[F dtype.Real](x []F, least F) (equal int) {
	for i, v := range x {
		x[i], x[equal] = x[equal], v
		equal += oneIf(v <= least)
	}
	return equal
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
