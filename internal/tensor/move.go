package tensor

import (
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

const (
	cacheLine = 64
	// A loop that skips through memory takes this many steps at a time, so that
	// the next pass finds its lines still in the first-level cache.
	skippingSteps = 128
)

// runLoops runs the loops round a run of bytes, or round a pattern if there is one.
func runLoops(dst, src unsafe.Pointer, loops []loop, run int, pattern *simd.Pattern) {
	if len(loops) > 2 {
		last := len(loops) - 1
		outermost := loops[last]
		for i := range outermost.n {
			runLoops(unsafe.Add(dst, i*outermost.dst), unsafe.Add(src, i*outermost.src), loops[:last], run, pattern)
		}
		return
	}
	inner, outer := loops[0], loops[1]
	if inner.repeats(run) && pattern == nil {
		repeatRuns(dst, src, inner.n*run, outer, run)
		return
	}
	if pattern == nil && inner.dst == run && outer.src == run && transpose(dst, src, inner, outer, run) {
		return
	}
	writesSkip := outer.dst < inner.dst
	readsSkip := outer.src == run && inner.src > cacheLine
	steps := inner.n
	if outer.n > 1 && (writesSkip || readsSkip) {
		steps = skippingSteps
	}
	for i := 0; i < inner.n; i += steps {
		part := loop{min(steps, inner.n-i), inner.dst, inner.src}
		moveRuns(unsafe.Add(dst, i*inner.dst), unsafe.Add(src, i*inner.src), part, outer, run, pattern)
	}
}

// transpose runs a loop that writes in order within one that reads in order, a square of
// cells at a time. It reports whether there is a kernel for that.
func transpose(dst, src unsafe.Pointer, inner, outer loop, item int) bool {
	side := simd.TransposeSide(item)
	if side == 0 || min(inner.n, outer.n) < side {
		return false
	}
	columns, rows := inner.n-inner.n%side, outer.n-outer.n%side
	lineCells := cacheLine / item // so that each line is written whole, while few are being read
	for i := 0; i < columns; i += lineCells {
		simd.Transpose(unsafe.Add(dst, i*item), unsafe.Add(src, i*inner.src), outer.dst, inner.src, rows, min(lineCells, columns-i), item)
	}
	if columns < inner.n {
		rest := loop{inner.n - columns, inner.dst, inner.src}
		moveRuns(unsafe.Add(dst, columns*item), unsafe.Add(src, columns*inner.src), loop{rows, outer.dst, outer.src}, rest, item, nil)
	}
	if rows < outer.n {
		rest := loop{outer.n - rows, outer.dst, outer.src}
		moveRuns(unsafe.Add(dst, rows*outer.dst), unsafe.Add(src, rows*item), inner, rest, item, nil)
	}
	return true
}

// repeatRuns fills size bytes with one run, by doubling, for each step of outer.
func repeatRuns(dst, src unsafe.Pointer, size int, outer loop, run int) {
	const staysInCache = 4096
	sameRows := outer.src == 0 && size <= staysInCache
	for i := range outer.n {
		row := bytesAt(dst, i*outer.dst, size)
		if i > 0 && sameRows {
			copy(row, bytesAt(dst, 0, size))
			continue
		}
		done := copy(row, bytesAt(src, i*outer.src, run))
		for done < size {
			done += copy(row[done:], row[:done])
		}
	}
}

func moveRuns(dst, src unsafe.Pointer, inner, outer loop, run int, pattern *simd.Pattern) {
	switch {
	case pattern != nil:
		for i := range outer.n {
			simd.Shuffle(unsafe.Add(dst, i*outer.dst), unsafe.Add(src, i*outer.src), inner.n, inner.dst, inner.src, pattern)
		}
	case run == 1:
		moveWords[uint8](dst, src, inner, outer)
	case run == 2:
		moveWords[uint16](dst, src, inner, outer)
	case run < 4:
		moveOverlapping[uint16](dst, src, inner, outer, run-2)
	case run == 4:
		moveWords[uint32](dst, src, inner, outer)
	case run < 8:
		moveOverlapping[uint32](dst, src, inner, outer, run-4)
	case run == 8:
		moveWords[uint64](dst, src, inner, outer)
	case run < 16:
		moveOverlapping[uint64](dst, src, inner, outer, run-8)
	case run <= widestMove:
		moveOverlapping[[16]byte](dst, src, inner, outer, run-16)
	case simd.MovesRuns(run):
		for i := range outer.n {
			simd.MoveRuns(unsafe.Add(dst, i*outer.dst), unsafe.Add(src, i*outer.src), inner.n, inner.dst, inner.src, run)
		}
	default:
		for i := range outer.n {
			for j := range inner.n {
				copy(bytesAt(dst, i*outer.dst+j*inner.dst, run), bytesAt(src, i*outer.src+j*inner.src, run))
			}
		}
	}
}

// moveWords copies runs that are exactly one W long.
func moveWords[W any](dst, src unsafe.Pointer, inner, outer loop) {
	for i := range outer.n {
		moveRow[W](unsafe.Add(dst, i*outer.dst), unsafe.Add(src, i*outer.src), inner.n, inner.dst, inner.src)
	}
}

// moveOverlapping copies each run as two Ws, the second starting tail bytes in.
func moveOverlapping[W any](dst, src unsafe.Pointer, inner, outer loop, tail int) {
	for i := range outer.n {
		moveRowTwice[W](unsafe.Add(dst, i*outer.dst), unsafe.Add(src, i*outer.src), inner.n, inner.dst, inner.src, tail)
	}
}

// The row kernels are kept out of line so that their variables fit in registers.
// Their pointers never step past the last run, because the garbage collector forbids that.

//go:noinline
func moveRow[W any](dst, src unsafe.Pointer, n, dstStride, srcStride int) {
	for ; n > 2; n -= 2 {
		*(*W)(dst) = *(*W)(src)
		*(*W)(unsafe.Add(dst, dstStride)) = *(*W)(unsafe.Add(src, srcStride))
		dst, src = unsafe.Add(dst, 2*dstStride), unsafe.Add(src, 2*srcStride)
	}
	*(*W)(dst) = *(*W)(src)
	if n == 2 {
		*(*W)(unsafe.Add(dst, dstStride)) = *(*W)(unsafe.Add(src, srcStride))
	}
}

//go:noinline
func moveRowTwice[W any](dst, src unsafe.Pointer, n, dstStride, srcStride, tail int) {
	for {
		*(*W)(dst), *(*W)(unsafe.Add(dst, tail)) = *(*W)(src), *(*W)(unsafe.Add(src, tail))
		n--
		if n == 0 {
			return
		}
		dst, src = unsafe.Add(dst, dstStride), unsafe.Add(src, srcStride)
	}
}

func bytesAt(base unsafe.Pointer, offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(base, offset)), n)
}
