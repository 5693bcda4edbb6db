package pad

import (
	"cmp"
	"math"
	"slices"

	"github.com/x448/float16"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
)

type ordered interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// extreme finds each lane's maximum or minimum. NaN and NaT win.
func (w window) extreme(results []byte) error {
	d, least := w.dtype, w.mode == Minimum
	switch d.Native().Code()[1:] {
	case "b1":
		err := foldOrdered[uint8](w, results)
		for i, b := range results {
			results[i] = min(b, 1)
		}
		return err
	case "u1":
		return foldOrdered[uint8](w, results)
	case "u2":
		return foldOrdered[uint16](w, results)
	case "u4":
		return foldOrdered[uint32](w, results)
	case "u8":
		return foldOrdered[uint64](w, results)
	case "i1":
		return foldOrdered[int8](w, results)
	case "i2":
		return foldOrdered[int16](w, results)
	case "i4":
		return foldOrdered[int32](w, results)
	case "i8":
		return foldOrdered[int64](w, results)
	case "f4":
		return foldOrdered[float32](w, results)
	case "f8":
		return foldOrdered[float64](w, results)
	case "f2":
		return foldBy(w, results, least, float16.Float16.IsNaN, func(a, b float16.Float16) int {
			return cmp.Compare(a.Float32(), b.Float32())
		})
	case "c8":
		return foldBy(w, results, least, hasNaN[float32], compareComplex[float32])
	case "c16":
		return foldBy(w, results, least, hasNaN[float64], compareComplex[float64])
	}
	return foldBy(w, results, least, func(ticks int64) bool { return ticks == dtype.NaT }, cmp.Compare[int64])
}

func hasNaN[F dtype.Real](z [2]F) bool {
	return math.IsNaN(float64(z[0])) || math.IsNaN(float64(z[1]))
}

func compareComplex[F dtype.Real](a, b [2]F) int {
	return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
}

// fold starts each lane's result at its first cell, and has keep update a row of
// results from the rows that follow.
func fold[T any](w window, results []byte, keep func(best, rows []T)) error {
	best := buffer.Cast[T](results)
	return w.scan(func(items []byte, from, count int) {
		values := buffer.Cast[T](items)
		for slab := range w.outer {
			row, rows := best[slab*w.inner:][:w.inner], values[slab*count*w.inner:][:count*w.inner]
			if from == 0 {
				rows = rows[copy(row, rows):]
			}
			keep(row, rows)
		}
	})
}

// foldBy serves the types whose ties NumPy gives to the first.
func foldBy[T any](w window, results []byte, least bool, wins func(T) bool, compare func(a, b T) int) error {
	return fold(w, results, func(best, rows []T) {
		for ; len(rows) > 0; rows = rows[len(best):] {
			for i, v := range rows[:len(best)] {
				if order := compare(v, best[i]); !wins(best[i]) && (wins(v) || order != 0 && least == (order < 0)) {
					best[i] = v
				}
			}
		}
	})
}

// foldOrdered serves the types that the processor compares. Rows too narrow for its
// vectors are taken many abreast, and the results of those folded in turn.
func foldOrdered[T ordered](w window, results []byte) error {
	keep := keepGreatest[T]
	if w.mode == Minimum {
		keep = keepLeast[T]
	}
	const vectorRow = 128 // bytes
	abreast := vectorRow / w.dtype.Size
	if w.inner >= abreast {
		return fold(w, results, keep)
	}
	wide, first := make([]T, abreast*w.inner), make([]T, w.inner)
	return fold(w, results, func(best, rows []T) {
		if len(rows) < 4*len(wide) {
			keep(best, rows)
			return
		}
		whole := len(rows) / len(wide) * len(wide)
		keep(wide, rows[copy(wide, rows):whole])
		copy(first, best)
		keep(best, wide)
		// Only among zeros and NaNs can the order have mattered.
		if w.dtype.Kind == dtype.Float && slices.ContainsFunc(best, func(v T) bool { return v == 0 || v != v }) {
			copy(best, first)
			whole = 0
		}
		keep(best, rows[whole:])
	})
}

// These two give a tie of +0 and -0 to the last, as NumPy does across rows, and
// keep the first NaN.

func keepGreatest[T ordered](best, rows []T) {
	n, done := len(best), simd.KeepGreatest(best, rows)
	for best = best[done:]; len(rows) > 0 && done < n; rows = rows[n:] {
		for i, v := range rows[done:n] {
			if b := best[i]; !(v < b) && b == b {
				best[i] = v
			}
		}
	}
}

func keepLeast[T ordered](best, rows []T) {
	n, done := len(best), simd.KeepLeast(best, rows)
	for best = best[done:]; len(rows) > 0 && done < n; rows = rows[n:] {
		for i, v := range rows[done:n] {
			if b := best[i]; !(v > b) && b == b {
				best[i] = v
			}
		}
	}
}
