package old

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Stack is the stack command. It reads every header first and opens each file again
// for its cells, so thousands of inputs need only a few descriptors.
type Stack struct {
	Opener *input.Opener
	Runner *batch.Runner

	Spec *spec.Spec
	// With a BatchSize these are folders, and otherwise files.
	Out, Mask, Lengths string
	BatchSize          int
	Sort               Sort
	Compact            bool // the mask and the lengths keep only the chosen axes
	Record             Recorder
	// These are told of each item and each output when the Runner writes nothing.
	DryRun       func(name string, item spec.Padded)
	DryRunOutput func(path string, whole tensor.Meta)
}

// Run stacks the arrays of some files and folders.
func (s *Stack) Run(scope *work.Scope, inputs batch.Inputs) error {
	if s.BatchSize == 0 {
		scope.SetScratchDir(func() string { return output.ScratchDir(s.Out) })
	}
	items, err := s.open(scope, inputs)
	if err != nil {
		return err
	}
	batches := slices.Collect(slices.Chunk(items, cmp.Or(s.BatchSize, len(items))))
	job, err := s.check(scope, batches)
	if err != nil {
		return err
	}
	if s.Sort == ByLength && !s.Record.isWanted() {
		scope.Reporter().Warn("--sort length changes the order of the items, and without --record that order is lost")
	}

	if s.BatchSize == 0 {
		warnOfMisnamed(scope.Reporter().Warn, s.Out, s.Mask, s.Lengths)
		task := s.task(items, s.Out, s.Mask, s.Lengths)
		task.Inputs = texts(s.Spec.Paths())
		if output.Stat(s.Out) != nil { // only then can it be an input
			task.Inputs = append(task.Inputs, pathsOf(items)...)
		}
		return s.Record.runWith(scope, s.Runner, job, task)
	}
	return s.Record.runMany(scope, s.Runner, job, s.folders(), func() error { return s.writeBatches(scope, batches) })
}

func (s *Stack) folders() []string { return []string{s.Out, s.Mask, s.Lengths} }

func (s *Stack) writeBatches(scope *work.Scope, batches [][]header) error {
	files := batch.Numbered(len(batches))
	for _, dir := range s.folders() {
		warnOfLeftovers(scope.Reporter().Warn, dir, files)
	}
	return s.Runner.Run(scope, len(batches), func(i int) batch.Task {
		name := files.Name(i)
		return s.task(batches[i], input.Join(s.Out, name), inFolder(s.Mask, name), inFolder(s.Lengths, name))
	})
}

// task writes one stack, with its mask and its lengths.
func (s *Stack) task(items []header, out, mask, lengths string) batch.Task {
	return batch.Task{Outputs: []string{out, mask, lengths}, Do: func(scope *work.Scope, files *output.Group) error {
		stack, err := s.newStacked(scope, items)
		if err != nil {
			return err
		}
		if s.Runner.DryRun {
			return s.report(stack, out)
		}
		return files.Save(scope,
			output.Array{Path: out, Array: stack.data},
			output.Array{Path: mask, Array: stack.mask},
			output.Array{Path: lengths, Array: stack.lengths})
	}}
}

func (s *Stack) report(stack *stacked, out string) error {
	for i, item := range stack.items {
		padded, err := stack.pad(i)
		if err != nil {
			return err
		}
		s.DryRun(item.path(), padded)
	}
	s.DryRunOutput(out, stack.data.Meta)
	return nil
}

// check pads the description of every item, so that a refusal comes before any work. It
// returns the record, if one is wanted.
func (s *Stack) check(scope *work.Scope, batches [][]header) (*record.Record, error) {
	var job *record.Record
	var axes []int
	if s.Record.isWanted() {
		started, err := newRecord(scope, record.Stack, s.BatchSize > 0, s.Spec)
		if err != nil {
			return nil, err
		}
		job = started
		job.Inputs = make([]record.Input, 0, len(batches)*len(batches[0]))
	}
	for number, items := range batches {
		stack, err := s.newStacked(scope, items)
		if err != nil {
			return nil, err
		}
		if number == 0 {
			axes = s.paddedAxes(batches)
		}
		name := ""
		if s.BatchSize > 0 {
			name = batch.Numbered(len(batches)).Name(number)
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
