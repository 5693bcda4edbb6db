package compare

import (
	"math"
	"math/bits"
	"slices"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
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
			// A power of two, so that bin can shift instead of dividing.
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

// bin is the position in Cells of a cell's bin.
func (h *Heat) bin(index []int) int {
	bin := 0
	for i, axis := range h.Axes {
		bin *= h.Size[i]
		if axis >= 0 {
			log2Per := bits.TrailingZeros(uint(h.Per[i]))
			bin += index[axis] >> log2Per
		}
	}
	return bin
}

func (h *Heat) raise(bin int, err float64) {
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

// addTo adds a line's mismatches to a map. It overwrites the room, which may hold the line's ranks.
func (l *line[R]) addTo(h *Heat, greatest R, room ranks[R]) {
	bin := h.bin(l.at(0))
	per, apart := h.Per[1], 1
	if l.axis == h.Axes[0] {
		per, apart = h.Per[0], h.Size[1]
	}
	isMapped := l.axis == h.Axes[0] || l.axis == h.Axes[1]
	if !isMapped || l.start&(per-1)+len(l.ranks) <= per {
		h.raise(bin, errorOf(greatest))
		return
	}
	// The line may cover only a part of its first and last bins.
	from := -l.start & (per - 1)
	to := len(l.ranks) - (len(l.ranks)-from)&(per-1)
	if from > 0 {
		addPart(h, bin, l.ranks[:from])
		bin += apart
	}
	if to < len(l.ranks) {
		addPart(h, h.bin(l.at(to)), l.ranks[to:])
	}
	peaks := l.ranks[from:to]
	for ; per > 1; per /= 2 {
		peaks = peaks.halve(room)
	}
	addPeaks(h, bin, apart, peaks)
}

func addPart[R simd.Rank](h *Heat, bin int, part ranks[R]) {
	if mismatched, greatest := part.survey(); mismatched > 0 {
		h.raise(bin, errorOf(greatest))
	}
}

// addPeaks adds a rank to each of some bins that lie some way apart.
func addPeaks[R simd.Rank](h *Heat, bin, apart int, peaks ranks[R]) {
	done := 0
	if apart == 1 && len(peaks) > 0 {
		done = simd.RaiseHeat(h.Cells[bin:], peaks, leastHeat, mostHeat)
	}
	for i := done; i < len(peaks); i++ {
		if isError(peaks[i]) {
			h.raise(bin+i*apart, errorOf(peaks[i]))
		}
	}
}

// swapAxes makes what runs down run across, in an empty map. A worker's map runs across in the
// direction of its lines, so that their bins are neighbours.
func (h *Heat) swapAxes() {
	slices.Reverse(h.Axes[:])
	slices.Reverse(h.Size[:])
	slices.Reverse(h.Per[:])
}

// restoreAxes undoes any swapAxes, once the map has been filled.
func (h *Heat) restoreAxes() {
	if h.Axes[0] <= h.Axes[1] {
		return
	}
	const item = 4
	shape := tensor.Shape{h.Size[1], h.Size[0]}
	cells := make([]float32, len(h.Cells))
	dst := tensor.NewView(tensor.Packed(shape, tensor.C, item), buffer.BytesOf(cells))
	src := tensor.NewView(tensor.Packed(shape, tensor.Fortran, item), buffer.BytesOf(h.Cells))
	tensor.Copy(dst, src)
	h.Cells = cells
	h.swapAxes()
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
	for row := range h.Size[0] {
		cells := h.Cells[row*h.Size[1]:][:h.Size[1]]
		bins := small.Cells[row/by[0]*small.Size[1]:]
		for column := range small.Size[1] {
			for _, heat := range cells[column*by[1] : min((column+1)*by[1], len(cells))] {
				if heat > bins[column] {
					bins[column] = heat
				}
			}
		}
	}
	return small
}
