package render

import (
	"image"
	"image/color"
	"math"
)

// A picture is a grid of colours, drawn large enough to see.
type picture struct {
	size, zoom [2]int // rows and columns
	colors     []color.RGBA
}

// thinnestSide is the fewest pixels along a side that are easy to see.
const thinnestSide = 32

func newPicture(rows, columns int) *picture {
	const comfortable = 512 // pixels along the longer side
	p := &picture{size: [2]int{rows, columns}, colors: make([]color.RGBA, rows*columns)}
	for i, n := range p.size {
		p.zoom[i] = max(1, comfortable/max(rows, columns), thinnestSide/n)
	}
	return p
}

func (p *picture) ColorModel() color.Model { return color.RGBAModel }

func (p *picture) Bounds() image.Rectangle {
	return image.Rect(0, 0, p.size[1]*p.zoom[1], p.size[0]*p.zoom[0])
}

func (p *picture) At(x, y int) color.Color {
	row, column := y/p.zoom[0], x/p.zoom[1]
	return p.colors[row*p.size[1]+column]
}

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
