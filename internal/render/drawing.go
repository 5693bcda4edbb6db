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

// These keep three drawings on a screen or two.
const (
	drawnRows      = 14 // in all planes together
	drawnColumns   = 14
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

// window is the largest box round a cell that can be drawn.
func window(shape tensor.Shape, around []int) tensor.Box {
	box, rows := tensor.Whole(shape), drawnRows
	for axis, n := range slices.Backward(shape) {
		length := min(n, drawnColumns)
		if axis < len(shape)-1 {
			length = min(n, rows)
			rows /= max(length, 1)
		}
		start := 0
		if around != nil {
			start = min(max(around[axis]-length/2, 0), n-length)
		}
		box = box.Along(axis, start, length)
	}
	return box
}

// drawing lays a drawing out under a line that says what it shows. Each plane starts
// with its index, and wrong cells have a star.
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

	shape := slices.Concat(tensor.Shape{1, 1}, d.Box.Shape) // a scalar or a vector is one row
	rows, columns := shape[len(shape)-2], shape[len(shape)-1]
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
		if len(d.whole) > 2 && first%(rows*columns) == 0 {
			line += " " + s.faint(d.planeName(first))
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// planeName is the index of the plane that holds a cell, which is given by its place in C order.
func (d Drawing) planeName(place int) string {
	name := "["
	for axis, start := range d.Box.Start[:len(d.whole)-2] {
		name += fmt.Sprintf("%d, ", start+place/tensor.C.Stride(d.Box.Shape, axis)%d.Box.Shape[axis])
	}
	return name + ":, :]"
}
