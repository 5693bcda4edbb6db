package tensor

import (
	"cmp"
	"slices"
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

// A copy is a nest of loops round a run, which is a stretch of bytes that is
// contiguous on both sides. This file plans the loops, and move.go runs them.

// A loop is one axis of a copy: its number of steps, and its stride on either side.
type loop struct{ n, dst, src int }

const (
	shortLoop  = 8   // too few steps to pay for starting the loop
	widestMove = 32  // longer runs are moved in vectors
	longRepeat = 256 // bytes from which a repeated run is worth doubling
)

// Copy copies src to dst, repeating any axis on which src has one cell. The two
// may interleave but not share cells.
func Copy(dst, src View) {
	if dst.Item == 0 || slices.Contains(dst.Shape, 0) {
		return
	}
	if dst.Item != src.Item {
		panic("tensor: copy between items of different sizes")
	}
	dstRoom, srcRoom := dst.checkBounds(), src.checkBounds()
	vectors := simd.Enabled() && dst.owner != nil && min(dstRoom, srcRoom) >= simd.Window
	if dst.owner != nil {
		dst.owner.Writing.Lock()
		defer dst.owner.Writing.Unlock()
	}

	var room [8]loop // on the stack, for the usual ranks
	loops, dstOffset, srcOffset := forwardLoops(room[:0], dst.Layout, src.Layout)
	loops, run := fuse(loops, dst.Item)
	to, from := unsafe.Pointer(&dst.memory[dstOffset]), unsafe.Pointer(&src.memory[srcOffset])
	if vectors && suitsShuffle(loops, run) {
		newShuffle(run).copy(to, from, loops)
	} else {
		runLoops(to, from, arrange(loops, run), run, nil)
	}
}

// checkBounds panics if a cell lies outside the memory, since the kernels use raw
// pointers and would not notice. It returns the capacity left after the last cell.
func (v View) checkBounds() (room int) {
	from, to := v.Extent()
	if from < 0 || to > len(v.memory) {
		panic("tensor: a view reaches outside its memory")
	}
	return cap(v.memory) - to
}

// forwardLoops appends a loop for each axis of several cells, turned so that it
// writes forwards. It also returns where the loops start on each side.
func forwardLoops(loops []loop, dst, src Layout) (_ []loop, dstOffset, srcOffset int) {
	dstOffset, srcOffset = dst.Offset, src.Offset
	for axis, n := range dst.Shape {
		l := loop{n, dst.Strides[axis], src.Strides[axis]}
		if src.Shape[axis] == 1 {
			l.src = 0
		} else if src.Shape[axis] != n {
			panic("tensor: copy between different shapes")
		}
		if l.dst < 0 {
			dstOffset += (n - 1) * l.dst
			srcOffset += (n - 1) * l.src
			l.dst, l.src = -l.dst, -l.src
		}
		if n > 1 {
			loops = append(loops, l)
		}
	}
	return loops, dstOffset, srcOffset
}

// fuse sorts loops from the innermost and joins those that continue each other.
// What is contiguous on both sides becomes the run.
func fuse(loops []loop, item int) (fused []loop, run int) {
	slices.SortFunc(loops, func(a, b loop) int { return cmp.Compare(a.dst, b.dst) })
	fused, run = loops[:0], item
	for _, l := range loops {
		last := len(fused) - 1
		switch {
		case last < 0 && l.dst == run && l.src == run:
			run *= l.n
		case last >= 0 && l.continues(fused[last]):
			fused[last].n *= l.n
		default:
			fused = append(fused, l)
		}
	}
	return fused, run
}

// continues reports whether each step of l starts where the inner loop ended.
func (l loop) continues(inner loop) bool {
	return l.dst == inner.n*inner.dst && l.src == inner.n*inner.src
}

// repeats reports whether the loop fills a long stretch with one run.
func (l loop) repeats(run int) bool { return l.src == 0 && l.dst == run && l.n*run >= longRepeat }

// transposes reports whether the loop writes in order what it reads from far apart.
func (l loop) transposes(run int) bool {
	return l.dst == run && max(l.src, -l.src) > simd.Window-run
}

func suitsShuffle(loops []loop, run int) bool {
	return run < simd.Window && len(loops) > 0 && !loops[0].repeats(run) && !loops[0].transposes(run)
}

// arrange puts first the two loops that a kernel should run.
func arrange(loops []loop, run int) []loop {
	for len(loops) < 2 {
		loops = append(loops, loop{n: 1})
	}
	for i := 2; i < len(loops); i++ {
		// A transposition pairs the loop that writes in order with the one that reads in order.
		readsInOrder := loops[i].src == run
		bothShort := loops[0].n < shortLoop && loops[1].n < shortLoop
		if readsInOrder || bothShort && loops[i].n > loops[1].n {
			loops[1], loops[i] = loops[i], loops[1]
		}
	}
	if loops[0].n < shortLoop && loops[1].n > loops[0].n && run <= widestMove {
		loops[0], loops[1] = loops[1], loops[0]
	}
	return loops
}
