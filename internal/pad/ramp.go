package pad

import (
	"errors"
	"math"

	"example.com/tpad.git/internal/buffer"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A ramp is a linear_ramp side. It follows np.linspace step by step, because the
// low bits of floats, and through the floor even integers, depend on the order
// of its roundings. Products are wrapped in conversions, which stop the compiler
// from fusing them with the sums that follow.
type ramp struct {
	lanes
	which, width int
	end          [2]float64
	precision    *dtype.FloatFormat // in which NumPy works
	// divideFirst is set when the step of any lane of the side is zero. NumPy then
	// takes (k/width)*rise for all of them, and otherwise k*(rise/width).
	divideFirst bool
}

var errZeroStep = errors.New("found a zero step")

func newRamp(l lanes, which int, plan sidePlan, data tensor.Source) (side, error) {
	r := ramp{lanes: l, which: which, width: plan.width, precision: dtype.Float64}
	if plan.longForm && l.dtype.IsFloating() {
		r.precision = l.dtype.FloatFormat()
	}
	r.end = [2]float64{r.round(plan.end.Re), r.round(plan.end.Im)}
	err := l.groups(l.box(0, 1), l.cells()).Each(l.budget.Workers, func(_ int, box tensor.Box) error {
		steps, memory, err := r.slopes(data, box)
		defer memory.Release()
		for i, parts := 0, l.parts(); i < len(steps) && err == nil; i += parts {
			if steps[i] == 0 && steps[i+parts-1] == 0 {
				return errZeroStep
			}
		}
		return err
	})
	if r.divideFirst = errors.Is(err, errZeroStep); r.divideFirst {
		return r, nil
	}
	return r, err
}

func (r *ramp) round(v float64) float64 { return r.precision.Round(v) }

// slopes returns, for each lane of the box, the number that is multiplied along the ramp.
func (r *ramp) slopes(data tensor.Source, box tensor.Box) ([]float64, *buffer.Buffer, error) {
	edges, err := r.load(data, box.Along(r.axis, r.edge(r.which), 1))
	defer edges.Release()
	parts := r.parts()
	slopes, memory := buffer.BorrowOf[float64](edges.Shape.Cells() * parts)
	dtype.Widen(slopes, edges.Data, r.dtype)
	for i, edge := range slopes {
		slopes[i] = r.round(edge - r.end[i&(parts-1)])
	}
	if !r.divideFirst {
		r.divide(slopes)
	}
	return slopes, memory, err
}

// divide divides numbers by the width.
func (r *ramp) divide(values []float64) {
	width := r.round(float64(r.width))
	if r.parts() == 2 {
		divideComplex(values, width, r.round)
		return
	}
	for i, v := range values {
		values[i] = r.round(v / width)
	}
}

// divideComplex divides pairs by a real number as NumPy does, which is by way of
// the reciprocal, and with products by zero that turn an infinity into NaN.
func divideComplex(pairs []float64, by float64, round func(float64) float64) {
	reciprocal := round(1 / by)
	for i := 0; i < len(pairs); i += 2 {
		re, im := pairs[i], pairs[i+1]
		pairs[i] = round(float64((re + float64(im*0)) * reciprocal))
		pairs[i+1] = round(float64((im - float64(re*0)) * reciprocal))
	}
}

// factors returns what the slopes are multiplied by, for count cells from the given one.
func (r *ramp) factors(from, count int) ([]float64, *buffer.Buffer) {
	parts := r.parts()
	factors, memory := buffer.BorrowOf[float64](count * parts)
	clear(factors)
	for i := range count {
		k := from + i + r.width // counted from the outside in
		if r.which == after {
			k = r.n + r.width - 1 - from - i
		}
		factors[i*parts] = r.round(float64(k))
	}
	if r.divideFirst {
		r.divide(factors)
	}
	return factors, memory
}

func (r ramp) fill(t tensor.Tile, data tensor.Source) error {
	for box := range tensor.Runs(t.Box(), r.order, r.cells()).All() {
		slopes, slopeMemory, err := r.slopes(data, box)
		if err != nil {
			return err
		}
		factors, factorMemory := r.factors(box.Start[r.axis], box.Shape[r.axis])
		values, valueMemory := buffer.BorrowOf[float64](box.Shape.Cells() * r.parts())
		_, inner := r.grid(box.Shape)
		if r.parts() == 2 {
			r.complexValues(values, slopes, factors, 2*inner)
		} else {
			r.realValues(values, slopes, factors, inner)
		}
		results := tensor.NewTile(box, r.order, r.dtype.Size)
		dtype.Narrow(results.Data, values, r.dtype)
		r.store(t.Sub(box), results)
		slopeMemory.Release()
		factorMemory.Release()
		valueMemory.Release()
	}
	return nil
}

func (r *ramp) realValues(values, slopes, factors []float64, inner int) {
	rest := values
	for ; len(slopes) > 0; slopes = slopes[inner:] {
		if inner == 1 {
			rest = r.line(rest, factors, slopes[0])
			continue
		}
		for _, factor := range factors {
			rest = r.line(rest, slopes[:inner], factor)
		}
	}
	if r.dtype.IsInteger() && r.dtype.Kind != dtype.Bool {
		for i, v := range values {
			values[i] = math.Floor(v)
		}
	}
}

// line stores x*scale + end for each x, and returns the rest of dst. The sum is
// rounded to the dtype when it is stored.
func (r *ramp) line(dst, xs []float64, scale float64) []float64 {
	out, end := dst[:len(xs)], r.end[0]
	if r.precision != dtype.Float64 {
		for i, x := range xs {
			out[i] = r.round(x*scale) + end
		}
	} else {
		for i, x := range xs {
			out[i] = float64(x*scale) + end
		}
	}
	return dst[len(xs):]
}

func (r *ramp) complexValues(values, slopes, factors []float64, row int) {
	times := func(a, b float64) float64 { return r.round(float64(a * b)) }
	for ; len(slopes) > 0; slopes = slopes[row:] {
		for k := 0; k < len(factors); k += 2 {
			for i := 0; i < row; i += 2 {
				a, b, c, d := factors[k], factors[k+1], slopes[i], slopes[i+1]
				values[i] = r.round(times(a, c)-times(b, d)) + r.end[0]
				values[i+1] = r.round(times(a, d)+times(b, c)) + r.end[1]
			}
			values = values[row:]
		}
	}
}
