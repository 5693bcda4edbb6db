package pad

import (
	"math"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
)

// NumPy's order of additions shows in the low bits of a mean, so it is kept:
// one by one across rows, but pairwise along a lane that is contiguous.
const (
	pairwiseLeaf = 128  // floats summed without splitting
	castBuffer   = 8192 // cells that NumPy converts, and so sums, at a time
)

func mean[F dtype.Real](w window, results []byte) error {
	sums, memory := buffer.BorrowOf[F](w.outer * w.inner * w.parts())
	defer memory.Release()
	clear(sums)
	add := addAcrossRows[F]
	if w.order.Inside(w.shape, w.axis) == 1 {
		add = addAlongLanes[F]
	}
	if err := add(w, sums); err != nil {
		return err
	}
	wide, wideMemory := buffer.BorrowOf[float64](len(sums))
	defer wideMemory.Release()
	for i, sum := range sums {
		wide[i] = float64(sum)
	}
	storeMeans(results, wide, w.count, w.dtype)
	return nil
}

// storeMeans divides sums by the count and rounds them to the dtype.
func storeMeans(results []byte, sums []float64, count int, d dtype.Type) {
	switch by := float64(count); {
	case d.Kind == dtype.Complex:
		divideComplex(sums, by, func(v float64) float64 { return v })
	case d.Kind == dtype.Int || d.Kind == dtype.Uint:
		for i, sum := range sums {
			sums[i] = math.RoundToEven(sum / by)
		}
	case d.FloatFormat() == dtype.Float16: // float16 goes by way of its accumulator
		for i, sum := range sums {
			sums[i] = float64(float32(sum / by))
		}
	default:
		for i, sum := range sums {
			sums[i] = sum / by
		}
	}
	dtype.Narrow(results, sums, d)
}

func addAcrossRows[F dtype.Real](w window, sums []F) error {
	row := w.inner * w.parts()
	return w.scan(func(items []byte, _, count int) {
		asFloats(items, w.dtype, func(values []F) {
			for slab := range w.outer {
				addRows(sums[slab*row:][:row], values[slab*count*row:][:count*row])
			}
		})
	})
}

// addRows adds rows to sums in order, four at a time to save stores.
func addRows[F dtype.Real](sums, rows []F) {
	n, done := len(sums), simd.AddRows(sums, rows)
	if sums = sums[done:]; len(sums) == 0 {
		return
	}
	for ; len(rows) >= 4*n; rows = rows[4*n:] {
		a, b, c, d := rows[done:n], rows[n+done:2*n], rows[2*n+done:3*n], rows[3*n+done:4*n]
		for i, sum := range sums {
			sums[i] = sum + a[i] + b[i] + c[i] + d[i]
		}
	}
	for ; len(rows) > 0; rows = rows[n:] {
		for i, v := range rows[done:n] {
			sums[i] += v
		}
	}
}

func addAlongLanes[F dtype.Real](w window, sums []F) error {
	step := w.count
	if d := w.dtype; d.BigEndian || !d.IsFloating() || d.FloatFormat() == dtype.Float16 {
		step = castBuffer
	}
	part, memory := buffer.BorrowOf[F](len(sums))
	defer memory.Release()
	for from := 0; from < w.count; from += step {
		if err := sumLanes(w, part, from, min(step, w.count-from)); err != nil {
			return err
		}
		addRows(sums, part)
	}
	return nil
}

// sumLanes is pairwise for each lane. What is too long to load it splits where
// pairwise would, so the size of a block makes no difference.
func sumLanes[F dtype.Real](w window, sums []F, from, count int) error {
	parts := w.parts()
	if count <= w.rowsAtOnce() || count*parts <= pairwiseLeaf {
		return w.rows(from, count, func(items []byte) {
			asFloats(items, w.dtype, func(values []F) {
				for i := 0; i < len(sums); i += parts {
					re, im := pairwise(values[i*count:][:count*parts], parts)
					sums[i+parts-1] = im
					sums[i] = re
				}
			})
		})
	}
	half := pairwiseSplit(count*parts) / parts
	rest := make([]F, len(sums))
	if err := sumLanes(w, sums, from, half); err != nil {
		return err
	}
	err := sumLanes(w, rest, from+half, count-half)
	addRows(sums, rest)
	return err
}

func pairwiseSplit(floats int) int { return floats / 2 &^ 7 }

// pairwise sums real numbers, or with two parts complex ones. It overwrites x.
func pairwise[F dtype.Real](x []F, parts int) (re, im F) {
	if len(x) > pairwiseLeaf {
		half := pairwiseSplit(len(x))
		re, im = pairwise(x[:half], parts)
		re2, im2 := pairwise(x[half:], parts)
		return re + re2, im + im2
	}
	if len(x) >= 8 {
		r, whole := (*[8]F)(x), len(x)&^7
		addRows(r[:], x[8:whole])
		if x = x[whole:]; parts == 1 {
			re = ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]))
		} else {
			re, im = (r[0]+r[2])+(r[4]+r[6]), (r[1]+r[3])+(r[5]+r[7])
		}
	}
	for i := 0; i < len(x); i += parts {
		re += x[i]
		if parts == 2 {
			im += x[i+1]
		}
	}
	return re, im
}
