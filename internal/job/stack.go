package job

import (
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/transform"
	"example.com/tpad.git/internal/work"
)

// Stack is the stack command. It reads every header first and opens each file again
// for its cells, so thousands of inputs need only a few descriptors.
type Stack struct {
	Opener *input.Opener
	Runner *batch.Runner

	Spec               *spec.Spec
	Out, Mask, Lengths string
	// DryRun, if set, is told of each padded item, and nothing is written.
	DryRun func(name string, item spec.Padded)
}

// Run stacks the arrays of some files and folders, and describes the result.
func (s *Stack) Run(scope *work.Scope, args []string) (tensor.Meta, error) {
	scope.SetScratchDir(func() string { return output.ScratchDir(s.Out) })
	paths, err := s.list(args)
	if err != nil {
		return tensor.Meta{}, err
	}
	inputs := slices.Concat(paths, s.Spec.Paths())
	err = output.CheckTargets(inputs,
		output.Target{Path: s.Out}, output.Target{Flag: "--mask", Path: s.Mask}, output.Target{Flag: "--lengths", Path: s.Lengths})
	if err != nil {
		return tensor.Meta{}, err
	}
	items, err := s.survey(scope, paths)
	if err != nil {
		return tensor.Meta{}, err
	}

	arrays, err := s.stack(scope, items)
	if err != nil {
		return tensor.Meta{}, err
	}
	whole := arrays[0].Meta
	if s.DryRun != nil {
		return whole, nil
	}

	return whole, s.Runner.RunLast(scope, batch.Task{
		Inputs:  inputs,
		Outputs: []string{s.Out, s.Mask, s.Lengths},
		Do:      func(scope *work.Scope, files *output.Group) error { return files.Save(scope, arrays...) },
	})
}

// list puts the files under each folder in its place.
func (s *Stack) list(args []string) ([]string, error) {
	var paths []string
	out := output.Stat(s.Out)
	isOut := func(item batch.Item) bool { return output.SameFile(out, input.Stat(item.Path)) }
	for _, arg := range args {
		items, errs := batch.List([]string{arg})
		if len(errs) > 0 {
			return nil, errs[0]
		}
		if out != nil && input.IsFolder(arg) && slices.ContainsFunc(items, isOut) {
			return nil, fmt.Errorf("%s: the output lies in the input folder %s, and would be stacked into itself; put it elsewhere", s.Out, arg)
		}
		paths = append(paths, batch.Paths(items)...)
	}
	return paths, nil
}

// stackItems are the inputs of a stack, as their headers describe them.
type stackItems struct {
	dtype    dtype.Type
	items    []stackItem
	streamed bool // some are gzipped, or members of archives
}

type stackItem struct {
	path  string
	shape tensor.Shape
	order tensor.Order
	held  *input.Array // the array, if it came through a pipe
}

// survey reads every header. What comes through a pipe is held until the scope closes.
func (s *Stack) survey(scope *work.Scope, paths []string) (*stackItems, error) {
	all := &stackItems{items: make([]stackItem, 0, len(paths))}
	for _, path := range paths {
		err := scope.Child().Run(func(reading *work.Scope) error { return s.surveyOne(scope, reading, path, all) })
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *Stack) surveyOne(scope, reading *work.Scope, path string, all *stackItems) error {
	if err := scope.Err(); err != nil {
		return err
	}
	info := input.Stat(path)
	isPipe := info != nil && !info.Mode().IsRegular()
	open, take := s.Opener.Skim, (*input.Input).Single
	if isPipe {
		open, take, reading = s.Opener.Open, (*input.Input).Hold, scope
	}
	in, err := open(reading, path)
	if err != nil {
		return err
	}
	if in.Archive != nil || in.Member != nil {
		if output.SameFile(in.Info, output.Stat(s.Out)) {
			return output.OverArchiveError(s.Out)
		}
		all.streamed = true
	}
	if in.Streamed && !isPipe {
		all.streamed = true
	}
	array, err := take(in, reading)
	if err != nil {
		return err
	}
	item := stackItem{path: path, shape: array.Shape, order: array.Order}
	if isPipe {
		item.held = array
	}
	return all.add(item, array)
}

func (all *stackItems) add(item stackItem, array *input.Array) error {
	if len(all.items) == 0 {
		all.dtype = array.DType
	}
	all.items = append(all.items, item)
	first := all.items[0]
	if !array.DType.Equal(all.dtype) {
		return fmt.Errorf("%s: its dtype is %v, but that of %s is %v", array.Name, array.DType, first.path, all.dtype)
	}
	if len(array.Shape) != len(first.shape) {
		return fmt.Errorf("%s: its shape %v differs in rank from %v of %s", array.Name, array.Shape, first.shape, first.path)
	}
	return nil
}

// greatestShape has the greatest length on each axis. Only the chosen axes may differ.
func (all *stackItems) greatestShape(chosen table.List[int]) (tensor.Shape, error) {
	first := all.items[0]
	axes, err := table.ChooseAxes(chosen, len(first.shape))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.path, err)
	}
	greatest := slices.Clone(first.shape)
	for _, item := range all.items {
		for axis, n := range item.shape {
			if n != first.shape[axis] && !slices.Contains(axes.Chosen, axis) {
				return nil, fmt.Errorf("%s: axis %d has length %d, but %d in %s, and --axis does not let it differ",
					item.path, axis, n, first.shape[axis], first.path)
			}
			greatest[axis] = max(greatest[axis], n)
		}
	}
	return greatest, nil
}

// stack returns the stack, its mask and its lengths. It first pads every item's
// description, so that a refusal comes before any work.
func (s *Stack) stack(scope *work.Scope, all *stackItems) ([]output.Array, error) {
	greatest, err := all.greatestShape(s.Spec.Axis)
	if err != nil {
		return nil, err
	}
	itemSpec, shape, err := s.Spec.ForStack(greatest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", all.items[0].path, err)
	}
	// The warnings are dropped: it is no news that the longest item has no padding to fill.
	padItem := func(i int) (spec.Padded, error) {
		padded, err := itemSpec.Apply(scope, s.open(all, i))
		if err != nil {
			return padded, fmt.Errorf("%s: %w", all.items[i].path, err)
		}
		return padded, nil
	}
	for i, item := range all.items {
		padded, err := padItem(i)
		if err != nil {
			return nil, err
		}
		if s.DryRun != nil {
			s.DryRun(item.path, padded)
		}
	}

	data := transform.Items{Count: len(all.items), DType: all.dtype, Shape: shape, Streamed: all.streamed}
	data.At = func(i int) (tensor.Array, error) {
		padded, err := padItem(i)
		return padded.Array, err
	}
	masks := transform.Items{Count: len(all.items), DType: dtype.Type{Kind: dtype.Bool, Size: 1}, Shape: shape}
	masks.At = func(i int) (tensor.Array, error) {
		padded, err := padItem(i)
		if err != nil {
			return tensor.Array{}, err
		}
		return padded.Mask()
	}
	arrays := []output.Array{{Path: s.Out}, {Path: s.Mask}, {Path: s.Lengths}}
	for i, items := range []transform.Items{data, masks, all.lengths()} {
		arrays[i].Array, err = transform.Stack(items)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Out, err)
		}
	}
	return arrays, nil
}

func (s *Stack) open(all *stackItems, i int) tensor.Array {
	item := all.items[i]
	if item.held != nil {
		return item.held.Array
	}
	return s.Opener.Reopened(item.path, tensor.Meta{DType: all.dtype, Shape: item.shape, Order: item.order})
}

// lengths are the items' own shapes, as arrays.
func (all *stackItems) lengths() transform.Items {
	row := tensor.Meta{DType: dtype.Type{Kind: dtype.Int, Size: 8}, Shape: tensor.Shape{len(all.items[0].shape)}}
	return transform.Items{Count: len(all.items), DType: row.DType, Shape: row.Shape, At: func(i int) (tensor.Array, error) {
		var cells []byte
		for _, n := range all.items[i].shape {
			cells = binary.LittleEndian.AppendUint64(cells, uint64(n))
		}
		return tensor.FromBytes(row, cells), nil
	}}
}
