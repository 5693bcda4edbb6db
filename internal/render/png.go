package render

import (
	"image"
	"image/color"
	"math"

	"example.com/tpad.git/internal/compare"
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
