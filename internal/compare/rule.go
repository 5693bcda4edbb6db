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
	SignedZero  bool // between floats, -0 differs from +0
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
	Trailing Reason = "trailing" // the bytes after the last array
	Bytes    Reason = "bytes"    // a .bin file in a folder, or a member of an archive that is not an array

	Unreadable Reason = "unreadable" // the result of a case that is known to fail
)

// Obstacle is the reason, if any, why two arrays cannot be compared cell by cell.
func (r Rule) Obstacle(got, want tensor.Meta) Reason {
	switch {
	case !slices.Equal(got.Shape, want.Shape):
		return Shape
	case got.DType.Equivalent(want.DType):
		return NoReason
	case r.IgnoreDType && dtype.SameFields(got.DType, want.DType, alike):
		return NoReason
	}
	return DType
}

// alike reports whether two plain dtypes hold the same kind of thing, whatever their widths.
func alike(a, b dtype.Type) bool {
	bothNumbers := a.IsNumber() && b.IsNumber()
	sameKindOfText := a.IsText() && a.Kind == b.Kind
	return a.Equivalent(b) || bothNumbers || sameKindOfText
}
