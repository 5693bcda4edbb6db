package pad

import (
	"math"
	"slices"

	"example.com/tpad.git/internal/tensor"
)

// A grid is a whole array of small integers, for the slow reference.
type grid struct {
	shape tensor.Shape
	cells map[[4]int]int
}

func eachIndex(shape tensor.Shape, do func(index [4]int)) {
	for i := range shape.Cells() {
		var index [4]int
		for axis := len(shape) - 1; axis >= 0; axis-- {
			index[axis], i = i%shape[axis], i/shape[axis]
		}
		do(index)
	}
}

// mapLanes replaces every lane along an axis by one of the given length.
func (g grid) mapLanes(axis, length int, change func(lane []int) []int) grid {
	out := grid{g.shape.With(axis, length), map[[4]int]int{}}
	eachIndex(g.shape.With(axis, 1), func(index [4]int) {
		lane := make([]int, g.shape[axis])
		for i := range lane {
			index[axis] = i
			lane[i] = g.cells[index]
		}
		for i, v := range change(lane) {
			index[axis] = i
			out.cells[index] = v
		}
	})
	return out
}

func (g grid) crop(axis int, widths [2]int) (grid, bool) {
	from, to := max(-widths[0], 0), g.shape[axis]+min(widths[1], 0)
	if from > to {
		return g, false
	}
	return g.mapLanes(axis, to-from, func(lane []int) []int { return lane[from:to] }), true
}

// A request is one axis of a pad.
type request struct {
	widths, values, statLengths [2]int
	modes                       [2]Mode
}

// reference pads a cell at a time, from the definitions. It reports false if the pad is impossible.
func reference(g grid, requests []request, odd bool) (_ grid, ok bool) {
	late := make([]bool, len(requests))
	for axis, r := range requests {
		for side, mode := range r.modes {
			late[axis] = late[axis] || r.widths[side] > 0 && (mode == Edge || !odd && (mode == Reflect || mode == Symmetric))
		}
		if !late[axis] {
			if g, ok = g.crop(axis, r.widths); !ok {
				return g, false
			}
		}
	}
	for axis, r := range requests {
		n, b, a := g.shape[axis], max(r.widths[0], 0), max(r.widths[1], 0)
		var flat [2]bool
		for side, mode := range r.modes {
			if r.widths[side] <= 0 || mode == Constant || mode == Empty {
				continue
			}
			if n == 0 {
				return g, false
			}
			g.mapLanes(axis, 0, func(lane []int) []int {
				flat[side] = flat[side] || lane[side*(n-1)] == r.values[side]
				return nil
			})
		}
		g = g.mapLanes(axis, b+n+a, func(lane []int) (out []int) {
			for i := -b; i < n+a; i++ {
				if side := min(max(i+1, 0), 1); i < 0 || i >= n {
					out = append(out, r.cell(lane, i, side, odd, flat[side]))
				} else {
					out = append(out, lane[i])
				}
			}
			return out
		})
		if late[axis] {
			if g, ok = g.crop(axis, r.widths); !ok {
				return g, false
			}
		}
	}
	return g, true
}

func (r request) cell(lane []int, i, side int, odd, flat bool) int {
	n := len(lane)
	window := slices.Clone(lane[:min(n, r.statLengths[side])])
	if side == After {
		window = slices.Clone(lane[n-len(window):])
	}
	slices.Sort(window)
	switch r.modes[side] {
	case Constant:
		return r.values[side]
	case Edge:
		return lane[side*(n-1)]
	case Wrap:
		return lane[(i%n+n)%n]
	case Reflect:
		return mirrored(lane, i, 0, odd)
	case Symmetric:
		return mirrored(lane, i, 1, odd)
	case Maximum:
		return window[len(window)-1]
	case Minimum:
		return window[0]
	case Median:
		return average(window[(len(window)-1)/2 : len(window)/2+1])
	case Mean:
		return average(window)
	case LinearRamp:
		width, end := r.widths[side], float64(r.values[side])
		k, rise := float64([2]int{i + width, n + width - 1 - i}[side]), float64(lane[side*(n-1)])-end
		if flat {
			return int(math.Floor(float64(k/float64(width)*rise) + end))
		}
		return int(math.Floor(float64(k*(rise/float64(width))) + end))
	}
	return 0
}

// mirrored bounces between the two ends until it is inside.
func mirrored(lane []int, i, repeat int, odd bool) int {
	last := len(lane) - 1
	edge, image := 0, -i-repeat
	switch {
	case last == 0:
		return lane[0]
	case i > last:
		edge, image = last, 2*last-i+repeat
	case i >= 0:
		return lane[i]
	}
	if odd {
		return 2*lane[edge] - mirrored(lane, image, repeat, odd)
	}
	return mirrored(lane, image, repeat, odd)
}

func average(values []int) int {
	sum := 0
	for _, v := range values {
		sum += v
	}
	return int(math.RoundToEven(float64(sum) / float64(len(values))))
}
