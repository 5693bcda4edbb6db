package tensor

import (
	"cmp"
	"io"
	"slices"

	"example.com/tpad.git/internal/buffer"
)

const (
	// Reading over a gap this small costs less than another system call.
	largestGap = 4 << 10
	// Runs this long are worth reading straight to where they belong.
	shortestRun = 8 << 10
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

// A Scatterer is a file that can read one range of its bytes into several places.
type Scatterer interface {
	ReadRunsAt(runs [][]byte, offset int64) error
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
	p := cutPieces(place, largestGap)
	if p.landsAs(dst.Layout) {
		return p.transfer(dst.Data[dst.Offset:], a.File.ReadAt)
	}
	if scatterer, ok := a.File.(Scatterer); ok {
		if runs := p.runsOf(dst); runs != nil {
			return p.eachPiece(func(i int, offset int64) error {
				each := len(runs) / (p.total / p.size)
				return scatterer.ReadRunsAt(runs[i*each:][:each], offset)
			})
		}
	}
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
	memory := buffer.Borrow(p.total)
	defer memory.Release()
	staging := memory.Bytes()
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
	if p.landsAs(src.Layout) {
		return p.transfer(src.Data[src.Offset:], w.WriteAt)
	}
	memory := buffer.Borrow(p.total)
	defer memory.Release()
	staging := memory.Bytes()
	Copy(View{p.staged, staging}, src)
	return p.transfer(staging, w.WriteAt)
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

// landsAs reports whether the pieces, end to end, are exactly the cells of a layout.
func (p pieces) landsAs(l Layout) bool {
	for axis, n := range l.Shape {
		if n != p.staged.Shape[axis] || n > 1 && l.Strides[axis] != p.staged.Strides[axis] {
			return false
		}
	}
	return p.total == l.Shape.Cells()*l.Item
}

// runsOf lists the memory that the pieces' bytes go to, in order. It returns nil if
// the pieces have gaps, or the runs would be short.
func (p pieces) runsOf(dst View) [][]byte {
	run, outer := dst.Item, p.axes
	for ; len(outer) > len(p.axes)-p.inside && dst.Strides[outer[0]] == run; outer = outer[1:] {
		run *= p.place.Shape[outer[0]]
	}
	if run < shortestRun || p.total != dst.Shape.Cells()*dst.Item || !slices.Equal(dst.Shape, p.place.Shape) {
		return nil
	}
	runs := make([][]byte, p.total/run)
	for i := range runs {
		runs[i] = dst.Data[dst.nth(i, outer):][:run]
	}
	return runs
}

// nth is the offset of cell i, counting along some axes, innermost first.
func (l Layout) nth(i int, axes []int) int {
	offset := l.Offset
	for _, axis := range axes {
		offset += i % l.Shape[axis] * l.Strides[axis]
		i /= l.Shape[axis]
	}
	return offset
}

func (p pieces) eachPiece(do func(i int, offset int64) error) error {
	for i := range p.total / p.size {
		if err := do(i, int64(p.place.nth(i, p.axes[p.inside:]))); err != nil {
			return err
		}
	}
	return nil
}

func (p pieces) transfer(staging []byte, call func([]byte, int64) (int, error)) error {
	return p.eachPiece(func(i int, offset int64) error {
		_, err := call(staging[i*p.size:][:p.size], offset)
		return err
	})
}
