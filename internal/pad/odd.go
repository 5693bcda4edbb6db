package pad

import (
	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// skip is how many cells a mirror leaves out at the edge.
func (m Mode) skip() int {
	if m == Reflect {
		return 1
	}
	return 0
}

// isWideOdd reports whether a side reflects oddly further than the data reaches.
func (a axisPlan) isWideOdd(side sidePlan) bool {
	return side.odd && side.width > a.n-side.mode.skip()
}

// narrowOdd is an odd reflection that needs only the data: the even one, turned
// about the edge.
type narrowOdd struct {
	lanes
	mode Mode
	edge int
}

func (o narrowOdd) fill(t tensor.Tile, data tensor.Source) error {
	if err := (periodic{o.mode, o.axis, o.n}).fill(t, data); err != nil {
		return err
	}
	return o.turn(t, data, o.edge)
}

// wideOdd is an odd reflection that goes on to reflect its own padding. NumPy
// does that in rounds whose reach depends on both widths, and the low bits of
// floats show it, so whole padded lanes are built in the same rounds.
type wideOdd struct {
	lanes
	mode   Mode
	widths [2]int
}

func (o wideOdd) length() int { return o.widths[before] + o.n + o.widths[after] }

func (o wideOdd) lanesAtOnce() int {
	const shortestRun = 64 // bytes; fewer would cost a system call for every few cells
	neighbours := min(o.order.Inside(o.shape, o.axis), shortestRun/o.dtype.Size)
	return max(o.cells()/o.length(), neighbours)
}

func (o wideOdd) fill(t tensor.Tile, data tensor.Source) error {
	for box := range o.groups(t.Box(), o.lanesAtOnce()).All() {
		whole := tensor.NewTile(box.Along(o.axis, -o.widths[before], o.length()), o.order, o.dtype.Size)
		if err := o.build(whole, data); err != nil {
			return err
		}
		tensor.Copy(t.Sub(box).View, whole.Sub(box).View)
		whole.Release()
	}
	return nil
}

func (o wideOdd) build(whole tensor.Tile, data tensor.Source) error {
	if err := data.Read(whole.Along(o.axis, 0, o.n)); err != nil {
		return err
	}
	built := held{tile: whole, axis: o.axis}
	mirror := func(to, count, from, edge int) error {
		if count == 0 {
			return nil
		}
		part := whole.Along(o.axis, to, count)
		tensor.Copy(part.View, tensor.View{Layout: whole.Along(o.axis, from, count).Flip(o.axis), Data: whole.Data})
		return o.turn(part, built, edge)
	}
	skip := o.mode.skip()
	for lo, hi := 0, o.n; hi-lo < o.length(); {
		reach := (hi - lo - skip) / (o.n - skip) * (o.n - skip)
		left, right := min(reach, lo+o.widths[before]), min(reach, o.n+o.widths[after]-hi)
		if err := mirror(lo-left, left, lo+skip, lo); err != nil {
			return err
		}
		if err := mirror(hi, right, hi-skip-right, hi-1); err != nil {
			return err
		}
		lo, hi = lo-left, hi+right
	}
	return nil
}

// turn replaces each cell v of t by 2e - v, where e is its lane's cell at edge.
func (l lanes) turn(t tensor.Tile, data tensor.Source, edge int) error {
	for box := range tensor.Runs(t.Box(), l.order, l.cells()).All() {
		face, err := l.load(data, box.Along(l.axis, edge, 1))
		if err != nil {
			return err
		}
		edges, values := tensor.NewTile(box, l.order, l.dtype.Size), tensor.NewTile(box, l.order, l.dtype.Size)
		tensor.Copy(edges.View, face.View)
		tensor.Copy(values.View, t.Sub(box).View)
		l.dtype.Swap(values.Data)
		turnItems(values.Data, edges.Data, l.dtype)
		l.store(t.Sub(box), values)
		face.Release()
		edges.Release()
	}
	return nil
}

func turnItems(values, edges []byte, d dtype.Type) {
	switch {
	case d.IsFloating():
		turnFloats(values, edges, d)
	case d.Kind == dtype.Timedelta:
		turnTimes(buffer.Cast[int64](values), buffer.Cast[int64](edges))
	case d.Kind == dtype.Bool:
		for i, e := range edges {
			values[i] = min(values[i]|e, 1)
		}
	case d.Size == 1:
		turnIntegers[uint8](values, edges)
	case d.Size == 2:
		turnIntegers[uint16](values, edges)
	case d.Size == 4:
		turnIntegers[uint32](values, edges)
	default:
		turnIntegers[uint64](values, edges)
	}
}

// turnIntegers wraps as NumPy does, which is the same for signed and unsigned.
func turnIntegers[T uint8 | uint16 | uint32 | uint64](values, edges []byte) {
	v := buffer.Cast[T](values)
	for i, e := range buffer.Cast[T](edges) {
		v[i] = 2*e - v[i]
	}
}

func turnTimes(values, edges []int64) {
	for i, e := range edges {
		if e == dtype.NaT || 2*e == dtype.NaT || values[i] == dtype.NaT {
			values[i] = dtype.NaT
		} else {
			values[i] = 2*e - values[i]
		}
	}
}

// turnFloats works in float64, where one subtraction and a rounding give what the
// narrower types would.
func turnFloats(values, edges []byte, d dtype.Type) {
	count := len(values) / d.Part().Size
	v, vMemory := buffer.BorrowOf[float64](count)
	e, eMemory := buffer.BorrowOf[float64](count)
	defer vMemory.Release()
	defer eMemory.Release()
	dtype.Widen(v, values, d)
	dtype.Widen(e, edges, d)
	precision, isComplex := d.FloatFormat(), d.Kind == dtype.Complex
	for i := range v {
		twice := float64(2 * e[i])
		if isComplex { // a full product with 2+0i
			twice += float64(float64(2*(i&1)-1) * float64(0*e[i^1]))
		}
		v[i] = precision.Round(twice) - v[i]
	}
	dtype.Narrow(values, v, d)
}
