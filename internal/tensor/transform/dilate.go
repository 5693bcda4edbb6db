package transform

import (
	"fmt"
	"math"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Dilate puts gap cells between the neighbours along an axis, as XLA's interior padding
// does. They hold the given item, of which nil is all zero bytes.
func Dilate(a tensor.Array, axis, gap int, item []byte) (tensor.Array, error) {
	n := a.Shape[axis]
	if gap == 0 || n < 2 {
		return a, nil
	}
	if gap > (math.MaxInt64-n)/(n-1) {
		return a, fmt.Errorf("axis %d is too large: its length overflows the limit of 2^63-1", axis)
	}
	meta := a.Meta
	meta.Shape = a.Shape.With(axis, n+(n-1)*gap)
	if _, err := meta.Shape.Bytes(a.DType.Size); err != nil {
		return a, err
	}
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, access)
		return dilating{reader, axis, gap + 1, item}, err
	}), nil
}

// dilating reads an array whose cell k lies at k*step.
type dilating struct {
	reader     tensor.Reader
	axis, step int
	gap        tensor.Constant
}

func (d dilating) Read(b tensor.Block) error {
	if err := d.gap.Read(b); err != nil {
		return err
	}
	from := b.Start[d.axis]
	first := tensor.CeilDiv(from, d.step)
	count := tensor.CeilDiv(from+b.Shape[d.axis], d.step) - first
	if count == 0 {
		return nil
	}
	b.Layout = b.Step(d.axis, first*d.step-from, min(d.step, b.Shape[d.axis]), count)
	return d.reader.Read(b.MovedTo(d.axis, first))
}
