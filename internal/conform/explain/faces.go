package explain

import (
	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A face is where the padding at one end of one axis lies in a padded array.
type face struct {
	axis, end int
	box       tensor.Box
}

// dataBox is the part of a padded shape that lies within the widths. A crop may pass the
// data and go on into the other side's padding, and the box is then empty.
func dataBox(padded tensor.Shape, widths [][2]int) tensor.Box {
	box := tensor.Whole(padded)
	for axis, pair := range widths {
		start := min(max(pair[pad.Before], 0), padded[axis])
		stop := max(padded[axis]-max(pair[pad.After], 0), start)
		box = box.Along(axis, start, stop-start)
	}
	return box
}

// facesOf lists the ends of an axis that have a width. On the other axes they span a box.
func facesOf(padded tensor.Shape, across tensor.Box, axis int, widths [2]int) []face {
	var faces []face
	for end, width := range widths {
		if width > 0 {
			width = min(width, padded[axis])
			starts := [2]int{pad.Before: 0, pad.After: padded[axis] - width}
			faces = append(faces, face{axis, end, across.Along(axis, starts[end], width)})
		}
	}
	return faces
}

// border lists the faces of every axis without their corners, so that a wrong cell is
// put down to one side.
func border(padded tensor.Shape, widths [][2]int) []face {
	data := dataBox(padded, widths)
	var faces []face
	for axis, pair := range widths {
		faces = append(faces, facesOf(padded, data, axis, pair)...)
	}
	return faces
}

// compareIn compares two arrays in a box. The result's indices are the box's.
func compareIn(scope *work.Scope, got, want tensor.Array, box tensor.Box, rule compare.Rule) (compare.Result, error) {
	return compare.Arrays(scope, transform.Crop(got, box), transform.Crop(want, box), compare.Options{Rule: rule})
}
