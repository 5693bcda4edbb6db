package render

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
	"example.com/tpad.git/internal/work"
)

const (
	longestSide = 1024 // pixels; a larger selection is averaged down
	// A selection that is spread over more of its file than this is only sampled.
	readWhole   = 1 << 30
	sampledSide = 256
)

// A plane is a selection as rows and columns.
type plane struct {
	tensor.Layout        // of the plane in a file of the whole array
	axes          [2]int // of the selection; its rank stands for one that it lacks
	per           [2]int // cells of the selection to a pixel
	pixels        [2]int
	sampled       bool // the array has one cell to a pixel
}

func (s Selection) asPlane() (plane, error) {
	shape := s.shape()
	p := plane{axes: [2]int{len(shape), len(shape)}}
	p.Layout = tensor.Layout{Shape: tensor.Shape{1, 1}, Strides: []int{0, 0}}
	spread := 0
	for i, n := range shape {
		if n == 1 {
			continue
		}
		if n == 0 || p.Shape[0] > 1 {
			return p, fmt.Errorf(`--png draws the cells of two axes, but the shape is %v; pick a plane with --slice, as in "0,:,:"`, shape)
		}
		stride := s.whole.Layout().Strides[s.axes[i]] * s.ranges[s.axes[i]].Step
		p.axes, p.Shape, p.Strides = [2]int{p.axes[1], i}, tensor.Shape{p.Shape[1], n}, []int{p.Strides[1], stride}
		spread += (n - 1) * max(stride, -stride)
	}
	side := longestSide
	if spread > readWhole {
		side = sampledSide
	}
	p.per = [2]int{(p.Shape[0]-1)/side + 1, (p.Shape[1]-1)/side + 1}
	if coarser := max(p.per[0], p.per[1]); min(p.Shape[0], p.Shape[1])/coarser >= 32 {
		p.per = [2]int{coarser, coarser} // keeps the proportions
	}
	p.sampled = spread > readWhole && p.per != [2]int{1, 1}
	for i, per := range p.per {
		if p.pixels[i] = (p.Shape[i]-1)/per + 1; p.sampled {
			p.Layout = p.Step(i, 0, per, p.pixels[i])
		}
	}
	return p, nil
}

// cells is the plane as an array.
func (s Selection) cells(p plane) tensor.Array {
	ranges := slices.Clone(s.ranges)
	for axis, r := range ranges {
		ranges[axis].Dropped = r.Count == 1
	}
	for i, axis := range p.axes {
		if p.sampled && axis < len(s.axes) {
			ranges[s.axes[axis]].Step *= p.per[i]
			ranges[s.axes[axis]].Count = p.pixels[i]
		}
	}
	cells := transform.Slice(s.whole, ranges)
	for len(cells.Shape) < 2 {
		cells = transform.InsertAxis(cells, 0)
	}
	return cells
}

// means returns the mean of each pixel's cells; of complex numbers, their magnitudes.
func (p plane) means(scope *work.Scope, cells tensor.Array) ([]float64, error) {
	d := cells.DType
	reader, err := cells.Open(scope, tensor.Access{Order: cells.Order, Random: true})
	if err != nil {
		return nil, err
	}
	per := p.per
	if p.sampled {
		per = [2]int{1, 1}
	}
	const atOnce = 1 << 16
	order := tensor.Order(max(p.Strides[0], -p.Strides[0]) < max(p.Strides[1], -p.Strides[1]))
	means, values, parts := make([]float64, p.pixels[0]*p.pixels[1]), make([]float64, 2*atOnce), d.Size/d.Part().Size
	for box := range tensor.Consecutive(tensor.Whole(p.Shape), order, atOnce).All() {
		t := tensor.NewBlock(box, tensor.C, d.Size)
		if err := reader.Read(t.Block); err != nil {
			return nil, err
		}
		d.Swap(t.Bytes())
		dtype.Widen(values, t.Bytes(), d)
		t.Release()
		for i := range box.Shape.Cells() {
			v := values[i*parts]
			if parts == 2 {
				v = math.Hypot(v, values[2*i+1])
			}
			y, x := (box.Start[0]+i/box.Shape[1])/per[0], (box.Start[1]+i%box.Shape[1])/per[1]
			means[y*p.pixels[1]+x] += v / float64(min(per[0], p.Shape[0]-y*per[0])*min(per[1], p.Shape[1]-x*per[1]))
		}
	}
	return means, nil
}

// Image draws a 2-D selection from black, its least value, to white, with NaN in
// magenta and the border tinted. It also reports whether it read only a sample.
func (s Selection) Image() (_ image.Image, sampled bool, _ error) {
	if !s.dtype.IsNumber() {
		return nil, false, fmt.Errorf("--png draws numbers, not %v%s", s.dtype, viewHint(s.dtype))
	}
	p, err := s.asPlane()
	if err != nil {
		return nil, false, err
	}
	values, err := p.means(s.scope, s.cells(p))
	if err != nil {
		return nil, false, err
	}
	pic := newPicture(p.pixels[0], p.pixels[1])
	paintGreys(pic.colors, values)
	index := make([]int, len(s.axes)+1)
	for i, c := range pic.colors {
		index[p.axes[0]], index[p.axes[1]] = i/p.pixels[1]*p.per[0], i%p.pixels[1]*p.per[1]
		if s.inBorder(index) {
			pic.colors[i] = blend(c, teal, 0.4)
		}
	}
	return pic, p.sampled, nil
}

func paintGreys(colors []color.RGBA, values []float64) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if math.Abs(v) <= math.MaxFloat64 {
			least, most = min(least, v), max(most, v)
		}
	}
	for i, v := range values {
		part := (v - least) / (most - least)
		if math.IsInf(most-least, 0) {
			part = (v/2 - least/2) / (most/2 - least/2)
		}
		switch {
		case math.IsNaN(v):
			colors[i] = magenta
		case math.IsInf(v, 0):
			colors[i] = blend(black, white, max(0, math.Copysign(1, v)))
		case math.IsNaN(part): // all values are one
			colors[i] = blend(black, white, 0.5)
		default:
			colors[i] = blend(black, white, part)
		}
	}
}
