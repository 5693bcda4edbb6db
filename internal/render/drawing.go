package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// These keep three drawings on a screen.
const (
	drawnRows      = 8
	drawnColumns   = 12
	drawnItemBytes = 1 << 10
)

// A Drawing is a small array, or a small part of a larger one, spelled out.
type Drawing struct {
	Box   tensor.Box
	Wrong []compare.Mismatch // cells to mark, indexed within Box

	label string
	whole tensor.Shape
	cells []string // in C order
}

// Draw reads the part of an array that surrounds a cell, or its start if that is nil.
func Draw(scope *work.Scope, label string, array tensor.Array, around []int) (Drawing, error) {
	d := Drawing{Box: window(array.Shape, around), label: label, whole: array.Shape}
	size := array.DType.Size
	if size == 0 || size > drawnItemBytes {
		return d, nil
	}
	part := transform.Crop(array, d.Box)
	part.Order = tensor.C
	items, err := part.ReadAll(scope)
	for item := range slices.Chunk(items, size) {
		d.cells = append(d.cells, clip(array.DType.Spell(item)))
	}
	return d, err
}

// HasCells reports whether there is anything to see.
func (d Drawing) HasCells() bool { return len(d.cells) > 0 }

// window is the largest box round a cell that can be drawn. It lies in one plane.
func window(shape tensor.Shape, around []int) tensor.Box {
	box := tensor.Whole(shape)
	for axis, n := range shape {
		length := min(n, 1)
		switch axis {
		case len(shape) - 1:
			length = min(n, drawnColumns)
		case len(shape) - 2:
			length = min(n, drawnRows)
		}
		start := 0
		if around != nil {
			start = min(max(around[axis]-length/2, 0), n-length)
		}
		box = box.Along(axis, start, length)
	}
	return box
}

// drawing lays a drawing out under a line that says what it shows. Wrong cells have a star.
func (s Style) drawing(d Drawing) []string {
	title := d.whole.String()
	if !slices.Equal(d.Box.Shape, d.whole) {
		var ranges []string
		for axis, start := range d.Box.Start {
			ranges = append(ranges, fmt.Sprintf("%d:%d", start, start+d.Box.Shape[axis]))
		}
		title += ", the part [" + strings.Join(ranges, ", ") + "]"
	}
	if len(d.Wrong) > 0 {
		title += "; * is wrong"
	}
	lines := []string{s.faint(title)}
	if !d.HasCells() {
		return lines
	}

	columns := 1 // of a scalar
	if rank := len(d.whole); rank > 0 {
		columns = d.Box.Shape[rank-1]
	}
	isWrong := make([]bool, len(d.cells))
	for _, m := range d.Wrong {
		isWrong[tensor.Packed(d.Box.Shape, tensor.C, 1).Box(m.Index, nil).Offset] = true
	}
	widths := make([]int, columns)
	for i, text := range d.cells {
		widths[i%columns] = max(widths[i%columns], runewidth.StringWidth(text))
	}
	for first := 0; first < len(d.cells); first += columns {
		line := ""
		for column, width := range widths {
			text := runewidth.FillLeft(d.cells[first+column], width)
			if isWrong[first+column] {
				line += s.Bad(text+"*") + " "
			} else {
				line += text + "  "
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
