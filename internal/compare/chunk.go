package compare

import (
	"iter"
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// chunkBytes is the most that a chunk's items take on one side, and also its errors.
const chunkBytes = 128 << 10

// A chunk is a box of cells that follow each other in a block.
type chunk struct {
	tensor.Box
	axes      []int // the fastest first
	got, want []byte
}

// chunks cuts a block into boxes of at most a number of cells, and yields the position of each
// in the block. The box is used again for the next.
func chunks(block tensor.Box, axes []int, most int) iter.Seq2[int, tensor.Box] {
	return func(yield func(int, tensor.Box) bool) {
		whole, slab := 0, 1 // how many axes fit whole, and their cells
		for whole < len(axes) && slab*block.Shape[axes[whole]] <= most {
			slab *= block.Shape[axes[whole]]
			whole++
		}
		if whole == len(axes) {
			yield(0, block)
			return
		}
		cut, outer := axes[whole], axes[whole+1:]
		box := tensor.Box{Start: slices.Clone(block.Start), Shape: slices.Clone(block.Shape)}
		for _, axis := range outer {
			box.Shape[axis] = 1
		}
		length := block.Shape[cut]
		step := tensor.CeilDiv(length, tensor.CeilDiv(length, most/slab))
		for position := range block.Shape.Cells() / (length * slab) {
			for from := 0; from < length; from += step {
				box.Start[cut], box.Shape[cut] = block.Start[cut]+from, min(step, length-from)
				if !yield((position*length+from)*slab, box) {
					return
				}
			}
			advance(box.Start, block, outer)
		}
	}
}

// advance moves an index to the next cell of a box, along some axes. They are listed fastest first.
func advance(index []int, box tensor.Box, axes []int) {
	for _, axis := range axes {
		index[axis]++
		if index[axis] < box.Start[axis]+box.Shape[axis] {
			return
		}
		index[axis] = box.Start[axis]
	}
}
