package restore

import (
	"fmt"
	"math/bits"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

func uint64s() dtype.Type { return dtype.Type{Kind: dtype.Uint, Size: 8} }

// argmax turns scores into labels, and also returns the axis that they have lost. The chosen
// axes are those of the input's cells, or those that count tiles.
func (o Options) argmax(scores tensor.Array, chosen []int, cutter func(axis int) transform.Cutter) (tensor.Array, int, error) {
	axis, err := table.Axis(*o.Argmax, len(scores.Shape))
	switch {
	case err != nil:
		err = fmt.Errorf("%w, as there is no batch axis to count", err)
	case slices.Contains(chosen, axis):
		err = fmt.Errorf("axis %d is a place in the input, not a class", axis)
	case scores.Shape[axis] < 2:
		err = fmt.Errorf("axis %d has length %d, so there is nothing to choose", axis, scores.Shape[axis])
	}
	if err != nil {
		return tensor.Array{}, 0, fmt.Errorf("--argmax %d: %w; %s", *o.Argmax, err, likelyAxis(scores.Shape, chosen))
	}

	label, _ := o.label() // CheckAlone has passed it
	size := 1
	for 8*size < bits.Len64(max(label, uint64(scores.Shape[axis]-1))) {
		size *= 2
	}
	var cut transform.Cutter
	if cutter != nil {
		cut = cutter(axis)
	}
	labels, err := transform.Argmax(scores, axis, size, cut)
	if err != nil {
		return labels, 0, fmt.Errorf("--argmax: %w", err)
	}
	return labels, axis, nil
}

// likelyAxis names the longest axis that could hold scores.
func likelyAxis(shape tensor.Shape, chosen []int) string {
	likeliest := -1
	for axis, n := range shape {
		if n > 1 && !slices.Contains(chosen, axis) && (likeliest < 0 || n > shape[likeliest]) {
			likeliest = axis
		}
	}
	if likeliest < 0 {
		return "no axis of these results holds several scores"
	}
	return fmt.Sprintf("the %d scores are probably on axis %d", shape[likeliest], likeliest)
}
