package blockio

import (
	"io"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// FromFile makes an array of the packed cells in a file.
func FromFile(m tensor.Meta, data io.ReaderAt) tensor.Array { return FromFileAt(m, data, 0) }

// FromFileAt is FromFile for cells that start at an offset.
func FromFileAt(m tensor.Meta, data io.ReaderAt, offset int) tensor.Array {
	return tensor.New(m, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		layout := m.Layout()
		layout.Offset = offset
		return File{layout, data, scope}, nil
	})
}

// FromStream makes an array of the packed cells that come next in a stream. It can be
// opened once, and keeps only as much of the stream as its reader will go back to.
func FromStream(m tensor.Meta, stream io.Reader) tensor.Array {
	return tensor.New(m, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		data, err := scratch.Rewindable(scope, cancellable{scope, stream}, m.Bytes(), lookbackBytes(m, access))
		return File{m.Layout(), data, scope}, err
	})
}

func lookbackBytes(m tensor.Meta, access tensor.Access) int {
	if access.Random || access.Order != m.Order {
		return m.Bytes()
	}
	most := 0
	for axis, cells := range access.Lookback {
		most = max(most, min(cells, m.Shape[axis])*m.Order.Stride(m.Shape, axis)*m.DType.Size)
	}
	return most
}

// cancellable is a stream that ends with an error once its work is cancelled.
type cancellable struct {
	scope  *work.Scope
	stream io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.scope.Err(); err != nil {
		return 0, err
	}
	return c.stream.Read(p)
}
