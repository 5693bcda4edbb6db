package pad

import (
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// An odd reflection is the even one with its values inverted about the edge: each
// cell v becomes 2e - v, where e is the edge cell of its lane.

// narrowOdd fills a side whose odd reflection reaches no further than the data.
type narrowOdd struct {
	lanes
	mode  Mode
	end   int
	edges tensor.Reader // has the data's edge cells; nil to read them from the data
}

func (o narrowOdd) fill(b tensor.Block, data tensor.Reader) error {
	const buffers = 4 // so that a part's copies stay in the cache together
	for part := range tensor.Consecutive(b.Box(), o.order, o.cellsAtOnce()/buffers).All() {
		if err := o.fillPart(b.Sub(part), data); err != nil {
			return err
		}
	}
	return nil
}

func (o narrowOdd) fillPart(b tensor.Block, data tensor.Reader) error {
	values := o.newBlock(b.Box())
	defer values.Release()
	even := periodic{o.mode, o.axis, o.n}
	if err := even.fill(values.Block, data); err != nil {
		return err
	}
	o.dtype.Swap(values.Bytes())

	if o.edges != nil {
		data = o.edges
	}
	face, err := o.load(data, b.Box().Along(o.axis, o.edge(o.end), 1))
	defer face.Release()
	if err != nil {
		return err
	}
	edges := o.newBlock(b.Box())
	defer edges.Release()
	tensor.Copy(edges.View, face.View)

	invertItems(values.Bytes(), edges.Bytes(), o.dtype)
	o.store(b, values)
	return nil
}

func invertItems(values, edges []byte, d dtype.Type) {
	switch {
	case d.Kind == dtype.Float && d.FloatFormat() == dtype.Float32:
		invertReals(buffer.Cast[float32](values), buffer.Cast[float32](edges))
	case d.Kind == dtype.Float && d.FloatFormat() == dtype.Float64:
		invertReals(buffer.Cast[float64](values), buffer.Cast[float64](edges))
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

// invertReals is invertFloats without the conversions, for float32 and float64.
func invertReals[F dtype.Real](values, edges []F) {
	done := simd.Invert(values, edges)
	values, edges = values[done:len(edges)], edges[done:]
	nan := F(dtype.NaN())
	for i, e := range edges {
		v := F(2*e) - values[i]
		if isNaN(v) {
			v = nan
		}
		values[i] = v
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
