package render

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
)

// A picture is a grid of colours, drawn large enough to see.
type picture struct {
	size, zoom [2]int // rows and columns
	colors     []color.RGBA
}

func newPicture(rows, columns int) *picture {
	const comfortable, thinnest = 512, 32
	p := &picture{size: [2]int{rows, columns}, colors: make([]color.RGBA, rows*columns)}
	for i, n := range p.size {
		p.zoom[i] = max(1, comfortable/max(rows, columns), thinnest/n)
	}
	return p
}

func (p *picture) ColorModel() color.Model { return color.RGBAModel }

func (p *picture) Bounds() image.Rectangle {
	return image.Rect(0, 0, p.size[1]*p.zoom[1], p.size[0]*p.zoom[0])
}

func (p *picture) At(x, y int) color.Color { return p.colors[y/p.zoom[0]*p.size[1]+x/p.zoom[1]] }

func blend(from, to color.RGBA, part float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + part*(float64(b)-float64(a)))) }
	return color.RGBA{mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B), 255}
}

var (
	black   = color.RGBA{0, 0, 0, 255}
	white   = color.RGBA{255, 255, 255, 255}
	slate   = color.RGBA{24, 28, 40, 255}
	red     = color.RGBA{235, 50, 35, 255}
	yellow  = color.RGBA{255, 240, 90, 255}
	magenta = color.RGBA{255, 0, 255, 255}
	teal    = color.RGBA{0, 150, 200, 255}
)

// HeatImage draws matching cells dark, and mismatches from red to yellow, the
// worst. Errors that are infinite or have no size are magenta.
func HeatImage(full *compare.Heat) image.Image {
	h := full.Shrink([2]int{256, 256}) // so that a lone mismatch is more than a pixel
	var worst float32
	for _, heat := range h.Cells {
		if heat <= math.MaxFloat32 {
			worst = max(worst, heat)
		}
	}
	p := newPicture(h.Size[0], h.Size[1])
	for i, heat := range h.Cells {
		switch {
		case heat == 0:
			p.colors[i] = slate
		case heat > worst:
			p.colors[i] = magenta
		default:
			p.colors[i] = blend(red, yellow, float64(heat/worst))
		}
	}
	return p
}

// Image draws a 2-D selection from black, its least value, to white, with NaN in
// magenta and the border tinted. A large one is sampled at even steps.
func (s Selection) Image() (image.Image, error) {
	shape := s.shape()
	var long []int
	for i, n := range shape {
		if n > 1 {
			long = append(long, i)
		}
	}
	switch {
	case !s.dtype.IsNumber():
		return nil, fmt.Errorf("--png draws numbers, not %v", s.dtype)
	case shape.Cells() == 0:
		return nil, fmt.Errorf("--png has no cells to draw in shape %v", shape)
	case len(long) > 2:
		return nil, fmt.Errorf(`--png draws two axes, but the shape is %v; pick a plane with --slice, as in "0,:,:"`, shape)
	}
	side := 1024
	if shape.Cells()*s.dtype.Size > 1<<30 { // every sample is now a seek
		side = 256
	}
	// Missing axes are given the spare last entry of index.
	axes, steps, size := [2]int{len(shape), len(shape)}, [2]int{1, 1}, [2]int{1, 1}
	for k, axis := range long {
		i := k + 2 - len(long)
		axes[i], steps[i] = axis, (shape[axis]-1)/side+1
	}
	if coarser := max(steps[0], steps[1]); len(long) == 2 && min(shape[axes[0]], shape[axes[1]])/coarser >= 32 {
		steps = [2]int{coarser, coarser} // keeps the proportions
	}
	for i, axis := range axes {
		if axis < len(shape) {
			size[i] = (shape[axis]-1)/steps[i] + 1
		}
	}

	p := newPicture(size[0], size[1])
	values, border := make([]float64, 0, len(p.colors)), make([]bool, 0, len(p.colors))
	index := make([]int, len(shape)+1)
	for row := range size[0] {
		index[axes[0]], index[axes[1]] = row*steps[0], 0
		t, err := s.row(index, axes[1], steps[1], size[1])
		if err != nil {
			return nil, err
		}
		s.dtype.Swap(t.Data)
		for column := range size[1] {
			index[axes[1]] = column * steps[1]
			values = append(values, shade(s.dtype, t.Data[column*s.dtype.Size:]))
			border = append(border, s.inBorder(index))
		}
		t.Release()
	}
	paintGreys(p.colors, values, border)
	return p, nil
}

// shade is the value that is drawn for an item.
func shade(d tensor.DType, item []byte) float64 {
	n := d.Number(item)
	if d.Kind == tensor.Complex {
		return math.Hypot(n.Re, n.Im)
	}
	return n.Re
}

func paintGreys(colors []color.RGBA, values []float64, border []bool) {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if math.Abs(v) <= math.MaxFloat64 {
			least, most = min(least, v), max(most, v)
		}
	}
	for i, v := range values {
		part := (v/2 - least/2) / (most/2 - least/2) // halved, so that the range cannot overflow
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
		if border[i] {
			colors[i] = blend(colors[i], teal, 0.4)
		}
	}
}
