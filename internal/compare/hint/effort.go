package hint

import "example.com/tpad.git/internal/compare"

// Effort is counted, and not timed, so that a pair gets the same hint on every run. Its unit is
// the time that comparing one byte takes.
const (
	axisCost  = 64       // of finding a cell, or of making a candidate, for each axis
	pageCost  = 8 << 10  // of reading one page
	startCost = 32 << 10 // of starting a comparison

	// This much takes a few milliseconds, and is spent on arrays of any size. Small ones are
	// then searched in full.
	negligible = 16 << 20
)

// effort is what a search has spent, and may spend.
type effort struct {
	item                 int // the bytes that comparing a cell counts for
	step                 int // the cost of one cell or candidate
	probing, mostProbing int // on single cells, for the current kind of hint
	reading, mostReading int // on comparisons that came to nothing
}

// newEffort keeps nearly all of one comparison for the last candidate, which may fail at its last cell.
func newEffort(q Question) effort {
	e := effort{item: max(q.Got.DType.Size, q.Want.DType.Size)}
	e.step = axisCost*max(len(q.Got.Shape), len(q.Want.Shape)) + e.item
	comparison := q.Want.Shape.Cells() * e.item
	e.mostProbing = max(negligible, comparison/32)
	e.mostReading = max(negligible, comparison/16)
	if q.Result.Reason == compare.Shape {
		// No cell has been compared yet, so nothing tells where a sparse array's values lie.
		// That first comparison is the search's to make.
		e.mostReading = max(negligible, comparison)
	}
	return e
}

func (e *effort) isSpent() bool { return e.probing > e.mostProbing || e.reading > e.mostReading }
