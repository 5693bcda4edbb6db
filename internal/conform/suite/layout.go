package suite

import (
	"cmp"
	"slices"

	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
)

// A recipe describes a case for any rank. It fixes what the case is about, and leaves
// the other axes to layOut.
type recipe struct {
	label string

	lengths  map[int]int    // by axis
	widths   map[int][2]int // by axis
	rule     rule           // for the other chosen axes; nil leaves them unpadded
	shortest int            // the least length of the other axes, if not the usual one
	order    []int          // in which the other axes get their lengths, if not the usual one
	isLarge  bool
	isCommon bool

	data       data
	value      string // if not the usual constant
	statLength int
}

// A rule gives the widths of an axis of n cells.
type rule func(n int) [2]int

// on returns the recipe with one axis fixed.
func (r recipe) on(axis, n, before, after int) recipe {
	r.lengths = map[int]int{axis: n}
	r.widths = map[int][2]int{axis: {before, after}}
	return r
}

// layOut gives a recipe its shape and widths. In a high rank, it gives up padding the
// first axes, and then their cells, so that no case is large by accident.
func (s setting) layOut(r recipe) (tensor.Shape, [][2]int) {
	const mostCellsIfLarge = 1 << 20
	limit := largeCells
	if r.isLarge {
		limit = mostCellsIfLarge
	}
	unpadded := map[int]bool{}
	shape, widths := s.assign(r, unpadded)
	fits := func() bool { return spec.PaddedShape(shape, widths).Cells() <= limit }

	for _, axis := range s.axes[:len(s.axes)-1] {
		if !fits() {
			unpadded[axis] = true
			shape, widths = s.assign(r, unpadded)
		}
	}
	if !fits() {
		r.shortest = 1
		shape, widths = s.assign(r, unpadded)
	}
	for axis := range shape {
		_, isFixed := r.lengths[axis]
		if !fits() && !isFixed && widths[axis] == [2]int{} {
			shape[axis] = 1
		}
	}
	return shape, widths
}

// assign gives each axis that a recipe leaves open the least length with which it differs
// from all the others in length and, if it is padded, in width. A kernel that mixes up
// two axes then cannot be right by luck.
func (s setting) assign(r recipe, unpadded map[int]bool) (tensor.Shape, [][2]int) {
	const open = -1
	shape := slices.Repeat(tensor.Shape{open}, s.rank)
	widths := make([][2]int, s.rank)
	for axis, n := range r.lengths {
		shape[axis] = n
	}
	for axis, pair := range r.widths {
		widths[axis] = pair
	}
	usualShortest := max(2, 5-s.rank) // low ranks have room for more
	for _, axis := range s.assignOrder(r) {
		_, hasWidths := r.widths[axis]
		followsRule := r.rule != nil && !hasWidths && !unpadded[axis] && slices.Contains(s.axes, axis)
		for n := cmp.Or(r.shortest, usualShortest); shape[axis] == open; n++ {
			if slices.Contains(shape, n) {
				continue
			}
			if followsRule {
				pair := r.rule(n)
				if pair == [2]int{} || slices.Contains(widths, pair) {
					continue
				}
				widths[axis] = pair
			}
			shape[axis] = n
		}
	}
	return shape, widths
}

// assignOrder puts the axes that are not chosen first, so that the padded ones are the longer.
func (s setting) assignOrder(r recipe) []int {
	if r.order != nil {
		return r.order
	}
	var order []int
	for axis := range s.rank {
		if !slices.Contains(s.axes, axis) {
			order = append(order, axis)
		}
	}
	return append(order, s.axes...)
}

// Rules whose widths are within one round in every mode.

func even(n int) [2]int { return [2]int{n / 2, n / 2} }

func uneven(n int) [2]int {
	if n < 3 { // there is no room for two widths
		return even(n)
	}
	if n%2 == 0 {
		return [2]int{n/2 - 1, n / 2}
	}
	return [2]int{n/2 + 1, n / 2}
}

func beforeOnly(n int) [2]int { return [2]int{(2*n - 1) / 3, 0} }

func afterOnly(n int) [2]int { return [2]int{0, (2*n - 1) / 3} }
