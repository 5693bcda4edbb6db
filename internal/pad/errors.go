package pad

import (
	"fmt"

	"example.com/tpad.git/internal/dtype"
)

// These errors have types so that a caller can say which of its own options to change.

// An EmptyAxisError refuses to pad an axis that has no cells in a mode that needs some.
type EmptyAxisError struct {
	Axis int
	Mode Mode
}

func (e *EmptyAxisError) Error() string {
	return fmt.Sprintf("axis %d: it is empty, so mode %s has nothing to pad from", e.Axis, e.Mode)
}

// A NoCellsError refuses a statistic of no cells.
type NoCellsError struct {
	Axis  int
	Mode  Mode
	DType dtype.Type
}

func (e *NoCellsError) Error() string {
	return fmt.Sprintf("axis %d: a statistic length of 0 %s", e.Axis, e.Consequence())
}

// Consequence says what goes wrong with no cells.
func (e *NoCellsError) Consequence() string {
	if e.Mode == Maximum || e.Mode == Minimum {
		return fmt.Sprintf("leaves no cells to take the %s of", e.Mode)
	}
	return fmt.Sprintf("makes the %s NaN, which %v cannot hold", e.Mode, e.DType)
}

// A ValuesError refuses the Values of one side.
type ValuesError struct {
	Axis, End int
	Err       error
}

func (e *ValuesError) Error() string { return fmt.Sprintf("the values for axis %d: %v", e.Axis, e.Err) }

// An OverflowError refuses an axis that is longer than any can be.
type OverflowError struct{ Axis int }

func (e *OverflowError) Error() string {
	return fmt.Sprintf("axis %d is too large: its length overflows the limit of 2^63-1", e.Axis)
}
