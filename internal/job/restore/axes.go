package restore

import (
	"fmt"
	"slices"

	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
)

// A fitting is a result's shape, beside what is known of the output that it was made from.
type fitting struct {
	job     *record.Record
	place   *record.Place
	lead    tensor.Shape // the axis that counts items or tiles, if there is one
	lengths []int        // the output's, on the chosen axes
	found   tensor.Shape
}

// A ShapeError refuses a result whose shape does not go with its output's.
type ShapeError struct{ error }

// row is the result's shape without the lead.
func (f fitting) row() tensor.Shape { return f.found[min(len(f.lead), len(f.found)):] }

// fit finds the chosen axes in the result's row, and checks all its lengths that are known.
func (o Options) fit(f fitting) ([]tile.Mapping, error) {
	mappings, err := o.fitExactly(f)
	if _, isAboutShape := err.(ShapeError); isAboutShape {
		return nil, ShapeError{fmt.Errorf("%w%s", err, o.hint(f))}
	}
	if err != nil || o.Pooled || o.Axis.Given() {
		return mappings, err
	}
	return mappings, o.checkUnambiguous(f, mappings)
}

func (o Options) fitExactly(f fitting) ([]tile.Mapping, error) {
	if o.Pooled {
		return nil, f.checkIs(slices.Concat(f.lead, f.row()))
	}
	mappings, err := o.mappings(f.job, f.place)
	if err != nil {
		return nil, err
	}
	row := slices.Clone(f.row())
	rankChanged := len(row) != len(f.place.Shape) && f.job.Axis == nil && !o.Axis.Given()
	for i, m := range mappings {
		axis, err := table.Axis(m.Axis, len(row))
		isMissing := err != nil || slices.ContainsFunc(mappings[:i], func(other tile.Mapping) bool { return other.Axis == axis })
		if isMissing && o.Axis.Given() && len(row) >= len(mappings) {
			return nil, o.axisError(f)
		}
		if isMissing || rankChanged {
			return nil, f.mismatch(slices.Concat(f.lead, o.asRecorded(f)))
		}
		mappings[i].Axis = axis
		if o.LengthsFlag == "" {
			row[axis] = m.Length(f.lengths[i])
		}
	}
	return mappings, f.checkIs(slices.Concat(f.lead, row))
}

func (f fitting) checkIs(needed tensor.Shape) error {
	if slices.Equal(f.found, needed) {
		return nil
	}
	return f.mismatch(needed)
}

func (f fitting) mismatch(needed tensor.Shape) error {
	return ShapeError{fmt.Errorf("its shape is %v, but %v is needed", f.found, needed)}
}

// neededLengths are those of the chosen axes in a result.
func (o Options) neededLengths(f fitting) tensor.Shape {
	mappings, _ := o.mappings(f.job, f.place) // Check has passed them
	lengths := make(tensor.Shape, len(mappings))
	for i, m := range mappings {
		lengths[i] = m.Length(f.lengths[i])
	}
	return lengths
}

// asRecorded is the row of a result whose axes are the output's.
func (o Options) asRecorded(f fitting) tensor.Shape {
	row := slices.Clone(f.place.Shape)
	for i, n := range o.neededLengths(f) {
		row[f.place.Axes[i]] = n
	}
	return row
}

// axisError is for a result that has axes enough, but not those that the option names.
func (o Options) axisError(f fitting) error {
	whose := "its"
	if len(f.lead) > 0 {
		whose = "each item's"
	}
	return fmt.Errorf("its shape is %v, and axes of lengths %v are needed, but %s %s repeats an axis or is out of range for %s %s",
		f.found, o.neededLengths(f), o.Axis.Flag, o.Axis.Text, whose, words.Count(len(f.row()), "axis", "axes"))
}

// checkUnambiguous refuses a result that has gained axes, and fits both if they come after
// the recorded ones and if they come before them.
func (o Options) checkUnambiguous(f fitting, mappings []tile.Mapping) error {
	row := f.row()
	gained := len(row) - len(f.place.Shape)
	if gained <= 0 || o.LengthsFlag != "" {
		return nil
	}
	axes, fromEnd := make([]int, len(mappings)), make([]int, len(mappings))
	for i, m := range mappings {
		axes[i], fromEnd[i] = m.Axis, f.place.Axes[i]+gained
		if row[fromEnd[i]] != row[m.Axis] {
			return nil
		}
	}
	if slices.Equal(fromEnd, axes) {
		return nil
	}
	return fmt.Errorf("its shape %v has more axes than the input's, and fits in two ways; give %s %s if the new axes come last, or %[2]s %[4]s if they come first",
		f.found, o.Flags.Axis, words.Ints(axes, ","), words.Ints(fromEnd, ","))
}
