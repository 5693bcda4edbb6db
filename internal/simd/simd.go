// Package simd holds the few loops that profiles showed to need vector instructions.
// Most functions handle only the values that fill whole vectors, and return how many that
// was; the caller's plain loop does the rest. All have kernels for AVX2, and those that
// Enabled names have them for NEON. Otherwise, and with the purego build tag, they handle none.
package simd

import (
	"slices"
	"unsafe"
)

// Window is how many bytes Shuffle moves at a time.
const Window = 16

// Keep marks a byte of a Pattern that stays as it is.
const Keep = 0x80

// A Pattern says, for each byte of a window, which byte of the source window it gets.
type Pattern [Window]byte

// Shuffle applies a pattern to n windows, which start dstStep bytes apart in dst and
// srcStep bytes apart in src. The caller must make sure that:
//   - Enabled is true, and n is at least 1;
//   - no other goroutine writes to any byte of a window, even one marked Keep;
//   - no window of dst includes a byte that an earlier window changes;
//   - no byte that is copied from src is changed by any window.
func Shuffle(dst, src unsafe.Pointer, n, dstStep, srcStep int, pattern *Pattern) {
	// Keeping bytes of dst is slow where windows overlap much. If the windows fill one unbroken stretch,
	// each overwrites what the one before has spoiled, so only the last few must keep any.
	if hasAVX2() && n > Window && dstStep < Window && !slices.Contains(pattern[:dstStep], Keep) {
		overwritten := n - Window/dstStep
		shuffleOver(dst, src, overwritten, dstStep, srcStep, pattern)
		dst, src, n = unsafe.Add(dst, overwritten*dstStep), unsafe.Add(src, overwritten*srcStep), n-overwritten
	}
	shuffle(dst, src, n, dstStep, srcStep, pattern)
}

const (
	vectorBytes       = 32 // one AVX2 register, or two of NEON
	float64sPerVector = vectorBytes / 8
)

func roundDown(n, multiple int) int { return n - n%multiple }

// An addKernel adds count rows, which start stride bytes apart, to sums. It handles the
// first width bytes of each, and width is a multiple of vectorBytes.
type addKernel func(sums, rows unsafe.Pointer, width, stride, count int)

// A pickKernel compares count runs of width bytes, which start stride bytes apart in a and
// in b, and packs the winners into dst. It touches at least a whole vector for each run.
type pickKernel func(dst, a, b unsafe.Pointer, width, stride, count int)

// An exchangeKernel makes count exchanges in the first ExchangeBytes of rows that start
// stride bytes apart.
type exchangeKernel func(rows unsafe.Pointer, stride int, network *Exchange, count int)

// kernels are those for one type of number. A kernel that the type lacks is nil.
type kernels struct {
	add             addKernel
	greatest, least pickKernel
	exchange        exchangeKernel
}

// AddRows adds each row to sums, in order. The rows are packed, and each is as long as
// sums. It returns how many leading columns it handled.
func AddRows[F float32 | float64](sums, rows []F) (columns int) {
	add := kernelsFor[F]().add
	itemSize := int(unsafe.Sizeof(sums[0]))
	rowBytes := len(sums) * itemSize
	width := roundDown(rowBytes, vectorBytes)
	if add == nil || width == 0 {
		return 0
	}
	rowCount := len(rows) / len(sums)
	batch := rowsPerBatch(width)
	for row := 0; row < rowCount; row += batch {
		first := &rows[row*len(sums)]
		add(unsafe.Pointer(&sums[0]), unsafe.Pointer(first), width, rowBytes, min(batch, rowCount-row))
	}
	return width / itemSize
}

// rowsPerBatch limits the rows that a kernel gets at once. A kernel goes down the columns,
// so many long rows would evict each other from the cache.
func rowsPerBatch(width int) int {
	const longRowBytes = 512
	if width > longRowBytes {
		return 4
	}
	return 32
}

// Runs are stretches of Length values, which start Stride values apart.
type Runs struct{ Count, Length, Stride int }

// Greatest packs into dst the greater of each two values in the runs of a and b. A NaN wins,
// and a's before b's; of two equal values (0 and -0), b's wins. It returns how many leading
// runs it handled, and may spoil the rest of dst. If there is one run, dst may be a.
func Greatest[T any](dst, a, b []T, runs Runs) int {
	return pick(kernelsFor[T]().greatest, dst, a, b, runs)
}

// Least is like Greatest, but packs the lesser values.
func Least[T any](dst, a, b []T, runs Runs) int {
	return pick(kernelsFor[T]().least, dst, a, b, runs)
}

func pick[T any](kernel pickKernel, dst, a, b []T, runs Runs) int {
	itemSize := int(unsafe.Sizeof(dst[0]))
	touched := max(runs.Length, vectorBytes/itemSize)
	dstRoom := min(len(dst), runs.Count*runs.Length) - touched
	srcRoom := min(len(a), len(b)) - touched
	if kernel == nil || dstRoom < 0 || srcRoom < 0 {
		return 0
	}
	count := min(dstRoom/runs.Length, srcRoom/runs.Stride) + 1 // the assembly checks no bounds
	kernel(unsafe.Pointer(&dst[0]), unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), runs.Length*itemSize, runs.Stride*itemSize, count)
	return count
}

// An Exchange names two rows. It leaves the lesser value of each column in Low and the
// greater in High, or a NaN in both if either is one.
type Exchange struct{ Low, High uint16 }

// ExchangeBytes is how much of a row goes through a network at a time: one cache line.
const ExchangeBytes = 64

// RunNetwork makes the exchanges in order, in at least the given leading columns of rows
// that start stride values apart. Enabled must be true, and the rows must be a multiple
// of ExchangeBytes long.
func RunNetwork[F float32 | float64](rows []F, columns, stride int, network []Exchange) {
	if len(network) == 0 {
		return
	}
	itemSize := int(unsafe.Sizeof(rows[0]))
	step, lastRow := ExchangeBytes/itemSize, uint16(0)
	for _, e := range network {
		lastRow = max(lastRow, e.Low, e.High)
	}
	exchange := kernelsFor[F]().exchange
	for column := 0; column < columns; column += step {
		_ = rows[int(lastRow)*stride+column+step-1] // the assembly checks no bounds
		exchange(unsafe.Pointer(&rows[column]), stride*itemSize, &network[0], len(network))
	}
}
