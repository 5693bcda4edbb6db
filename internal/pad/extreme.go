package pad

import (
	"cmp"
	"math"
	"slices"

	"github.com/x448/float16"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
)

type ordered interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// extreme finds each lane's maximum or minimum. NaN and NaT win.
func (s sample) extreme(results []byte) error {
	switch d, format := s.dtype, s.dtype.FloatFormat(); {
	case d.Kind == dtype.Bool:
		err := foldOrdered[uint8](s, results)
		for i, b := range results {
			results[i] = min(b, 1)
		}
		return err
	case d.Kind == dtype.Uint:
		return bySize(d, foldOrdered[uint8], foldOrdered[uint16], foldOrdered[uint32], foldOrdered[uint64])(s, results)
	case d.Kind == dtype.Int:
		return bySize(d, foldOrdered[int8], foldOrdered[int16], foldOrdered[int32], foldOrdered[int64])(s, results)
	case d.Kind == dtype.Datetime:
		return foldBy(s, results, isNaT, cmp.Compare[int64])
	case d.Kind == dtype.Complex && format == dtype.Float32:
		return foldBy(s, results, hasNaN[float32], compareComplex[float32])
	case d.Kind == dtype.Complex:
		return foldBy(s, results, hasNaN[float64], compareComplex[float64])
	case format == dtype.Float16:
		return foldBy(s, results, float16.Float16.IsNaN, compareFloat16)
	case format == dtype.Float32:
		return foldOrdered[float32](s, results)
	default:
		return foldOrdered[float64](s, results)
	}
}

// bySize picks the choice that is meant for items of 1, 2, 4 or 8 bytes.
func bySize[T any](d dtype.Type, one, two, four, eight T) T {
	switch d.Size {
	case 1:
		return one
	case 2:
		return two
	case 4:
		return four
	}
	return eight
}

func isNaT(ticks int64) bool { return ticks == dtype.NaT }

func hasNaN[F dtype.Real](z [2]F) bool {
	return math.IsNaN(float64(z[0])) || math.IsNaN(float64(z[1]))
}

func compareComplex[F dtype.Real](a, b [2]F) int {
	return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1]))
}

func compareFloat16(a, b float16.Float16) int { return cmp.Compare(a.Float32(), b.Float32()) }

// fold starts each lane's result at its first cell. It then calls update with a row of
// results and the rows of cells that follow.
func fold[T any](s sample, results []byte, update func(best, rows []T)) error {
	all := buffer.Cast[T](results)
	return s.scan(func(items []byte, from, count int) {
		values := buffer.Cast[T](items)
		slabSize := count * s.rowLength
		for slab := range s.slabCount {
			best := all[slab*s.rowLength:][:s.rowLength]
			rows := values[slab*slabSize:][:slabSize]
			if from == 0 {
				copy(best, rows)
				rows = rows[s.rowLength:]
			}
			update(best, rows)
		}
	})
}

// foldBy serves the types for which NumPy gives a tie to the first.
func foldBy[T any](s sample, results []byte, isNaN func(T) bool, compare func(a, b T) int) error {
	better := +1
	if s.mode == Minimum {
		better = -1
	}
	return fold(s, results, func(best, rows []T) {
		for row := range slices.Chunk(rows, len(best)) {
			for i, v := range row {
				if !isNaN(best[i]) && (isNaN(v) || compare(v, best[i]) == better) {
					best[i] = v
				}
			}
		}
	})
}

