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
	h := &Heat{Axes: [2]int{-1, -1}, Size: [2]int{1, 1}, Per: [2]int{1, 1}}
	for _, longerThan := range []int{channels, 1, -1} {
		found := [2]int{-1, -1}
		for axis, n := range shape {
			if n > longerThan {
				found = [2]int{found[1], axis}
			}
		}
		if h.Axes = found; found[0] >= 0 {
			break
		}
	}
	for i, axis := range h.Axes {
		if axis >= 0 && shape[axis] > 0 {
			h.Per[i] = 1 << bits.Len(uint(shape[axis]-1)/maxHeatSide) // so that add need not divide
			h.Size[i] = (shape[axis]-1)/h.Per[i] + 1
		}
	}
	h.Cells = make([]float32, h.Size[0]*h.Size[1])
	return h
}

func (h *Heat) add(index []int, err float64) {
	bin := 0
	for i := range h.Axes {
		if bin *= h.Size[i]; h.Axes[i] >= 0 {
			bin += index[h.Axes[i]] >> bits.TrailingZeros(uint(h.Per[i]))
		}
	}
	if err < float64(h.Cells[bin]) {
		return
	}
	heat := float32(err)
	switch {
	case err < 1e-37:
		heat = 1e-37
	case !(err <= math.MaxFloat64):
		heat = float32(math.Inf(1))
	case err > 1e38:
		heat = 1e38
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
		by[i] = (n-1)/most[i] + 1
		small.Size[i], small.Per[i] = (n-1)/by[i]+1, h.Per[i]*by[i]
	}
	small.Cells = make([]float32, small.Size[0]*small.Size[1])
	for i, v := range h.Cells {
		bin := &small.Cells[i/h.Size[1]/by[0]*small.Size[1]+i%h.Size[1]/by[1]]
		*bin = max(*bin, v)
	}
	return small
}
