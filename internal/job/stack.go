package job

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/work"
)

// Stack is the stack command. It reads every header first and opens each file again
// for its cells, so thousands of inputs need only a few descriptors.
type Stack struct {
	Job
	Mask, Lengths string
	BatchSize     int // 0 for one stack of all items
	Sort          Sort
	Compact       bool // the mask and the lengths keep only the chosen axes
}

// Plan has a unit for each batch.
func (s *Stack) Plan(scope *work.Scope) (*plan.Plan, error) {
	targets := []plan.Target{s.Out.target(), s.sideTarget(maskKind(), s.Mask), s.sideTarget(lengthsKind(), s.Lengths)}
	items, passedOver, err := s.findItems(scope, targets)
	if err != nil {
		return nil, err
	}
	targets[0] = s.stackTarget(items[0])
	batches := slices.Collect(slices.Chunk(items, cmp.Or(s.BatchSize, len(items))))
	job, err := s.checkAndRecord(scope, batches)
	if err != nil {
		return nil, err
	}
	if s.Sort == ByLength && job == nil {
		scope.Reporter().Warn("--sort length changes the order of the items, and without --record that order is lost")
	}

	names := plan.Numbered(len(batches))
	units := s.Out.series(len(batches), func(i int) plan.Unit { return s.unit(batches[i], s.Out.outputs(names.Name(i), targets...)) })
	units.Numbered = s.Out.IsFolder
	return &plan.Plan{
		Reads: s.reads(mapped(items, header.path), passedOver...), Folders: s.Out.folders(targets...), Series: plan.ListOf(units),
		Record: job, RecordPath: s.Record,
	}, nil
}

// unit is one stack, with its mask and its lengths.
func (s *Stack) unit(items []header, outputs []plan.Target) plan.Unit {
	open := func(scope *work.Scope) ([]plan.Content, error) {
		stack, err := s.newStacked(scope, items)
		if err != nil {
			return nil, err
		}
		warnOfMisnamed(scope, outputs[0].Path, outputs[1].Path, outputs[2].Path)
		return []plan.Content{s.content(stack, outputs[0].Path), &plan.Array{Array: stack.mask}, &plan.Array{Array: stack.lengths}}, nil
	}
	return plan.Unit{Inputs: s.inputsOf(mapped(items, header.path)), Outputs: outputs, Open: open}
}

// content is a stack's data, under the name by which a dry run tells of it.
func (s *Stack) content(stack *stacked, name string) *plan.Array {
	describe := func(say func(string)) {
		for i, item := range stack.items {
			padded, _ := stack.pad(i) // every item has been checked
			say(describePadded(item.path().String(), s.Spec, padded))
		}
		say(name + ": " + DescribeOutput(stack.data.Meta))
	}
	return &plan.Array{Array: stack.data, Describe: describe}
}

// checkAndRecord pads the description of every item, so that a refusal comes before any
// work. It returns the record, if one is wanted.
func (s *Stack) checkAndRecord(scope *work.Scope, batches [][]header) (*record.Record, error) {
	job, err := s.newRecord(scope, record.Stack, len(batches)*len(batches[0]))
	if err != nil {
		return nil, err
	}
	var axes []int
	for number, items := range batches {
		stack, err := s.newStacked(scope, items)
		if err != nil {
			return nil, err
		}
		if number == 0 {
			axes = s.paddedAxes(batches)
		}
		name := ""
		if s.Out.IsFolder {
			name = plan.Numbered(len(batches)).Name(number)
		}
		for i, item := range items {
			padded, err := stack.pad(i)
			if err != nil {
				return nil, err
			}
			if job != nil {
				place := record.PaddedPlace(item.meta(), axes, padded.Widths)
				place.Items = len(items)
				job.Add(record.Input{Name: filepath.ToSlash(item.ownName()), Output: name, Item: i, Place: place})
			}
		}
	}
	return job, nil
}

// paddedAxes lists the chosen axes for the record. One that is given as _ is among them
// only if the items of some batch differ along it, since it is then padded after all.
func (s *Stack) paddedAxes(batches [][]header) []int {
	rank := len(batches[0][0].shape)
	sized := s.Spec.SizedAxes(rank)
	isLeftAlone := func(axis int) bool {
		for _, items := range batches {
			if slices.ContainsFunc(items, func(h header) bool { return h.shape[axis] != items[0].shape[axis] }) {
				return false
			}
		}
		return !slices.Contains(sized, axis)
	}
	return slices.DeleteFunc(s.chosenAxes(rank), isLeftAlone)
}

// chosenAxes lists those of --axis, which have been checked against the rank.
func (s *Stack) chosenAxes(rank int) []int {
	axes, _ := table.ChooseAxes(s.Spec.Axis, rank)
	return axes.Chosen
}
