// Package compare finds where, and by how much, two arrays differ.
package compare

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A Rule says when two cells match. The zero Rule asks for equal values.
type Rule struct {
	Atol, Rtol  Distance
	ULP         uint64
	Bitwise     bool
	NaNDiffers  bool
	IgnoreDType bool
}

// A Reason is why two arrays differ. Having none does not make them equal: see Result.Equal.
type Reason string

const (
	NoReason Reason = ""
	Values   Reason = "values"
	Shape    Reason = "shape"
	DType    Reason = "dtype"
	Missing  Reason = "missing"
)

// Obstacle is the reason, if any, why two arrays cannot be compared cell by cell.
func (r Rule) Obstacle(got, want tensor.Meta) Reason {
	switch {
	case !slices.Equal(got.Shape, want.Shape):
		return Shape
	case got.DType.Native().Equal(want.DType.Native()):
		return NoReason
	case r.IgnoreDType && slices.EqualFunc(got.DType.Leaves(), want.DType.Leaves(), alike):
		return NoReason
	}
	return DType
}

// alike reports whether two leaves hold the same kind of thing, whatever their widths.
func alike(got, want dtype.Leaf) bool {
	if got.Name != want.Name || !slices.Equal(got.Shape, want.Shape) {
		return false
	}
	a, b := got.Type.Native(), want.Type.Native()
	bothNumbers := a.IsNumber() && b.IsNumber()
	sameKindOfText := a.IsText() && a.Kind == b.Kind
	return a.Equal(b) || bothNumbers || sameKindOfText
}
