package pad

import (
	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// An odd reflection is the even one with its values inverted about the edge: each
// cell v becomes 2e - v, where e is the edge cell of its lane.

// narrowOdd fills a side whose odd reflection reaches no further than the data.
type narrowOdd struct {
	lanes
	mode Mode
	edge int
}

func (o narrowOdd) fill(b tensor.Block, data tensor.Reader) error {
	even := periodic{o.mode, o.axis, o.n}
	if err := even.fill(b, data); err != nil {
		return err
	}
	return o.invert(b, data, o.edge)
}

// wideOdd fills a side whose odd reflection goes on to reflect its own padding. NumPy
// does that in rounds whose reach depends on both widths, and the low bits of floats
// show it. So whole padded lanes are built, in the same rounds.
type wideOdd struct {
	lanes
	mode   Mode
	widths [2]int
}

func newWideOdd(l lanes, end int, mode Mode, widths [2]int, data tensor.Reader) (filler, error) {
	o := wideOdd{l, mode, widths}
	if !l.spanBlocks {
		return o, nil
	}
	kept, err := l.keep(o, data, l.sideBox(end, widths[end]), o.lanesAtOnce())
	return given{kept}, err
}

func (o wideOdd) length() int { return o.widths[Before] + o.n + o.widths[After] }

func (o wideOdd) lanesAtOnce() int {
	const shortestRead = 64 // bytes; fewer would cost a system call for every few cells
	neighbours := min(o.order.Stride(o.shape, o.axis), shortestRead/o.dtype.Size)
	return max(o.cellsAtOnce()/o.length(), neighbours)
}

func (o wideOdd) fill(b tensor.Block, data tensor.Reader) error {
	for group := range o.groups(b.Box(), o.lanesAtOnce()).All() {
		if err := o.fillGroup(b.Sub(group), data); err != nil {
			return err
		}
	}
	return nil
}

func (o wideOdd) fillGroup(b tensor.Block, data tensor.Reader) error {
	padded := o.newBlock(b.Box().Along(o.axis, -o.widths[Before], o.length()))
	defer padded.Release()
	if err := data.Read(padded.Along(o.axis, 0, o.n)); err != nil {
		return err
	}
	skipped := o.mode.skippedAtEdge()
	period := o.n - skipped
	low, high := 0, o.n // the cells that are filled so far
	for high-low < o.length() {
		reach := (high - low - skipped) / period * period
		before := min(reach, low+o.widths[Before])
		after := min(reach, o.n+o.widths[After]-high)
		if err := o.mirror(padded.Block, low-before, low+skipped, before, low); err != nil {
			return err
		}
		if err := o.mirror(padded.Block, high, high-skipped-after, after, high-1); err != nil {
			return err
		}
		low -= before
		high += after
	}
	tensor.Copy(b.View, padded.Sub(b.Box()).View)
	return nil
}

// mirror sets count cells of each lane to the odd image of as many others.
func (o wideOdd) mirror(padded tensor.Block, to, from, count, edge int) error {
	if count == 0 {
		return nil
	}
	image := padded.Along(o.axis, to, count)
	tensor.Copy(image.View, padded.Along(o.axis, from, count).Flipped(o.axis).View)
	return o.invert(image, alreadyRead{block: padded, axis: o.axis}, edge)
}

// invert replaces each cell v of b by 2e - v, where e is its lane's cell at edge.
func (l lanes) invert(b tensor.Block, data tensor.Reader, edge int) error {
	for part := range tensor.Consecutive(b.Box(), l.order, l.cellsAtOnce()).All() {
		if err := l.invertPart(b.Sub(part), data, edge); err != nil {
			return err
		}
	}
	return nil
}

func (l lanes) invertPart(b tensor.Block, data tensor.Reader, edge int) error {
	face, err := l.load(data, b.Box().Along(l.axis, edge, 1))
	defer face.Release()
	if err != nil {
		return err
	}
	edges, values := l.newBlock(b.Box()), l.newBlock(b.Box())
	defer edges.Release()
	defer values.Release()
	tensor.Copy(edges.View, face.View)
	tensor.Copy(values.View, b.View)
	l.dtype.Swap(values.Bytes())
	invertItems(values.Bytes(), edges.Bytes(), l.dtype)
	l.store(b, values)
	return nil
}

func invertItems(values, edges []byte, d dtype.Type) {
	switch {
	case d.IsFloating():
		invertFloats(values, edges, d)
	case d.Kind == dtype.Timedelta:
		invertTimes(buffer.Cast[int64](values), buffer.Cast[int64](edges))
	case d.Kind == dtype.Bool:
		for i, e := range edges {
			values[i] = min(values[i]|e, 1)
		}
	default:
		bySize(d, invertIntegers[uint8], invertIntegers[uint16], invertIntegers[uint32], invertIntegers[uint64])(values, edges)
	}
}

// invertIntegers wraps as NumPy does, which is the same for signed and unsigned.
func invertIntegers[T uint8 | uint16 | uint32 | uint64](values, edges []byte) {
	v := buffer.Cast[T](values)
	for i, e := range buffer.Cast[T](edges) {
		v[i] = 2*e - v[i]
	}
}

func invertTimes(values, edges []int64) {
	for i, e := range edges {
		if isNaT(e) || isNaT(2*e) || isNaT(values[i]) {
			values[i] = dtype.NaT
		} else {
			values[i] = 2*e - values[i]
		}
	}
}

// invertFloats works in float64, where one subtraction and a rounding give what the
// narrower types would.
func invertFloats(values, edges []byte, d dtype.Type) {
	count := len(values) / d.Part().Size
	v, vMemory := buffer.BorrowOf[float64](count)
	defer vMemory.Release()
	e, eMemory := buffer.BorrowOf[float64](count)
	defer eMemory.Release()
	dtype.Widen(v, values, d)
	dtype.Widen(e, edges, d)
	format := d.FloatFormat()
	if d.Kind == dtype.Complex {
		// NumPy multiplies by 2+0i in full, so an infinite part makes the other one NaN.
		for i := 0; i < count; i += 2 {
			re, im := e[i], e[i+1]
			v[i] = format.Round(float64(2*re)-float64(0*im)) - v[i]
			v[i+1] = format.Round(float64(2*im)+float64(0*re)) - v[i+1]
		}
	} else {
		for i := range v {
			v[i] = format.Round(2*e[i]) - v[i]
		}
	}
	dtype.Narrow(values, v, d)
}
