package job

import (
	"fmt"

	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
)

// This file spells the lines of a dry run.

func describePadded(name string, s *spec.Spec, p spec.Padded) string {
	return fmt.Sprintf("%s: %s: %v -> %s", name, s.SpellSize(p), p.From, DescribeOutput(p.Meta))
}

// DescribeOutput gives an array's shape, dtype and size.
func DescribeOutput(m tensor.Meta) string {
	return fmt.Sprintf("%v %v, %s of data", m.Shape, m.DType, describeSize(m.Bytes()))
}

func describeSize(bytes int) string {
	size := words.Count(bytes, "byte", "bytes")
	if bytes >= 1024 {
		size += " (" + words.Bytes(bytes) + ")"
	}
	return size
}

func describeTiles(h header, grid tile.Grid, kept *tile.Kept) string {
	count := words.Count(grid.Count(), "tile", "tiles")
	if kept != nil {
		count = fmt.Sprintf("%d of %s", kept.Count(grid), count)
	}
	if len(h.shape) > 1 {
		count += " (" + words.Ints(grid.Counts(), " x ") + ")"
	}
	shape := grid.Box(0).Shape.String()
	if !grid.IsUniform() {
		shape = "up to " + shape
	}
	cells := int(grid.Cells())
	if kept != nil {
		cells = 0
		for number := range kept.Count(grid) {
			cells += grid.Box(kept.Place(number)).Shape.Cells()
		}
	}
	size := describeSize(cells * h.dtype.Size)
	return fmt.Sprintf("%s: %v -> %s of %s %v, %s of data", h.path(), h.shape, count, shape, h.dtype, size)
}
