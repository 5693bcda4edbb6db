package dtype

import (
	"slices"
	"strings"
)

// A Leaf is a part of an item that has a plain dtype. It is a single value, or a grid of
// values if it lies in a subarray.
type Leaf struct {
	Name    string // dotted path; empty outside a record
	Type    Type
	Offset  int   // of its first value, from the start of the item
	Shape   []int // of the grid; empty for a single value
	Strides []int // of the grid, in bytes
}

// Leaves lists the plain values of an item in order, leaving out gaps.
func (d Type) Leaves() []Leaf {
	switch d.Kind {
	case Subarray:
		return d.subarrayLeaves()
	case Record:
		return d.recordLeaves()
	}
	return []Leaf{{Type: d}}
}

// subarrayLeaves puts the subarray's axes in front of those of its element's leaves.
func (d Type) subarrayLeaves() []Leaf {
	strides := make([]int, len(d.Shape))
	for axis := range strides {
		strides[axis] = product(d.Shape[axis+1:]) * d.Elem.Size
	}
	leaves := d.Elem.Leaves()
	for i, leaf := range leaves {
		leaves[i].Shape = slices.Concat(d.Shape, leaf.Shape)
		leaves[i].Strides = slices.Concat(strides, leaf.Strides)
	}
	return leaves
}

func (d Type) recordLeaves() []Leaf {
	var leaves []Leaf
	offset := 0
	for _, field := range d.Fields {
		if !field.IsGap() {
			for _, leaf := range field.Type.Leaves() {
				leaf.Name = strings.TrimSuffix(field.Name+"."+leaf.Name, ".")
				leaf.Offset += offset
				leaves = append(leaves, leaf)
			}
		}
		offset += field.Type.Size
	}
	return leaves
}

// Count is the number of the leaf's values in one item.
func (l Leaf) Count() int { return product(l.Shape) }

// valueIn returns the bytes of the leaf's value number i, counted in C order, within an item.
func (l Leaf) valueIn(item []byte, i int) []byte {
	offset := l.Offset
	for axis, length := range slices.Backward(l.Shape) {
		index := i % length
		offset += index * l.Strides[axis]
		i /= length
	}
	return item[offset : offset+l.Type.Size]
}

func product(lengths []int) int {
	total := 1
	for _, n := range lengths {
		total *= n
	}
	return total
}
