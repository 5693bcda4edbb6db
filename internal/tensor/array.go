package tensor

import (
	"cmp"
	"io"
	"slices"
)

const (
	// Reading over a gap this small costs less than another system call.
	largestGap = 4 << 10
	// Cells pass through a buffer of this size, which stays in the cache.
	stagingBytes = 256 << 10
)

// An Array is an array that lies in a file.
type Array struct {
	Layout
	File io.ReaderAt
	// Sequential is set if File is a window on a stream, which one goroutine
	// must read from front to back.
	Sequential bool
}

// Read reads the tile's cells, in the order in which they lie in the file.
func (a Array) Read(t Tile) error {
	if t.Item == 0 || slices.Contains(t.Shape, 0) {
		return nil
	}
	return a.gather(a.locate(t))
}

// locate pairs a tile's memory with its place in the file, turned so that the
// place runs forwards and names each cell once.
func (a Array) locate(t Tile) (View, Layout) {
	place := a.Box(t.Start, t.Shape)
	place.Offset, place.Item = place.Offset+t.Skip, t.Item
	for axis, stride := range place.Strides {
		if stride == 0 {
			place = place.Slice(axis, 0, 1)
		} else if stride < 0 {
			place, t.Layout = place.Flip(axis), t.Flip(axis)
		}
	}
	return t.View, place
}

func (a Array) gather(dst View, place Layout) error {
	if size, ok := sameRun(dst.Layout, place); ok {
		_, err := a.File.ReadAt(dst.Data[dst.Offset:][:size], int64(place.Offset))
		return err
	}
	p := cutPieces(place, largestGap)
	if p.total > stagingBytes && len(p.axes) > 0 {
		axis := p.axes[len(p.axes)-1]
		n := place.Shape[axis]
		step := max(1, stagingBytes/p.staged.Strides[axis])
		for i := 0; i < n; i += step {
			count := min(step, n-i)
			if err := a.gather(View{dst.Slice(axis, i, count), dst.Data}, place.Slice(axis, i, count)); err != nil {
				return err
			}
		}
		return nil
	}
	staging := Borrow(p.total)
	defer Return(staging)
	if err := p.transfer(staging, a.File.ReadAt); err != nil {
		return err
	}
	Copy(dst, View{p.staged, staging})
	return nil
}

// Write stores a tile's cells in w, where Read will look for them in File.
func (a Array) Write(w io.WriterAt, t Tile) error {
	src, place := a.locate(t)
	p := cutPieces(place, 0)
	staging := Borrow(p.total)
	defer Return(staging)
	Copy(View{p.staged, staging}, src)
	return p.transfer(staging, w.WriteAt)
}

// sameRun reports whether two layouts are one and the same unbroken run of bytes.
func sameRun(a, b Layout) (size int, ok bool) {
	for axis, n := range a.Shape {
		if n != b.Shape[axis] || n > 1 && a.Strides[axis] != b.Strides[axis] {
			return 0, false
		}
	}
	from, to := b.extent()
	return to - from, to-from == b.Shape.Cells()*b.Item
}

// pieces is a place in a file, cut into equal ranges of one system call each.
type pieces struct {
	place  Layout
	axes   []int  // those longer than 1, innermost first
	inside int    // how many of them lie within a piece
	size   int    // of one piece
	total  int    // of all pieces
	staged Layout // where the cells lie once the pieces are put end to end
}

func cutPieces(place Layout, gap int) pieces {
	p := pieces{place: place, size: place.Item, total: place.Item}
	p.staged = Layout{Shape: place.Shape, Strides: slices.Clone(place.Strides), Item: place.Item}
	for axis, n := range place.Shape {
		if n > 1 {
			p.axes = append(p.axes, axis)
		}
	}
	slices.SortFunc(p.axes, func(a, b int) int { return cmp.Compare(place.Strides[a], place.Strides[b]) })
	for i, axis := range p.axes {
		if i == p.inside && place.Strides[axis]-p.size <= gap {
			p.inside++
			p.size += (place.Shape[axis] - 1) * place.Strides[axis]
			p.total = p.size
		} else {
			p.staged.Strides[axis] = p.total
			p.total *= place.Shape[axis]
		}
	}
	return p
}

func (p pieces) transfer(staging []byte, call func([]byte, int64) (int, error)) error {
	for i := range p.total / p.size {
		offset, rest := p.place.Offset, i
		for _, axis := range p.axes[p.inside:] {
			offset += rest % p.place.Shape[axis] * p.place.Strides[axis]
			rest /= p.place.Shape[axis]
		}
		if _, err := call(staging[i*p.size:][:p.size], int64(offset)); err != nil {
			return err
		}
	}
	return nil
}
