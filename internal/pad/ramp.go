package pad

import (
	"errors"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// A ramp fills a linear_ramp side. Each cell is factor*slope + endValue, where the
// slope belongs to its lane and the factor to its place along the axis.
//
// It follows np.linspace step by step, because the low bits of floats, and through
// the floor even integers, depend on the order of the roundings. Products are wrapped
// in conversions, which stop the compiler from fusing them with the sums that follow.
type ramp struct {
	lanes
	end, width int
	endValue   [2]float64         // real and imaginary
	format     *dtype.FloatFormat // in which NumPy works
	// NumPy usually takes k * (rise/width) for cell k. If that step is zero in any
	// lane of the side, it takes (k/width) * rise in all of them.
	hasZeroStep bool
}

func newRamp(l lanes, end int, side Side, data tensor.Reader) (filler, error) {
	r := &ramp{lanes: l, end: end, width: side.Width, format: dtype.Float64}
	if side.OwnPrecision && l.dtype.IsFloating() {
		r.format = l.dtype.FloatFormat()
	}
	r.endValue = [2]float64{r.round(side.End.Re), r.round(side.End.Im)}
	found, err := r.findZeroStep(data)
	r.hasZeroStep = found
	return r, err
}

func (r *ramp) round(v float64) float64 { return r.format.Round(v) }

func (r *ramp) findZeroStep(data tensor.Reader) (bool, error) {
	errFound := errors.New("found a zero step") // stops the other workers
	floats := r.floatsPerCell()
	groups := r.groups(r.face(), min(r.cellsAtOnce(), r.workerShare()))
	err := groups.Each(r.scope, func(_ int, group tensor.Box) error {
		steps, memory := buffer.BorrowOf[float64](group.Shape.Cells() * floats)
		defer memory.Release()
		if err := r.readSlopes(steps, data, group); err != nil {
			return err
		}
		for i := 0; i < len(steps); i += floats {
			if steps[i] == 0 && (floats == 1 || steps[i+1] == 0) {
				return errFound
			}
		}
		return nil
	})
	if err == errFound {
		return true, nil
	}
	return false, err
}

// readSlopes stores the slope of each lane of a box.
func (r *ramp) readSlopes(slopes []float64, data tensor.Reader, box tensor.Box) error {
	edges, err := r.load(data, box.Along(r.axis, r.edge(r.end), 1))
	defer edges.Release()
	if err != nil {
		return err
	}
	dtype.Widen(slopes, edges.Bytes(), r.dtype)
	floats := r.floatsPerCell()
	for part, endValue := range r.endValue[:floats] {
		for i := part; i < len(slopes); i += floats {
			slopes[i] = r.round(slopes[i] - endValue)
		}
	}
	if !r.hasZeroStep {
		r.divideByWidth(slopes)
	}
	return nil
}

// makeFactors stores the factors of the cells from the given one on.
func (r *ramp) makeFactors(factors []float64, from int) {
	floats := r.floatsPerCell()
	clear(factors)
	for i := range len(factors) / floats {
		k := from + i + r.width // counted from the outside in
		if r.end == After {
			k = r.n + r.width - 1 - from - i
		}
		factors[i*floats] = r.round(float64(k))
	}
	if r.hasZeroStep {
		r.divideByWidth(factors)
	}
}

func (r *ramp) divideByWidth(values []float64) {
	width := r.round(float64(r.width))
	if r.dtype.Kind == dtype.Complex {
		divideComplex(values, width, r.format)
		return
	}
	for i, v := range values {
		values[i] = r.round(v / width)
	}
}

// divideComplex divides complex numbers by a real one as NumPy does. That goes by way
// of the reciprocal, and has products by zero that turn an infinity into NaN.
func divideComplex(pairs []float64, divisor float64, format *dtype.FloatFormat) {
	reciprocal := format.Round(1 / divisor)
	for i := 0; i < len(pairs); i += 2 {
		re, im := pairs[i], pairs[i+1]
		pairs[i] = format.Round(float64((re + float64(im*0)) * reciprocal))
		pairs[i+1] = format.Round(float64((im - float64(re*0)) * reciprocal))
	}
}

func (r *ramp) fill(b tensor.Block, data tensor.Reader) error {
	for part := range tensor.Consecutive(b.Box(), r.order, r.cellsAtOnce()).All() {
		if err := r.fillPart(b.Sub(part), data); err != nil {
			return err
		}
	}
	return nil
}

func (r *ramp) fillPart(b tensor.Block, data tensor.Reader) error {
	floats := r.floatsPerCell()
	slabCount, rowLength := r.slabs(b.Shape)
	slopes, slopeMemory := buffer.BorrowOf[float64](slabCount * rowLength * floats)
	defer slopeMemory.Release()
	if err := r.readSlopes(slopes, data, b.Box()); err != nil {
		return err
	}
	factors, factorMemory := buffer.BorrowOf[float64](b.Shape[r.axis] * floats)
	defer factorMemory.Release()
	r.makeFactors(factors, b.Start[r.axis])

	values, valueMemory := buffer.BorrowOf[float64](b.Shape.Cells() * floats)
	defer valueMemory.Release()
	if r.dtype.Kind == dtype.Complex {
		r.complexValues(values, slopes, factors, 2*rowLength)
	} else {
		r.realValues(values, slopes, factors, rowLength)
	}
	results := r.newBlock(b.Box())
	defer results.Release()
	dtype.Narrow(results.Bytes(), values, r.dtype)
	r.store(b, results)
	return nil
}

func (r *ramp) realValues(values, slopes, factors []float64, rowLength int) {
	rest := values
	for ; len(slopes) > 0; slopes = slopes[rowLength:] {
		if rowLength == 1 { // the slab is one lane, so the long loop is over the factors
			rest = r.line(rest, factors, slopes[0])
			continue
		}
		for _, factor := range factors {
			rest = r.line(rest, slopes[:rowLength], factor)
		}
	}
	if r.dtype.Kind == dtype.Int || r.dtype.Kind == dtype.Uint {
		for i, v := range values {
			values[i] = math.Floor(v)
		}
	}
}

// line stores x*scale + endValue for each x, and returns the rest of dst. The sum is
// rounded to the dtype later, when it is stored.
func (r *ramp) line(dst, xs []float64, scale float64) []float64 {
	out, endValue := dst[:len(xs)], r.endValue[0]
	if r.format == dtype.Float64 {
		for i, x := range xs {
			out[i] = float64(x*scale) + endValue
		}
	} else {
		for i, x := range xs {
			out[i] = r.round(x*scale) + endValue
		}
	}
	return dst[len(xs):]
}

func (r *ramp) complexValues(values, slopes, factors []float64, rowFloats int) {
	times := func(a, b float64) float64 { return r.round(float64(a * b)) }
	for ; len(slopes) > 0; slopes = slopes[rowFloats:] {
		for k := 0; k < len(factors); k += 2 {
			for i := 0; i < rowFloats; i += 2 {
				a, b, c, d := factors[k], factors[k+1], slopes[i], slopes[i+1]
				values[i] = r.round(times(a, c)-times(b, d)) + r.endValue[0]
				values[i+1] = r.round(times(a, d)+times(b, c)) + r.endValue[1]
			}
			values = values[rowFloats:]
		}
	}
}
