package compare

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
)

// A field pairs a leaf of got's dtype with the same leaf of want's. A plain dtype has one.
type field struct {
	got, want dtype.Leaf
	// ulpFormat is the format in which ulps are counted, the coarser of the two, or
	// nil unless both sides are floats.
	ulpFormat *dtype.FloatFormat
	integers  bool // on both sides; the ticks of timedeltas count
	sameType  bool
}

func pairFields(got, want dtype.Type) []field {
	wantLeaves := want.Leaves()
	fields := make([]field, 0, len(wantLeaves))
	for i, leaf := range got.Leaves() {
		f := field{got: leaf, want: wantLeaves[i]}
		a, b := f.got.Type, f.want.Type
		f.integers = a.IsInteger() && b.IsInteger() || a.Kind == dtype.Timedelta
		if a.IsFloating() && b.IsFloating() {
			f.ulpFormat = a.FloatFormat()
			if b.FloatFormat().Digits < f.ulpFormat.Digits {
				f.ulpFormat = b.FloatFormat()
			}
		}
		f.sameType = a.Equivalent(*b)
		if f.got.Count() > 0 && f.got.Type.Size+f.want.Type.Size > 0 {
			fields = append(fields, f)
		}
	}
	return fields
}

// extract returns a leaf's values from a number of packed items, packed and in the
// machine's byte order. The caller releases them.
func extract(leaf dtype.Leaf, items []byte, count int) tensor.PackedBlock {
	shape, strides := leaf.Grid()
	layout := tensor.Layout{
		Offset:  leaf.Offset,
		Shape:   slices.Concat([]int{count}, shape),
		Strides: slices.Concat([]int{len(items) / max(count, 1)}, strides),
		Item:    leaf.Type.Size,
	}
	values := tensor.NewBlock(tensor.Whole(layout.Shape), tensor.C, layout.Item)
	tensor.Copy(values.View, tensor.NewView(layout, items))
	leaf.Type.Swap(values.Bytes())
	return values
}
