package pad

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// This file finds the maximum or minimum of the types that the processor compares. A tie
// of +0 and -0 goes to the last, as in NumPy across rows, and the first NaN is kept.

// A picker chooses the greater of two numbers, or the lesser.
type picker[T ordered] struct{ least, isFloat bool }

func foldOrdered[T ordered](s sample, results []byte) error {
	p := picker[T]{least: s.mode == Minimum, isFloat: s.dtype.Kind == dtype.Float}
	const wideRowBytes, stretchBytes = 1024, 2048
	if !simd.Enabled() || s.rowLength*s.dtype.Size >= wideRowBytes {
		return fold(s, results, p.keepRows)
	}
	return s.scan(func(c chunk) {
		values := buffer.Cast[T](c.items)
		short, rowCount := values, c.count
		stretchRows := stretchBytes / (s.rowLength * s.dtype.Size)
		if rowCount > 2*stretchRows {
			folded, memory := buffer.BorrowOf[T](s.laneCount() * stretchRows)
			defer memory.Release()
			p.foldSlabs(folded, values, s.slabCount)
			short, rowCount = folded, stretchRows
		}
		room, memory := buffer.BorrowOf[T](len(short) + s.laneCount())
		defer memory.Release()
		winners := p.halveSlabs(room, short, s.slabCount, rowCount, s.rowLength)
		if p.isFloat {
			settleTies(winners, values, c.count, s.rowLength)
		}
		keepWinners(c, buffer.Cast[T](results), winners, p.keepRows)
	})
}

// foldSlabs picks among the stretches of each long slab, leaving one stretch of each in dst.
// A stretch stays in the L1 cache, and half of a slab would not. The last may overlap the one before.
func (p picker[T]) foldSlabs(dst, values []T, slabCount int) {
	stretch, slabSize := len(dst)/slabCount, len(values)/slabCount
	for i := range slabCount {
		best, slab := dst[i*stretch:][:stretch], values[i*slabSize:][:slabSize]
		copy(best, slab[slabSize-stretch:])
		p.keepRows(best, slab[:(slabSize-1)/stretch*stretch])
	}
}

// halveSlabs picks between the two halves of every slab until each has one row. That
// fills the processor's vectors however narrow the rows are. The middle row of an odd
// number is in both halves. The room must hold one more row for each slab than the values.
func (p picker[T]) halveSlabs(room, values []T, slabCount, rowCount, rowLength int) []T {
	firstSize := slabCount * rowLength * ((rowCount + 1) / 2)
	dst, spare := room[:firstSize], room[firstSize:]
	for rowCount > 1 {
		half := (rowCount + 1) / 2
		runs := simd.Runs{Count: slabCount, Length: half * rowLength, Stride: rowCount * rowLength}
		a, b := values, values[runs.Stride-runs.Length:]
		for run := p.pickVectors(dst, a, b, runs); run < runs.Count; run++ {
			winners := dst[run*runs.Length:][:runs.Length]
			copy(winners, a[run*runs.Stride:])
			p.keepPlainly(winners, b[run*runs.Stride:][:runs.Length])
		}
		values, rowCount = dst, half
		dst, spare = spare, dst
	}
	return values[:slabCount*rowLength]
}

// settleTies looks again at the lanes whose winner is a zero or NaN. Folding and halving
// take the cells out of order, which shows only among those.
func settleTies[T ordered](winners, values []T, rowCount, rowLength int) {
	for lane, winner := range winners {
		if winner != 0 && !isNaN(winner) {
			continue
		}
		at := lane/rowLength*rowCount*rowLength + lane%rowLength
		if winner == 0 {
			at += (rowCount - 1) * rowLength
			for values[at] != 0 {
				at -= rowLength
			}
		} else {
			for !isNaN(values[at]) {
				at += rowLength
			}
		}
		winners[lane] = values[at]
	}
}

func isNaN[T ordered](v T) bool { return v != v }

func (p picker[T]) pickVectors(dst, a, b []T, runs simd.Runs) int {
	if p.least {
		return simd.Least(dst, a, b, runs)
	}
	return simd.Greatest(dst, a, b, runs)
}

// keepRows updates a row of results with the rows that follow it.
func (p picker[T]) keepRows(best, rows []T) {
	if len(best) == 1 {
		best[0] = p.bestOfLane(best[0], rows)
		return
	}
	n := len(best)
	for ; !simd.Enabled() && len(rows) >= 4*n; rows = rows[4*n:] {
		p.keepFourRows(best, rows)
	}
	for ; len(rows) > 0; rows = rows[n:] {
		if !simd.Enabled() || p.pickVectors(best, best, rows, simd.Runs{Count: 1, Length: n, Stride: n}) == 0 {
			p.keepPlainly(best, rows[:n])
		}
	}
}

// keepFourRows saves three in four loads and stores of the results.
func (p picker[T]) keepFourRows(best, rows []T) {
	n := len(best)
	a, b, c, d := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	switch {
	case p.isFloat && p.least:
		for i, v := range best {
			if !(a[i] > v && b[i] > v && c[i] > v && d[i] > v) {
				best[i] = p.bestOfLane(v, []T{a[i], b[i], c[i], d[i]})
			}
		}
	case p.isFloat:
		for i, v := range best {
			if !(a[i] < v && b[i] < v && c[i] < v && d[i] < v) {
				best[i] = p.bestOfLane(v, []T{a[i], b[i], c[i], d[i]})
			}
		}
	case p.least:
		for i, v := range best {
			best[i] = min(v, a[i], b[i], c[i], d[i])
		}
	default:
		for i, v := range best {
			best[i] = max(v, a[i], b[i], c[i], d[i])
		}
	}
}

// keepPlainly updates a row of results with one more row.
func (p picker[T]) keepPlainly(best, row []T) {
	best = best[:len(row)]
	switch {
	case p.isFloat && p.least:
		for i, v := range row {
			if !(v > best[i]) && !isNaN(best[i]) {
				best[i] = v
			}
		}
	case p.isFloat:
		for i, v := range row {
			if !(v < best[i]) && !isNaN(best[i]) {
				best[i] = v
			}
		}
	case p.least:
		for i, v := range row {
			best[i] = min(best[i], v)
		}
	default:
		for i, v := range row {
			best[i] = max(best[i], v)
		}
	}
}

// bestOfLane updates one result with the cells that follow it. Most cells of a long
// lane change nothing, so it skips them four at a time.
func (p picker[T]) bestOfLane(best T, lane []T) T {
	for len(lane) > 0 && !isNaN(best) {
		if p.least {
			for len(lane) > 4 && lane[0] > best && lane[1] > best && lane[2] > best && lane[3] > best {
				lane = lane[4:]
			}
		} else {
			for len(lane) > 4 && lane[0] < best && lane[1] < best && lane[2] < best && lane[3] < best {
				lane = lane[4:]
			}
		}
		next := lane[:min(4, len(lane))]
		for _, v := range next {
			loses := p.least && v > best || !p.least && v < best
			if !loses && !isNaN(best) {
				best = v
			}
		}
		lane = lane[len(next):]
	}
	return best
}
