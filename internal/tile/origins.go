package tile

import (
	"encoding/binary"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// Origins says where the first cell of each kept tile lies in its array, halo included. It
// has a row of int64s for each, with an entry for each axis that is cut.
func Origins(g Grid, kept *Kept) (tensor.Array, error) {
	var axes []int
	for axis, line := range g {
		if line.isCut {
			axes = append(axes, axis)
		}
	}
	row := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 8}, Shape: tensor.Shape{len(axes)}}
	rowAt := func(number int) (tensor.Array, error) {
		start := g.Box(kept.Place(number)).Start
		cells := make([]byte, 0, row.Bytes())
		for _, axis := range axes {
			cells = binary.LittleEndian.AppendUint64(cells, uint64(start[axis]))
		}
		return tensor.FromBytes(row, cells), nil
	}
	return transform.Stack(transform.Items{Count: kept.Count(g), DType: row.DType, Shape: row.Shape, At: rowAt})
}
