package blockio

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// This file copies cells from where they lie, which saves staging them.

// A Holder is a file that has some or all of its bytes in memory.
type Holder interface {
	// HeldFrom returns the bytes from an offset on that lie there in one stretch. They may be none.
	HeldFrom(offset int64) []byte
}

// A Mapper is a file that may be able to map a range of its bytes into memory.
type Mapper interface {
	// Map calls use with the bytes, and reports whether all went well. If not, they must be read.
	Map(offset int64, size int, use func([]byte)) bool
}

// gatherHeld halves a place until its parts each lie in one stretch of memory.
func (f File) gatherHeld(holder Holder, dst tensor.View, place tensor.Layout) error {
	from, to := place.Extent()
	held := holder.HeldFrom(int64(from))
	if len(held) >= to-from {
		copyFrom(dst, place, held)
		return nil
	}
	if len(held) == 0 || to-from <= 4*callBytes || place.Shape.Cells() == 1 {
		return f.gather(dst, place)
	}
	axis := outermostAxis(place)
	n := place.Shape[axis]
	if err := f.gatherHeld(holder, dst.With(dst.Slice(axis, 0, n/2)), place.Slice(axis, 0, n/2)); err != nil {
		return err
	}
	return f.gatherHeld(holder, dst.With(dst.Slice(axis, n/2, n-n/2)), place.Slice(axis, n/2, n-n/2))
}

// outermostAxis is the axis of several cells along which those lie furthest apart.
func outermostAxis(place tensor.Layout) int {
	outermost := slices.IndexFunc(place.Shape, func(n int) bool { return n > 1 })
	for axis, n := range place.Shape {
		if n > 1 && place.Strides[axis] > place.Strides[outermost] {
			outermost = axis
		}
	}
	return outermost
}

// isWorthMapping reports whether a place is long stretches of mostly gaps. Mapping a page costs
// from a third to two thirds of copying it, so it gains little where all of the page is needed.
func isWorthMapping(dst, place tensor.Layout) bool {
	if from, to := place.Extent(); to-from <= stagingBytes {
		return false
	}
	p := cutPieces(place, 2*callBytes) // with wider gaps, a system call for each row costs less
	isLong := p.size > stagingBytes/4 && p.total > stagingBytes
	if !isLong || p.total < 2*p.place.Shape.Cells()*p.place.Item {
		return false
	}
	// Pieces that interleave in dst are best copied together, but lie too far apart for one mapping.
	return p.count() == 1 || dst.Strides[outermostAxis(p.place)] != dst.Item
}

func copyMapped(mapper Mapper, dst tensor.View, place tensor.Layout) bool {
	from, to := place.Extent()
	return mapper.Map(int64(from), to-from, func(mapped []byte) { copyFrom(dst, place, mapped) })
}

// copyFrom takes the cells of a place from memory that starts with the first of them.
func copyFrom(dst tensor.View, place tensor.Layout, memory []byte) {
	place.Offset = 0
	tensor.Copy(dst, tensor.NewView(place, memory))
}
