package compare

import "slices"

// passed stands in place of the error of a cell that matches. It is below every real error.
var passed = Distance{High: -1}

// failures gathers the errors of a chunk's cells, as their values are judged.
type failures struct {
	// errs has each cell's greatest error, or passed. It ends with the last cell that failed.
	errs []Distance

	perCell int // how many values of the current field each cell has
	first   int // the value, within the chunk, from which positions count
}

// add notes the error of the value at a position.
func (f *failures) add(i int, err Distance) {
	cell := f.first + i
	if f.perCell > 1 { // dividing is slow
		cell /= f.perCell
	}
	f.passUpTo(cell + 1)
	if err.exceeds(f.errs[cell]) {
		f.errs[cell] = err
	}
}

// addRun notes the errors of the values from a position on.
func (f *failures) addRun(i int, errs []float64) {
	cell := f.first + i
	if f.perCell > 1 || cell != len(f.errs) {
		for k, err := range errs {
			f.add(i+k, Distance{High: err})
		}
		return
	}
	f.errs = slices.Grow(f.errs, len(errs))[:cell+len(errs)]
	run := f.errs[cell:][:len(errs)]
	for k, err := range errs {
		run[k] = Distance{High: err}
	}
}

func (f *failures) passUpTo(cells int) {
	for len(f.errs) < cells {
		f.errs = append(f.errs, passed)
	}
}
