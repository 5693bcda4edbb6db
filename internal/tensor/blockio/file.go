// Package blockio moves the blocks of arrays to and from files and streams.
package blockio

import (
	"io"
	"math"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

const (
	// CallBytes is the cost of a system call, as the number of bytes that take as long to read.
	// So a gap this small is read, not skipped.
	CallBytes = 4 << 10
	// Cells pass through a buffer of this size, which stays in the cache.
	stagingBytes = 256 << 10
)

// ReadCost is how many times longer a box of an array takes to read than as many bytes in one long stretch.
func ReadCost(array tensor.Meta, box tensor.Shape) float64 {
	place := array.Layout()
	place.Shape = box
	bytes := box.Cells() * place.Item
	if bytes == 0 {
		return 1
	}
	pieces := cutPieces(place, CallBytes)
	return float64(pieces.total+pieces.count()*CallBytes) / float64(bytes)
}

// WriteCost is the extra cost, in the units of ReadCost, of writing cells out of order in stretches of some bytes.
func WriteCost(stretch int) float64 {
	const writeBytes = 8 * CallBytes // a write has to find new pages too
	return float64(writeBytes) / float64(max(stretch, 1))
}

// A File reads an array that lies in a file, or in anything else that has offsets.
type File struct {
	tensor.Layout
	data  io.ReaderAt
	scope *work.Scope
}

// A Scatterer is a file that can read one range of its bytes into several places.
type Scatterer interface {
	ScatterAt(parts [][]byte, offset int64) error
}

// Read reads the block's cells, in the order in which they lie in the file.
func (f File) Read(b tensor.Block) error {
	if b.Item == 0 || slices.Contains(b.Shape, 0) {
		return nil
	}
	if err := f.scope.Err(); err != nil { // a single block may take a long pass over the file
		return err
	}
	dst, place := locate(b, f.Layout)
	if holder, ok := f.data.(Holder); ok {
		return f.gatherHeld(holder, dst, place)
	}
	return f.gather(dst, place)
}

// locate pairs a block's memory with its place in a file. Both are turned so that
// the place runs forwards, and the place names each cell only once.
func locate(b tensor.Block, file tensor.Layout) (memory tensor.View, place tensor.Layout) {
	place = b.Within(file)
	for axis, stride := range place.Strides {
		if stride == 0 {
			place = place.Slice(axis, 0, 1)
		} else if stride < 0 {
			place, b = place.Flip(axis), b.Flipped(axis)
		}
	}
	return b.View, place
}

// gather reads a place in the file by the cheapest of four ways: from a mapping, straight
// into dst, scattered into its rows, or through a staging buffer.
func (f File) gather(dst tensor.View, place tensor.Layout) error {
	if mapper, ok := f.data.(Mapper); ok && isWorthMapping(dst.Layout, place) {
		span := cutPieces(place, math.MaxInt) // a mapping takes in every gap
		if most := f.scope.Budget().MapBytes(); span.total > most {
			return f.gatherInSlices(dst, span, most)
		}
		if copyMapped(mapper, dst, place) {
			return nil
		}
	}
	pieces := cutPieces(place, CallBytes)
	if pieces.match(dst.Layout) {
		return dst.Use(func(memory []byte) error { return pieces.transfer(memory[dst.Offset:], f.data.ReadAt) })
	}
	if scatterer, ok := f.data.(Scatterer); ok {
		if rows, ok := pieces.longRows(dst.Layout); ok {
			return dst.Use(func(memory []byte) error { return pieces.scatter(scatterer, rows, memory) })
		}
	}
	if pieces.total > stagingBytes && len(pieces.axes) > 0 {
		return f.gatherInSlices(dst, pieces, stagingBytes)
	}
	staging := buffer.Borrow(pieces.total)
	defer staging.Release()
	if err := pieces.transfer(staging.Bytes(), f.data.ReadAt); err != nil {
		return err
	}
	tensor.Copy(dst, tensor.NewView(pieces.staged, staging.Bytes()))
	return nil
}

// sliceAxis chooses the outermost axis along which pieces can be cut, and the step that has a slice
// fit some bytes. Where dst is transposed, a slice must still fill whole lines of its cache.
func (p pieces) sliceAxis(dst tensor.Layout, bytes int) (axis, step int) {
	const lineBytes, mostCells = 64, 32
	for i := len(p.axes) - 1; ; i-- {
		axis = p.axes[i]
		n := p.place.Shape[axis]
		step = max(1, bytes/tensor.CeilDiv(p.total, n))
		if i > 0 && dst.Strides[axis] == dst.Item {
			step = max(step, min(lineBytes/dst.Item, mostCells))
		}
		if step < n {
			return axis, step
		}
	}
}

func (f File) gatherInSlices(dst tensor.View, p pieces, bytes int) error {
	axis, step := p.sliceAxis(dst.Layout, bytes)
	n := p.place.Shape[axis]
	for from := 0; from < n; from += step {
		count := min(step, n-from)
		if err := f.gather(dst.With(dst.Slice(axis, from, count)), p.place.Slice(axis, from, count)); err != nil {
			return err
		}
	}
	return nil
}

// WriteBlock stores a block's cells in w, where a File of this layout will find them.
func WriteBlock(w io.WriterAt, layout tensor.Layout, b tensor.Block) error {
	src, place := locate(b, layout)
	pieces := cutPieces(place, 0)
	if pieces.match(src.Layout) {
		return src.Use(func(memory []byte) error { return pieces.transfer(memory[src.Offset:], w.WriteAt) })
	}
	staging := tensor.NewBlock(tensor.Whole(place.Shape), tensor.C, place.Item)
	defer staging.Release()
	tensor.Copy(staging.With(pieces.staged), src)
	return pieces.transfer(staging.Bytes(), w.WriteAt)
}
