package dtype

import (
	"iter"
	"slices"
	"strings"
)

// A Leaf is a part of an item that has a plain dtype. It is a single value, or a grid of
// values if it lies in a subarray. Leaves share the records that enclose them, and work
// out their names and shapes on demand, so that a list of them is no larger than a header.
type Leaf struct {
	Type   *Type
	Offset int // of its first value, from the start of the item

	field  *Field // nil outside a record
	within *enclosure
}

// An enclosure is a field that holds a record, or a subarray of records.
type enclosure struct {
	field  *Field
	within *enclosure
	grid   *grid // of the field's own subarray; nil if that would have no axes
}

type grid struct{ shape, strides []int }

// Leaves lists the plain values of an item in order, leaving out gaps.
func (d Type) Leaves() []Leaf {
	if d.Kind != Record {
		return []Leaf{{Type: &d}}
	}
	return d.appendLeaves(make([]Leaf, 0, d.leafCount()), 0, nil)
}

func (d Type) leafCount() int {
	if d.Kind != Record {
		return 1
	}
	count := 0
	for _, field := range d.namedFields() {
		count += field.Type.element().leafCount()
	}
	return count
}

func (d Type) appendLeaves(leaves []Leaf, start int, within *enclosure) []Leaf {
	for offset, field := range d.namedFields() {
		elem := field.Type.element()
		if elem.Kind != Record {
			leaves = append(leaves, Leaf{Type: elem, Offset: start + offset, field: field, within: within})
			continue
		}
		inner := &enclosure{field: field, within: within}
		if shape, strides := field.Type.grid(); len(shape) > 0 {
			inner.grid = &grid{shape, strides}
		}
		leaves = elem.appendLeaves(leaves, start+offset, inner)
	}
	return leaves
}

// namedFields yields the fields of a record that are not gaps, each after its offset.
func (d Type) namedFields() iter.Seq2[int, *Field] {
	return func(yield func(int, *Field) bool) {
		offset := 0
		for i := range d.Fields {
			field := &d.Fields[i]
			if !field.IsGap() && !yield(offset, field) {
				return
			}
			offset += field.Type.Size
		}
	}
}

// element is what a subarray holds, through any subarrays within it, and otherwise d itself.
func (d *Type) element() *Type {
	for d.Kind == Subarray {
		d = d.Elem
	}
	return d
}

// fullShape is the shape of a subarray, followed by those of any subarrays within it.
func (d *Type) fullShape() []int {
	var shape []int
	for ; d.Kind == Subarray; d = d.Elem {
		shape = append(shape, d.Shape...)
	}
	return shape
}

// grid is fullShape without its axes of length 1, and the strides of the rest in bytes.
func (d *Type) grid() (shape, strides []int) {
	shape = slices.DeleteFunc(d.fullShape(), func(length int) bool { return length == 1 })
	strides = make([]int, len(shape))
	stride := d.element().Size
	for axis, length := range slices.Backward(shape) {
		strides[axis] = stride
		stride *= length
	}
	return shape, strides
}

// path lists the fields that lead to the leaf, from the outermost.
func (l Leaf) path() []*Field {
	if l.field == nil {
		return nil
	}
	fields := []*Field{l.field}
	for outer := l.within; outer != nil; outer = outer.within {
		fields = append(fields, outer.field)
	}
	slices.Reverse(fields)
	return fields
}

// Name is the leaf's dotted path, or empty outside a record.
func (l Leaf) Name() string {
	var names []string
	for _, field := range l.path() {
		names = append(names, field.Name)
	}
	return strings.Join(names, ".")
}

// Shape is the axes of all the subarrays that the leaf lies in; empty for a single value.
func (l Leaf) Shape() []int {
	var shape []int
	for _, field := range l.path() {
		shape = append(shape, field.Type.fullShape()...)
	}
	return shape
}

// Grid locates the leaf's values in an item, with strides in bytes. It leaves out axes of
// length 1, of which there may be more than an array can have.
func (l Leaf) Grid() (shape, strides []int) {
	if l.field != nil {
		shape, strides = l.field.Type.grid()
	}
	for outer := l.within; outer != nil; outer = outer.within {
		if outer.grid != nil {
			shape = slices.Insert(shape, 0, outer.grid.shape...)
			strides = slices.Insert(strides, 0, outer.grid.strides...)
		}
	}
	return shape, strides
}

// Count is the number of the leaf's values in one item.
func (l Leaf) Count() int {
	if l.field == nil {
		return 1
	}
	count := product(l.field.Type.fullShape())
	for outer := l.within; outer != nil; outer = outer.within {
		if outer.grid != nil {
			count *= product(outer.grid.shape)
		}
	}
	return count
}

// SameFields reports whether two dtypes have fields of the same names and shapes in the
// same order, and whether alike holds for each pair of plain dtypes. Gaps do not matter.
func SameFields(a, b Type, alike func(a, b Type) bool) bool {
	if !slices.Equal(a.fullShape(), b.fullShape()) {
		return false
	}
	a, b = *a.element(), *b.element()
	if a.Kind != Record && b.Kind != Record {
		return alike(a, b)
	}
	if a.Kind != b.Kind || a.namedFieldCount() != b.namedFieldCount() {
		return false
	}
	for first, second := range pairedFields(a, b) {
		if first.Name != second.Name || !SameFields(first.Type, second.Type, alike) {
			return false
		}
	}
	return true
}

func (d Type) namedFieldCount() int {
	count := 0
	for range d.namedFields() {
		count++
	}
	return count
}

// A placedField is a field and its offset in its record.
type placedField struct {
	*Field
	offset int
}

// in returns the field's bytes within an item of its record.
func (f placedField) in(item []byte) []byte { return item[f.offset : f.offset+f.Type.Size] }

// pairedFields yields the named fields of two records that have as many, side by side.
func pairedFields(a, b Type) iter.Seq2[placedField, placedField] {
	return func(yield func(a, b placedField) bool) {
		others, otherOffset := b.Fields, 0
		for offset, field := range a.namedFields() {
			for others[0].IsGap() {
				otherOffset += others[0].Type.Size
				others = others[1:]
			}
			if !yield(placedField{field, offset}, placedField{&others[0], otherOffset}) {
				return
			}
			otherOffset += others[0].Type.Size
			others = others[1:]
		}
	}
}

func product(lengths []int) int {
	total := 1
	for _, n := range lengths {
		total *= n
	}
	return total
}
