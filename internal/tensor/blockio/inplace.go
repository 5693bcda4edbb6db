package blockio

import "example.com/tpad.git/internal/tensor"

// This file copies cells from where they lie, which saves staging them.

// A Holder is a file that has some or all of its bytes in memory.
type Holder interface {
	// HeldFrom returns the stretch of memory that starts at an offset, or nil if that byte is not in memory.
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
	if len(held) == 0 || to-from <= 4*CallBytes || place.Shape.Cells() == 1 {
		return f.gather(dst, place)
	}
	axis := cutPieces(place, 0).outermostAxis()
	n := place.Shape[axis]
	if err := f.gatherHeld(holder, dst.With(dst.Slice(axis, 0, n/2)), place.Slice(axis, 0, n/2)); err != nil {
		return err
	}
	return f.gatherHeld(holder, dst.With(dst.Slice(axis, n/2, n-n/2)), place.Slice(axis, n/2, n-n/2))
}

// isWorthMapping reports whether a place's cells are spread thinly over long stretches of the file.
// Mapping a page takes a third to two thirds as long as reading it, so it pays only if much of it is not needed.
func isWorthMapping(dst, place tensor.Layout) bool {
	if from, to := place.Extent(); to-from <= stagingBytes {
		return false
	}
	p := cutPieces(place, 2*CallBytes) // with wider gaps, a system call for each row costs less
	isLong := p.size > stagingBytes/4 && p.total > stagingBytes
	if !isLong || p.total < 2*p.place.Shape.Cells()*p.place.Item {
		return false
	}
	// Pieces that interleave in dst are best copied together, but lie too far apart for one mapping.
	return p.count() == 1 || dst.Strides[p.outermostAxis()] != dst.Item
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
