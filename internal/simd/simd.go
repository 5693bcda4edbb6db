// Package simd holds the few loops that profiles showed to need vector
// instructions. Each does the part of a job that it can, which without AVX2 or with
// the purego build tag is none, and its caller's plain loop does the rest.
package simd

import "unsafe"

// Window is how many bytes Shuffle moves at a time.
const Window = 16

// Keep marks a byte of a Pattern that stays as it is.
const Keep = 0x80

// A Pattern says, for each byte of a window, which byte of the source window it gets.
type Pattern [Window]byte

// Shuffle applies a pattern to n windows. It may be called only if Enabled. Whole
// windows must lie in memory that no one else is writing, and no window may hold a
// byte that an earlier one changes, or take one that any changes.
func Shuffle(dst, src unsafe.Pointer, n, dstStep, srcStep int, pattern *Pattern) {
	shuffle(dst, src, n, dstStep, srcStep, pattern)
}

// vectorBytes is the width of a register.
const vectorBytes = 32

// A kernel folds count rows, stride bytes apart, into the first width bytes of acc.
type kernel func(acc, rows unsafe.Pointer, width, stride, count int)

// fold runs a kernel on the leading columns of rows as long as acc, and counts them.
func fold[T any](k kernel, acc, rows []T) (columns int) {
	size := int(unsafe.Sizeof(acc[0]))
	width := len(acc) * size &^ (vectorBytes - 1)
	if k == nil || width == 0 {
		return 0
	}
	// A kernel goes down columns, and long rows would evict each other from the cache.
	count := len(rows) / len(acc)
	batch := 32
	if width > 512 {
		batch = 4
	}
	for row := 0; row < count; row += batch {
		k(unsafe.Pointer(&acc[0]), unsafe.Pointer(&rows[row*len(acc)]), width, len(acc)*size, min(batch, count-row))
	}
	return width / size
}

// AddRows adds rows as long as sums to it, in order, and returns how many leading
// columns it did.
func AddRows[F float32 | float64](sums, rows []F) int { return fold(kernelsFor[F]().add, sums, rows) }

// KeepGreatest does as AddRows for: if !(v < best) && best == best { best = v }.
func KeepGreatest[T any](best, rows []T) int { return fold(kernelsFor[T]().greatest, best, rows) }

// KeepLeast does as AddRows for: if !(v > best) && best == best { best = v }.
func KeepLeast[T any](best, rows []T) int { return fold(kernelsFor[T]().least, best, rows) }

type kernels struct{ add, greatest, least kernel }

// Widen converts leading values of src, and returns how many.
func Widen(dst []float64, src []float32) int {
	n := len(src) &^ 3
	if !Enabled() || n == 0 {
		return 0
	}
	widen(&dst[:n][0], &src[0], n)
	return n
}

// Narrow converts leading values of src, every NaN to NumPy's, and returns how many.
func Narrow(dst []float32, src []float64) int {
	n := len(src) &^ 3
	if !Enabled() || n == 0 {
		return 0
	}
	narrow(&dst[:n][0], &src[0], n)
	return n
}

// Limits bound a pair of floats. With d = |got - want|, they hold if
//
//	d <= Abs && !(d > Rel*|want|) && steps <= Steps && (d < Atol + Rtol*|want| || steps <= PassingSteps)
//
// where steps is the count of float64s between the two, or MaxInt64 if their signs differ.
type Limits struct {
	Abs, Rel, Atol, Rtol float64
	Steps, PassingSteps  int64
}

// CountWithin returns a number of leading pairs that are all within limits. It stops
// up to three pairs before the first that is not.
func CountWithin(got, want []float64, limits *Limits) int {
	n := len(got) &^ 3
	if !Enabled() || n == 0 {
		return 0
	}
	return countWithin(&got[0], &want[:n][0], n, limits)
}
