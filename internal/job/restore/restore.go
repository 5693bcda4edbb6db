package restore

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// A Restored array is what a model has made of one input.
type Restored struct {
	tensor.Array
	HasHoles bool // no result covers some of its cells
	WasCut   bool // the recorded job cut off some of those, and did not just leave their tiles out
}

// Fit checks the shape of the result of a pad, or of the stack that holds an input.
func (o Options) Fit(job *record.Record, in record.Input, result tensor.Shape) error {
	_, err := o.fit(paddedFitting(job, in, result))
	return err
}

func paddedFitting(job *record.Record, in record.Input, result tensor.Shape) fitting {
	f := fitting{job: job, place: in.Place, lengths: in.Padded, found: result}
	if job.Command == record.Stack {
		f.lead = tensor.Shape{in.Items}
	}
	return f
}

// Restore undoes a pad or a stack for one input. The options must have passed Check. The
// lengths are those of the input's batch, and are nil unless the options have a flag for them.
func (o Options) Restore(job *record.Record, in record.Input, result tensor.Array, lengths *Lengths) (Restored, error) {
	mappings, err := o.fit(paddedFitting(job, in, result.Shape))
	if err != nil {
		return Restored{}, err
	}
	if job.Command == record.Stack {
		result = itemOf(result, in.Item)
	}
	var chosen []int
	widths := make([][2]int, len(result.Shape))
	for i, m := range mappings {
		offset, length := m.Scale.Floor(in.Offset[i]-m.Trimmed[pad.Before]), m.Scale.Ceil(in.Shape[in.Axes[i]])
		if lengths != nil {
			length, err = lengths.of(in, result.Shape[m.Axis])
			if err != nil {
				return Restored{}, fmt.Errorf("%w%s", err, o.timeAxisHint(result.Shape, lengths.greatest))
			}
		}
		widths[m.Axis] = [2]int{-offset, offset + length - result.Shape[m.Axis]}
		chosen = append(chosen, m.Axis)
	}
	if o.Argmax != nil {
		var axis int
		result, axis, err = o.argmax(result, chosen, nil)
		if err != nil {
			return Restored{}, err
		}
		widths = slices.Delete(widths, axis, axis+1)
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
		encoded, err := o.holeValue(a.DType)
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
	return Restored{Array: resized, HasHoles: hasHoles, WasCut: hasHoles}, err
}

func (o Options) holeValue(d dtype.Type) ([]byte, error) {
	value, err := spec.EncodeValue(o.Value, d)
	if err != nil && o.Flags.Value != "" {
		return nil, fmt.Errorf("%s%s", o.Flags.Value, strings.TrimPrefix(err.Error(), "--value"))
	}
	return value, err
}
