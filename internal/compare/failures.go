package compare

import (
	"slices"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// passed stands in place of the error of a cell that matches. It is below every real error.
var passed = Distance{High: simd.Passed}

// failures has the error of each of some cells or values, or passed.
type failures struct {
	highs []float64
	lows  []float64 // empty while all are zero, as they are but for huge integers
}

// reset makes room for a number of errors, which are all still to be set.
func (f *failures) reset(count int) {
	f.highs = slices.Grow(f.highs[:0], count)[:count]
	f.lows = f.lows[:0]
}

func (f *failures) at(i int) Distance {
	if len(f.lows) == 0 {
		return Distance{High: f.highs[i]}
	}
	return Distance{f.highs[i], f.lows[i]}
}

func (f *failures) set(i int, err Distance) {
	f.highs[i] = err.High
	if len(f.lows) == 0 && err.Low != 0 {
		f.lows = append(f.lows, make([]float64, len(f.highs))...)
	}
	if len(f.lows) > 0 {
		f.lows[i] = err.Low
	}
}

// pass says that a number of cells from a position on have passed.
func (f *failures) pass(from, count int) {
	highs := f.highs[from:][:count]
	highs[0] = passed.High
	for done := 1; done < count; done *= 2 {
		copy(highs[done:], highs[:done])
	}
}

// spread moves the errors of the cells where a mask is true to their places among all its cells.
func (f *failures) spread(mask []byte) {
	f.highs = spread(f.highs, mask, passed.High)
	if len(f.lows) > 0 {
		f.lows = spread(f.lows, mask, 0)
	}
}

func spread(values []float64, mask []byte, filler float64) []float64 {
	left := len(values)
	values = slices.Grow(values, len(mask)-left)[:len(mask)]
	for i, isTrue := range slices.Backward(mask) {
		if isTrue == 0 {
			values[i] = filler
		} else {
			left--
			values[i] = values[left]
		}
	}
	return values
}

func (f *failures) ranks() ranks[int64] { return buffer.Cast[int64](buffer.BytesOf(f.highs)) }
