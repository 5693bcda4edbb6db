package restore

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// axisNumbers gives the number under which each of an input's chosen axes is found in a
// result. A negative one counts from the end.
func (o Options) axisNumbers(job *record.Record, p *record.Place) ([]int, error) {
	typed := job.Axis
	if typed == nil {
		typed = table.AllAxes(len(p.Shape)).Chosen
	}
	numbers := make([]int, len(p.Axes))
	for i, axis := range p.Axes {
		position := slices.IndexFunc(typed, func(n int) bool { return n == axis || n == axis-len(p.Shape) })
		switch given := o.Axis.Values; {
		case !o.Axis.Given():
			numbers[i] = typed[position]
		case len(given) == len(p.Axes):
			numbers[i] = *given[i]
		case len(given) == len(typed): // with entries for the axes that were given as _
			numbers[i] = *given[position]
		default:
			return nil, o.Axis.Errorf("%s, but the record has %s", words.Count(len(given), "entry", "entries"), words.Count(len(p.Axes), "chosen axis", "chosen axes"))
		}
	}
	return numbers, nil
}

// findAxes returns where an input's chosen axes lie in a result, not counting the lead
// axes in front. It checks the lengths of those, and that the chosen ones have the given lengths.
func (o Options) findAxes(job *record.Record, p *record.Place, found, lead tensor.Shape, lengths []int) ([]int, error) {
	numbers, err := o.axisNumbers(job, p)
	if err != nil {
		return nil, err
	}
	rank := len(found) - len(lead)
	rankChanged := rank != len(p.Shape) && len(p.Axes) > 0 && job.Axis == nil && !o.Axis.Given()
	axes, needed := make([]int, len(numbers)), slices.Clone(found)
	for i, number := range numbers {
		axis, err := table.Axis(number, max(rank, 0))
		isMissing := err != nil || slices.Contains(axes[:i], axis)
		if isMissing && o.Axis.Given() && rank >= len(numbers) {
			return nil, axisError(found, lead, numbers, lengths)
		}
		if isMissing || rankChanged {
			return nil, rankError(p, found, lead, lengths)
		}
		axes[i], needed[len(lead)+axis] = axis, lengths[i]
	}
	if rank < 0 {
		return nil, rankError(p, found, lead, lengths)
	}
	copy(needed, lead)
	if !slices.Equal(found, needed) {
		return nil, fmt.Errorf("its shape is %v, but %v is needed%s", found, needed, o.scaleHint(found[len(lead):], axes, lengths))
	}
	if !o.Axis.Given() {
		return axes, checkUnambiguous(p, found, len(lead), axes, lengths)
	}
	return axes, nil
}

// checkUnambiguous refuses a result that has gained axes, and fits both if they come after
// the recorded ones and if they come before them.
func checkUnambiguous(p *record.Place, found tensor.Shape, lead int, axes, lengths []int) error {
	gained := len(found) - lead - len(p.Shape)
	fromEnd := make([]int, len(axes))
	for i, axis := range p.Axes {
		fromEnd[i] = axis + gained
		if gained <= 0 || found[lead+fromEnd[i]] != lengths[i] {
			return nil
		}
	}
	if slices.Equal(fromEnd, axes) {
		return nil
	}
	return fmt.Errorf("its shape %v has more axes than the input's, and fits in two ways; give --axis %s if the new axes come last, or --axis %s if they come first",
		found, words.Ints(axes, ","), words.Ints(fromEnd, ","))
}

// axisError is for a result that has axes enough, but not those that undo's --axis names.
func axisError(found, lead tensor.Shape, numbers, lengths []int) error {
	whose := "its"
	if len(lead) > 0 {
		whose = "each item's"
	}
	return fmt.Errorf("its shape is %v, and axes of lengths %v are needed, but --axis %s repeats an axis or is out of range for %s %s",
		found, tensor.Shape(lengths), words.Ints(numbers, ","), whose, words.Count(len(found)-len(lead), "axis", "axes"))
}

func rankError(p *record.Place, found, lead tensor.Shape, lengths []int) error {
	needed := slices.Clone(p.Shape)
	for i, axis := range p.Axes {
		needed[axis] = lengths[i]
	}
	return fmt.Errorf("its shape is %v, but %v is needed; if its axes have moved, say with --axis where those of lengths %v lie now",
		found, slices.Concat(lead, needed), tensor.Shape(lengths))
}

// scaleHint suggests --scale if every chosen axis is the same number of times too long.
func (o Options) scaleHint(found tensor.Shape, axes, lengths []int) string {
	if len(axes) == 0 || lengths[0] == 0 || o.scale() > 1 {
		return ""
	}
	factor := found[axes[0]] / lengths[0]
	for i, axis := range axes {
		if factor < 2 || found[axis]%factor != 0 || found[axis]/factor != lengths[i] {
			return ""
		}
	}
	return fmt.Sprintf("; if the model enlarges its input, add --scale %d", factor)
}
