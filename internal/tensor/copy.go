package tensor

import (
	"cmp"
	"slices"
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

// A loop is one axis of a copy: its length and its stride on either side.
type loop struct{ n, dst, src int }

// Copy copies src to dst, repeating any axis on which src has one cell. The two
// may interleave but not share cells.
func Copy(dst, src View) {
	if dst.Item == 0 || slices.Contains(dst.Shape, 0) {
		return
	}
	// The kernels use raw pointers, so the bounds are checked here, once.
	roomy := simd.Enabled()
	for _, v := range [...]View{dst, src} {
		from, to := v.extent()
		_ = v.Data[from:to:len(v.Data)]
		roomy = roomy && cap(v.Data)-to >= simd.Window
	}
	if dst.Item != src.Item {
		panic("tensor: copy between items of different sizes")
	}

	var room [8]loop
	loops, d, s := room[:0], dst.Offset, src.Offset
	for axis, n := range dst.Shape {
		l := loop{n, dst.Strides[axis], src.Strides[axis]}
		if src.Shape[axis] == 1 {
			l.src = 0
		} else if src.Shape[axis] != n {
			panic("tensor: copy between different shapes")
		}
		if l.dst < 0 {
			d, s = d+(n-1)*l.dst, s+(n-1)*l.src
			l.dst, l.src = -l.dst, -l.src
		}
		if n > 1 {
			loops = append(loops, l)
		}
	}
	loops, run := fuse(loops, dst.Item)
	to, from := unsafe.Pointer(&dst.Data[d]), unsafe.Pointer(&src.Data[s])
	if roomy && run < simd.Window && len(loops) > 0 && !loops[0].repeats(run) && !loops[0].transposes(run) {
		newShuffle(run).copy(to, from, loops)
	} else {
		nest(to, from, arrange(loops, run), run, nil)
	}
}

// repeats reports whether the loop fills a long stretch with one run.
func (l loop) repeats(run int) bool { return l.src == 0 && l.dst == run && l.n*run >= 256 }

// transposes reports whether the loop writes in order what it gathers from afar.
func (l loop) transposes(run int) bool {
	return l.dst == run && max(l.src, -l.src) > simd.Window-run
}

// fuse sorts loops from the innermost and joins those that continue each other.
// What is contiguous on both sides becomes one run of bytes.
func fuse(loops []loop, item int) (fused []loop, run int) {
	slices.SortFunc(loops, func(a, b loop) int { return cmp.Compare(a.dst, b.dst) })
	fused, run = loops[:0], item
	for _, l := range loops {
		last := len(fused) - 1
		switch {
		case last < 0 && l.dst == run && l.src == run:
			run *= l.n
		case last >= 0 && l.dst == fused[last].n*fused[last].dst && l.src == fused[last].n*fused[last].src:
			fused[last].n *= l.n
		default:
			fused = append(fused, l)
		}
	}
	return fused, run
}

// arrange puts first the two loops that a kernel should run.
func arrange(loops []loop, run int) []loop {
	for len(loops) < 2 {
		loops = append(loops, loop{n: 1})
	}
	// A transposition pairs the loop that writes in order with the one that reads in order.
	for i := 2; i < len(loops); i++ {
		if loops[i].src == run || loops[1].n < shortLoop && loops[0].n < shortLoop && loops[i].n > loops[1].n {
			loops[1], loops[i] = loops[i], loops[1]
		}
	}
	if loops[0].n < shortLoop && loops[1].n > loops[0].n && run <= widestMove {
		loops[0], loops[1] = loops[1], loops[0]
	}
	return loops
}

const (
	shortLoop  = 8  // too few turns to pay for starting the loop
	widestMove = 32 // longer runs go to memmove
	cacheLine  = 64
	// A loop that skips through memory runs this many turns at a time, so that
	// the next pass finds its lines still in the first-level cache.
	skippingTurns = 128
)

// nest runs the loops round a run of bytes, or round a pattern if there is one.
func nest(dst, src unsafe.Pointer, loops []loop, run int, pattern *simd.Pattern) {
	if last := len(loops) - 1; last >= 2 {
		for i, l := 0, loops[last]; i < l.n; i++ {
			nest(unsafe.Add(dst, i*l.dst), unsafe.Add(src, i*l.src), loops[:last], run, pattern)
		}
		return
	}
	inner, outer := loops[0], loops[1]
	if inner.repeats(run) && pattern == nil {
		repeatRuns(dst, src, inner.n*run, outer, run)
		return
	}
	turns := inner.n
	if outer.n > 1 && (outer.dst < inner.dst || outer.src == run && inner.src > cacheLine) {
		turns = skippingTurns
	}
	for i := 0; i < inner.n; i += turns {
		part := loop{min(turns, inner.n-i), inner.dst, inner.src}
		moveRuns(unsafe.Add(dst, i*inner.dst), unsafe.Add(src, i*inner.src), part, outer, run, pattern)
	}
}

// repeatRuns fills size bytes with one run, by doubling, for each turn of outer.
func repeatRuns(dst, src unsafe.Pointer, size int, outer loop, run int) {
	for i := range outer.n {
		row := bytesAt(dst, i*outer.dst, size)
		if i > 0 && outer.src == 0 && size <= 4096 {
			copy(row, bytesAt(dst, 0, size))
			continue
		}
		for done := copy(row, bytesAt(src, i*outer.src, run)); done < size; {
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
// Their pointers never step past the last run, which the collector forbids.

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
		if n--; n == 0 {
			return
		}
		dst, src = unsafe.Add(dst, dstStride), unsafe.Add(src, srcStride)
	}
}

func bytesAt(base unsafe.Pointer, offset, n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(base, offset)), n)
}
