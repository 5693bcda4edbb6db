package compare

import (
	"math"
	"math/bits"

	"example.com/tpad.git/internal/tensor"
)

// maxHeatSide is the most bins along a side of a Heat.
const maxHeatSide = 512

// A Heat is the array seen along all axes but two, and shrunk. Each bin has the
// worst error of its cells, so one bad cell in a huge array still shows.
type Heat struct {
	Axes [2]int // down and across; -1 where the array has too few
	Size [2]int // bins
	Per  [2]int // cells to a bin
	// Cells is row after row of bins: 0 for no mismatch, +Inf for an error that
	// is infinite or has no size.
	Cells []float32
}

// NewHeat returns an empty map of the last two axes that look like directions in space.
func NewHeat(shape tensor.Shape) *Heat {
	h := &Heat{Axes: heatAxes(shape), Size: [2]int{1, 1}, Per: [2]int{1, 1}}
	for i, axis := range h.Axes {
		if axis >= 0 && shape[axis] > 0 {
			// A power of two, so that add can shift instead of dividing.
			h.Per[i] = powerOfTwoAtLeast(tensor.CeilDiv(shape[axis], maxHeatSide))
			h.Size[i] = tensor.CeilDiv(shape[axis], h.Per[i])
		}
	}
	h.Cells = make([]float32, h.Size[0]*h.Size[1])
	return h
}

func powerOfTwoAtLeast(n int) int { return 1 << bits.Len(uint(n-1)) }

// heatAxes picks the last two axes that are too long for channels. Failing that it
// picks the last two longer than one cell, and then any.
func heatAxes(shape tensor.Shape) [2]int {
	var axes [2]int
	for _, shortest := range []int{maxChannels + 1, 2, 0} {
		axes = [2]int{-1, -1}
		for axis, n := range shape {
			if n >= shortest {
				axes = [2]int{axes[1], axis}
			}
		}
		if axes[0] >= 0 {
			break
		}
	}
	return axes
}

// Finite errors are kept within this range, so that as float32s none is 0 or +Inf.
const leastHeat, mostHeat = 1e-37, 1e38

func (h *Heat) add(index []int, err float64) {
	bin := 0
	for i := range h.Axes {
		bin *= h.Size[i]
		if h.Axes[i] >= 0 {
			log2Per := bits.TrailingZeros(uint(h.Per[i]))
			bin += index[h.Axes[i]] >> log2Per
		}
	}
	if err < float64(h.Cells[bin]) {
		return
	}
	heat := float32(err)
	switch {
	case err < leastHeat:
		heat = leastHeat
	case math.IsNaN(err) || err > math.MaxFloat64:
		heat = float32(math.Inf(1))
	case err > mostHeat:
		heat = mostHeat
	}
	if heat > h.Cells[bin] {
		h.Cells[bin] = heat
	}
}

// Shrink returns a coarser map, of at most the given rows and columns.
func (h *Heat) Shrink(most [2]int) *Heat {
	small := &Heat{Axes: h.Axes}
	var by [2]int
	for i, n := range h.Size {
		by[i] = tensor.CeilDiv(n, most[i])
		small.Size[i] = tensor.CeilDiv(n, by[i])
		small.Per[i] = h.Per[i] * by[i]
	}
	small.Cells = make([]float32, small.Size[0]*small.Size[1])
	for i, v := range h.Cells {
		row, column := i/h.Size[1], i%h.Size[1]
		bin := row/by[0]*small.Size[1] + column/by[1]
		small.Cells[bin] = max(small.Cells[bin], v)
	}
	return small
}
