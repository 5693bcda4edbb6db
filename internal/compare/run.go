package compare

import (
	"math"
	"slices"
)

// A run is mismatches that follow each other along the fastest axis, after the report's list is full.
// Where they lie follows from the run's ends, so they need not be located one by one.

// shortestRun is the fewest mismatches that are cheaper to note together.
const shortestRun = 4

func leadingMismatches(errs []Distance) []Distance {
	for i, err := range errs {
		if err.High < 0 {
			return errs[:i]
		}
	}
	return errs
}

// noteRun adds a run to the findings, and moves index from its first cell to its last.
// It returns the position in the run of the new worst mismatch, or -1 if there is none.
func (w *worker) noteRun(index []int, axis int, run []Distance) int {
	found, shape := &w.found, w.got.Shape
	first, last := index[axis], index[axis]+len(run)-1

	worst := found.Heat.addRun(index, axis, run)
	index[axis] = first + worst
	if found.Worst.beatenBy(run[worst], index) {
		found.Worst.Error = run[worst]
		found.Worst.Index = append(found.Worst.Index[:0], index...)
	} else {
		worst = -1
	}

	middle := (shape[axis] - 1) / 2
	index[axis] = min(max(middle, first), last)
	found.deepest = max(found.deepest, w.depth(index))

	if border := w.opt.Border; border != nil {
		found.InBorder += len(run)
		from, to := max(first, border[axis][0]), min(last+1, shape[axis]-border[axis][1])
		index[axis] = from
		if from < to && !shape.InBorder(index, border) {
			found.InBorder -= to - from
		}
	}

	found.Mismatched += len(run)
	index[axis] = first
	found.enclose(index)
	index[axis] = last
	found.enclose(index)
	return worst
}

// addRun adds a run that starts at index, and returns the position of its first worst error.
// It changes index on the run's axis.
func (h *Heat) addRun(index []int, axis int, run []Distance) (worst int) {
	first := index[axis]
	perBin := first + len(run) // along an axis that the map lacks, all cells share a bin
	if i := slices.Index(h.Axes[:], axis); i >= 0 {
		perBin = h.Per[i]
	}
	end := perBin - first%perBin
	for from := 0; from < len(run); from, end = end, end+perBin {
		bin := run[from:min(end, len(run))]
		var greatestBits uint64
		for _, err := range bin {
			greatestBits = max(greatestBits, magnitudeBits(err.High)) // NaN wins, as it does in exceeds
		}
		greatest := math.Float64frombits(greatestBits)
		index[axis] = first + from
		h.add(index, greatest)
		if greatest < run[worst].High {
			continue
		}
		for i, err := range bin {
			if err.exceeds(run[worst]) {
				worst = from + i
			}
		}
	}
	return worst
}
