package dtype

import (
	"math"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// convertNumber is the definition of the conversion of one native number.
func convertNumber(dst []byte, to Type, src []byte, from Type) error {
	return to.putNumber(dst, from.Number(src))
}

// convertNumbers passes whole slices through float64. It then does again with
// convertNumber the few values for which that may be wrong, or which may not fit.
func convertNumbers(dst []byte, to Type, src []byte, from Type) error {
	if (to.Kind == Complex) != (from.Kind == Complex) {
		return convertEach(dst, to, src, from, convertNumber)
	}
	partsPerItem := from.Size / from.Part().Size
	values, memory := buffer.BorrowOf[float64](len(src) / from.Part().Size)
	defer memory.Release()
	Widen(values, src, from)
	Narrow(dst, values, to)

	least, greatest := safeRange(to, from)
	mustBeWhole := to.IsInteger() && !from.IsInteger()
	for part := 0; ; part++ {
		part += countSafe(values[part:], least, greatest, mustBeWhole)
		if part == len(values) {
			return nil
		}
		i := part / partsPerItem
		if err := convertEach(itemAt(dst, i, to.Size), to, itemAt(src, i, from.Size), from, convertNumber); err != nil {
			return err
		}
	}
}

// countSafe counts the leading values that are within a range, and whole if they must be.
func countSafe(values []float64, least, greatest float64, mustBeWhole bool) int {
	count := 0
	if !mustBeWhole {
		count = simd.CountBetween(values, least, greatest)
	}
	for _, v := range values[count:] {
		if !(v >= least && v <= greatest) || mustBeWhole && v != math.Floor(v) {
			break
		}
		count++
	}
	return count
}

// safeRange bounds the widened values that are certain to be exact, and within to's range.
func safeRange(to, from Type) (least, greatest float64) {
	if to.IsInteger() {
		var beyond float64
		least, beyond = to.integerRange()
		greatest = math.Nextafter(beyond, 0)
	} else {
		format := to.FloatFormat()
		greatest = format.decode(format.greatest)
		least = -greatest
	}
	if from.IsInteger() {
		const neverRounded = 1<<53 - 1 // no other integer widens to this or to less
		return max(least, -neverRounded), min(greatest, neverRounded)
	}
	return least, greatest
}
