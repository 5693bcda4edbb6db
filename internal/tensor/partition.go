package tensor

import (
	"iter"
	"math"
	"slices"

	"example.com/tpad.git/internal/work"
)

// A Partition cuts a box into parts of one shape, which are smaller at the far edges,
// and numbers them in a memory order.
type Partition struct {
	Whole Box
	Part  Shape
	Order Order
}

// Consecutive cuts a box into parts that follow each other unbroken in memory order.
// Each has at most the given number of cells, but at least one.
func Consecutive(whole Box, order Order, cells int) Partition {
	part := make(Shape, len(whole.Shape))
	for _, axis := range order.Axes(len(part)) {
		n := max(1, whole.Shape[axis])
		count := CeilDiv(n, max(1, cells))
		part[axis] = CeilDiv(n, count) // evened out, so that workers keep in step
		cells /= n
	}
	return Partition{whole, part, order}
}

// ForTransposing cuts an array into parts that are made of long stretches in both
// memory orders. Each has at most the given number of cells, but at least one.
func ForTransposing(shape Shape, order Order, cells int) Partition {
	return ForLayouts(shape, order, cells, C.Axes(len(shape)), Fortran.Axes(len(shape)))
}

// ForLayouts is ForTransposing for any layouts. Each lists at least the long axes, the fastest first.
func ForLayouts(shape Shape, order Order, cells int, layouts ...[]int) Partition {
	part := Ones(len(shape))
	canGrow := func(axis int) bool { return part[axis] < shape[axis] }
	for part.Cells() <= cells/2 && !slices.Equal(part, shape) {
		// Double the part in whichever layout has the shorter stretches.
		shortest, chosen := math.MaxInt, 0
		for _, axes := range layouts {
			if stretch := part.Stretch(shape, axes); stretch < shortest {
				shortest, chosen = stretch, axes[slices.IndexFunc(axes, canGrow)]
			}
		}
		part[chosen] = min(2*part[chosen], shape[chosen])
	}
	return Partition{Whole(shape), part, order}
}

// Stretch is how many cells of a part of this shape lie end to end in a layout of the whole.
func (s Shape) Stretch(whole Shape, layout []int) int {
	stretch := 1
	for _, axis := range layout {
		stretch *= s[axis]
		if s[axis] < whole[axis] {
			break
		}
	}
	return stretch
}

// Blocks cuts an array into the blocks in which it is read from start to end.
func Blocks(m Meta, budget work.Budget) Partition {
	return Consecutive(Whole(m.Shape), m.Order, budget.BlockBytes()/max(m.DType.Size, 1))
}

// CeilDiv divides a number that is not negative, rounding up.
func CeilDiv(n, by int) int {
	if n == 0 {
		return 0
	}
	return (n-1)/by + 1
}

// Count is the number of parts.
func (p Partition) Count() int {
	count := 1
	for axis := range p.Part {
		count *= p.countAlong(axis)
	}
	return count
}

func (p Partition) countAlong(axis int) int { return CeilDiv(p.Whole.Shape[axis], p.Part[axis]) }

// At returns part number i.
func (p Partition) At(i int) Box {
	box := Box{make([]int, len(p.Part)), make(Shape, len(p.Part))}
	for _, axis := range p.Order.Axes(len(p.Part)) {
		count := p.countAlong(axis)
		from := i % count * p.Part[axis]
		i /= count
		box.Start[axis] = p.Whole.Start[axis] + from
		box.Shape[axis] = min(p.Part[axis], p.Whole.Shape[axis]-from)
	}
	return box
}

// Touching returns the partition of just those parts that hold cells of a box.
func (p Partition) Touching(box Box) Partition {
	covered := Whole(make(Shape, len(p.Part)))
	for axis, n := range p.Part {
		from := box.Start[axis] - p.Whole.Start[axis]
		first, end := from/n, CeilDiv(from+box.Shape[axis], n)
		covered.Start[axis], covered.Shape[axis] = p.Whole.Start[axis]+first*n, (end-first)*n
	}
	p.Whole = p.Whole.Intersect(covered)
	return p
}

// All yields the parts in order.
func (p Partition) All() iter.Seq[Box] {
	return func(yield func(Box) bool) {
		for i := range p.Count() {
			if !yield(p.At(i)) {
				return
			}
		}
	}
}

// Each shares the parts among the scope's workers, and stops at the first error.
func (p Partition) Each(scope *work.Scope, do func(worker int, part Box) error) error {
	return scope.Each(p.Count(), func(worker, i int) error { return do(worker, p.At(i)) })
}

// Produce is Each, for parts that are read and then handed to put.
func (p Partition) Produce(scope *work.Scope, r Reader, item int, put func(Block) error) error {
	return p.Each(scope, func(_ int, part Box) error {
		block := NewBlock(part, p.Order, item)
		defer block.Release()
		if err := r.Read(block.Block); err != nil {
			return err
		}
		return put(block.Block)
	})
}
