package render

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

const (
	longestSide = 1024 // pixels; a larger selection is averaged down
	// A selection that is spread over more of its file than this is only sampled.
	readWhole   = 1 << 30
	sampledSide = 256
)

// A raster maps a selection onto pixels. Each pair of numbers is down, then across.
type raster struct {
	axes    [2]int // of the selection, or noAxis
	cells   [2]int
	per     [2]int // cells to a pixel
	pixels  [2]int
	sampled bool // a pixel shows the first of its cells, instead of their mean
}

const noAxis = -1

// newRaster lays out the axes that are longer than one cell. A lone one runs across.
func (s Selection) newRaster() (raster, error) {
	r := raster{axes: [2]int{noAxis, noAxis}, cells: [2]int{1, 1}}
	for axis, n := range s.cells.Shape {
		if n == 1 {
			continue
		}
		if n == 0 || r.axes[0] != noAxis {
			return r, fmt.Errorf(`--png draws the cells of two axes, but the shape is %v; pick a plane with --slice, as in "0,:,:"`, s.cells.Shape)
		}
		r.axes = [2]int{r.axes[1], axis}
		r.cells = [2]int{r.cells[1], n}
	}
	tooSpread := s.spreadBytes() > readWhole
	side := longestSide
	if tooSpread {
		side = sampledSide
	}
	r.per = [2]int{tensor.CeilDiv(r.cells[0], side), tensor.CeilDiv(r.cells[1], side)}
	coarser := max(r.per[0], r.per[1])
	if min(r.cells[0], r.cells[1])/coarser >= thinnestSide {
		r.per = [2]int{coarser, coarser} // keeps the proportions
	}
	r.pixels = [2]int{tensor.CeilDiv(r.cells[0], r.per[0]), tensor.CeilDiv(r.cells[1], r.per[1])}
	r.sampled = tooSpread && coarser > 1
	return r, nil
}

// spreadBytes is how far apart in its file the selection's first and last cells lie.
func (s Selection) spreadBytes() int {
	cells := 0
	for axis, r := range s.ranges {
		reach := (r.Count - 1) * max(r.Step, -r.Step)
		cells += reach * s.cells.Order.Stride(s.whole.Shape, axis)
	}
	return cells * s.cells.DType.Size
}

// matrix returns the cells to read, as a 2-D array, and how many of them make a pixel.
func (r raster) matrix(selected tensor.Array) (tensor.Array, [2]int) {
	ranges := make([]transform.Range, len(selected.Shape))
	for axis, n := range selected.Shape {
		ranges[axis] = transform.Range{Step: 1, Count: n, Dropped: n == 1}
	}
	per := r.per
	if r.sampled {
		per = [2]int{1, 1}
		for i, axis := range r.axes {
			if axis != noAxis {
				ranges[axis] = transform.Range{Step: r.per[i], Count: r.pixels[i]}
			}
		}
	}
	matrix := transform.Slice(selected, ranges)
	for len(matrix.Shape) < 2 {
		matrix = transform.InsertAxis(matrix, 0)
	}
	return matrix, per
}

// means returns the mean of each pixel's cells. Complex numbers count as their magnitudes.
func (r raster) means(scope *work.Scope, selected tensor.Array) ([]float64, error) {
	matrix, per := r.matrix(selected)
	reader, err := matrix.Open(scope, tensor.Access{Order: matrix.Order})
	if err != nil {
		return nil, err
	}
	const cellsAtOnce = 1 << 16
	means := make([]float64, r.pixels[0]*r.pixels[1])
	values := make([]float64, 2*cellsAtOnce) // room for complex numbers
	for box := range tensor.Consecutive(tensor.Whole(matrix.Shape), matrix.Order, cellsAtOnce).All() {
		if err := readReals(values, reader, box, matrix.DType); err != nil {
			return nil, err
		}
		for i, v := range values[:box.Shape.Cells()] {
			row := box.Start[0] + i/box.Shape[1]
			column := box.Start[1] + i%box.Shape[1]
			y, x := row/per[0], column/per[1]
			// Pixels at the far edges may have fewer cells.
			height := min(per[0], matrix.Shape[0]-y*per[0])
			width := min(per[1], matrix.Shape[1]-x*per[1])
			means[y*r.pixels[1]+x] += v / float64(height*width)
		}
	}
	return means, nil
}

// readReals puts one number for each cell of a box at the start of dst, in C order.
func readReals(dst []float64, reader tensor.Reader, box tensor.Box, d dtype.Type) error {
	block := tensor.NewBlock(box, tensor.C, d.Size)
	defer block.Release()
	if err := reader.Read(block.Block); err != nil {
		return err
	}
	d.Swap(block.Bytes())
	dtype.Widen(dst, block.Bytes(), d)
	if d.Kind == dtype.Complex {
		for i := range box.Shape.Cells() {
			dst[i] = math.Hypot(dst[2*i], dst[2*i+1])
		}
	}
	return nil
}

// Image draws a 2-D selection from black, its least value, to white, with NaN in
// magenta and the border tinted. It also reports whether it read only a sample.
func (s Selection) Image() (_ image.Image, sampled bool, _ error) {
	if d := s.cells.DType; !d.IsNumber() {
		return nil, false, fmt.Errorf("--png draws numbers, not %v%s", d, d.ViewHint())
	}
	r, err := s.newRaster()
	if err != nil {
		return nil, false, err
	}
	values, err := r.means(s.scope, s.cells)
	if err != nil {
		return nil, false, err
	}
	pic := newPicture(r.pixels[0], r.pixels[1])
	paintGreys(pic.colors, values)
	if s.border != nil {
		s.tintBorder(pic, r)
	}
	return pic, r.sampled, nil
}

// tintBorder colours the pixels whose first cell lies in the border.
func (s Selection) tintBorder(pic *picture, r raster) {
	index := make([]int, len(s.axes))
	for i, c := range pic.colors {
		pixel := [2]int{i / r.pixels[1], i % r.pixels[1]}
		for direction, axis := range r.axes {
			if axis != noAxis {
				index[axis] = pixel[direction] * r.per[direction]
			}
		}
		if s.inBorder(index) {
			pic.colors[i] = blend(c, teal, 0.4)
		}
	}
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
		if math.IsInf(most-least, 0) { // halving avoids the overflow
			part = (v/2 - least/2) / (most/2 - least/2)
		}
		switch {
		case math.IsNaN(v):
			colors[i] = magenta
		case math.IsInf(v, 1):
			colors[i] = white
		case math.IsInf(v, -1):
			colors[i] = black
		case math.IsNaN(part): // all values are the same
			colors[i] = blend(black, white, 0.5)
		default:
			colors[i] = blend(black, white, part)
		}
	}
}
