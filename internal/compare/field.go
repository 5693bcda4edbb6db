package compare

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work/buffer"
)

// A field pairs a leaf of got's dtype with the same leaf of want's. A plain dtype has one.
type field struct {
	got, want dtype.Leaf
	// ulpFormat is the format in which ulps are counted, the coarser of the two, or
	// nil unless both sides are floats.
	ulpFormat *dtype.FloatFormat
	integers  bool // on both sides; the ticks of timedeltas count
	sameType  bool
	isMixed   bool // both sides are floats, in different formats
	screen    screen
}

func pairFields(rule Rule, got, want dtype.Type) []field {
	wantLeaves := want.Leaves()
	fields := make([]field, 0, len(wantLeaves))
	for i, leaf := range got.Leaves() {
		f := field{got: leaf, want: wantLeaves[i]}
		a, b := f.got.Type, f.want.Type
		f.integers = a.IsInteger() && b.IsInteger() || a.Kind == dtype.Timedelta
		if a.IsFloating() && b.IsFloating() {
			f.ulpFormat = a.FloatFormat()
			f.isMixed = b.FloatFormat() != f.ulpFormat
			if b.FloatFormat().Digits < f.ulpFormat.Digits {
				f.ulpFormat = b.FloatFormat()
			}
		}
		f.sameType = a.Equivalent(*b)
		if f.got.Count() > 0 && f.got.Type.Size+f.want.Type.Size > 0 {
			f.screen = newScreen(rule, &f)
			fields = append(fields, f)
		}
	}
	return fields
}

// coarser is the type of a side that has the ulpFormat, or of its parts.
func (f *field) coarser() dtype.Type {
	if f.got.Type.FloatFormat() == f.ulpFormat {
		return f.got.Type.Part()
	}
	return f.want.Type.Part()
}

// leastNormal is the least normal number of the ulpFormat: that with only the lowest bit of its exponent set.
func (f *field) leastNormal() float64 {
	bits := []uint64{1 << (f.ulpFormat.Digits - 1)}
	return f.coarser().Number(buffer.BytesOf(bits)).Re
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
