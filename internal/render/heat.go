package render

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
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

// heatMap draws the mismatches as text, under a line of legend.
func (s Style) heatMap(full *compare.Heat) []string {
	h := full.Shrink([2]int{12, 48})
	legend := fmt.Sprintf("axis %d down, axis %d across", h.Axes[0], h.Axes[1])
	if h.Per != [2]int{1, 1} {
		legend += fmt.Sprintf(", %d x %d cells to a mark", h.Per[0], h.Per[1])
	}
	lines := []string{legend}
	for row := range slices.Chunk(h.Cells, h.Size[1]) {
		var line strings.Builder
		for _, heat := range row {
			if heat > 0 {
				line.WriteString(s.Bad("#"))
			} else {
				line.WriteString(s.faint("."))
			}
		}
		lines = append(lines, line.String())
	}
	return lines
}
