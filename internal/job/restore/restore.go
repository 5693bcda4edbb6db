// Package restore turns what a model made of a job's outputs back into arrays of the
// job's inputs' shapes, as the job's record says.
package restore

import (
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/tile"
)

// Options say how the results differ from the outputs. The zero Options say that they do not.
type Options struct {
	Axis  table.List[int] // where the chosen axes lie in a result
	Scale int             // how many times as long those axes are; 0 is 1
	Value *table.Entry    // of the cells that no result covers; nil is 0
	Blend tile.Blend      // of overlapping tiles; empty is Crop
}

func (o Options) scale() int { return max(o.Scale, 1) }

// Check refuses options that are wrong for the record, whatever the results are.
func (o Options) Check(job *record.Record) error {
	if slices.Contains(o.Axis.Values, nil) {
		return o.Axis.Errorf("every entry must be an axis number")
	}
	for _, in := range job.Inputs {
		if _, err := o.axisNumbers(job, in.Place); err != nil {
			return err
		}
		if greatest := greatestLength(in.Place); greatest > math.MaxInt64/4/o.scale() {
			return fmt.Errorf("--scale %d: a length of %d would overflow", o.Scale, greatest)
		}
	}
	return nil
}

func greatestLength(p *record.Place) int {
	greatest := 0
	for _, n := range slices.Concat(p.Shape, p.Padded, p.Offset) {
		greatest = max(greatest, n, -n)
	}
	for _, t := range p.Tiles {
		greatest = max(greatest, t.Core, t.Halo[0], t.Halo[1])
	}
	return greatest
}

// A Restored array has an input's lengths on the chosen axes, times the scale.
type Restored struct {
	tensor.Array
	HasHoles bool // no result covers some of its cells
}

// Restore undoes a pad or a stack for one input. The options must have passed Check.
func (o Options) Restore(job *record.Record, in record.Input, result tensor.Array) (Restored, error) {
	var lead tensor.Shape // the axes in front of an item's own
	if job.Command == record.Stack {
		lead = tensor.Shape{in.Items}
	}
	padded := make([]int, len(in.Axes))
	for i, n := range in.Padded {
		padded[i] = n * o.scale()
	}
	axes, err := o.findAxes(job, in.Place, result.Shape, lead, padded)
	if err != nil {
		return Restored{}, err
	}
	if job.Command == record.Stack {
		result = itemOf(result, in.Item)
	}

	widths := make([][2]int, len(result.Shape))
	for i, axis := range axes {
		offset, length := in.Offset[i]*o.scale(), in.Shape[in.Axes[i]]*o.scale()
		widths[axis] = [2]int{-offset, offset + length - padded[i]}
	}
	restored, err := o.resize(result, widths)
	if err == nil && job.Command == record.Stack {
		restored.Array = transform.InOrder(restored.Array, tensor.C)
	}
	return restored, err
}

func itemOf(stack tensor.Array, i int) tensor.Array {
	ranges := []transform.Range{{Start: i, Step: 1, Count: 1, Dropped: true}}
	for _, n := range stack.Shape[1:] {
		ranges = append(ranges, transform.Range{Step: 1, Count: n})
	}
	return transform.Slice(stack, ranges)
}

// resize crops an array by the negative widths, and adds holes by the positive ones.
func (o Options) resize(a tensor.Array, widths [][2]int) (Restored, error) {
	hasHoles := slices.ContainsFunc(widths, func(pair [2]int) bool { return max(pair[pad.Before], pair[pad.After]) > 0 })
	var value []byte
	if hasHoles {
		encoded, err := spec.EncodeValue(o.Value, a.DType)
		if err != nil {
			return Restored{}, err
		}
		value = encoded
	}
	axes := pad.Uniform(widths, pad.Side{Mode: pad.Constant, Value: value})
	for i := range axes {
		axes[i].CropLast = hasHoles // the recorded crop may have passed the data
	}
	resized, err := pad.Pad(a, axes)
	return Restored{resized, hasHoles}, err
}
