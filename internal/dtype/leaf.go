package dtype

import (
	"slices"
	"strings"
)

// A Leaf is a plain value within an item, or a grid of them if it lies in a subarray.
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
	case Record:
		var leaves []Leaf
		offset := 0
		for _, f := range d.Fields {
			if !f.IsGap() {
				for _, leaf := range f.Type.Leaves() {
					leaf.Name = strings.TrimSuffix(f.Name+"."+leaf.Name, ".")
					leaf.Offset += offset
					leaves = append(leaves, leaf)
				}
			}
			offset += f.Type.Size
		}
		return leaves
	}
	return []Leaf{{Type: d}}
}

// Count is the number of the leaf's values in one item.
func (l Leaf) Count() int { return product(l.Shape) }

// valueIn returns the bytes of the leaf's value number i within an item.
func (l Leaf) valueIn(item []byte, i int) []byte {
	offset := l.Offset
	for axis, n := range slices.Backward(l.Shape) {
		offset += i % n * l.Strides[axis]
		i /= n
	}
	return item[offset:][:l.Type.Size]
}

func product(lengths []int) int {
	total := 1
	for _, n := range lengths {
		total *= n
	}
	return total
}

// swapIn reverses the byte order of the leaf's values in packed items of the given size.
func (l Leaf) swapIn(items []byte, size int) {
	swapped := l.Type
	swapped.BigEndian = true
	if swapped.Size == size { // the leaf is the whole item
		swapped.Swap(items)
		return
	}
	for item := range slices.Chunk(items, size) {
		for i := range l.Count() {
			swapped.Swap(l.valueIn(item, i))
		}
	}
}
