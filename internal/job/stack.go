package job

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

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
	paths, earlierOutputs, err := s.list(args)
	if err != nil {
		return tensor.Meta{}, err
	}
	inputs := slices.Concat(paths, s.Spec.Paths())
	if err := output.CheckTargets(inputs, s.targets()...); err != nil {
		return tensor.Meta{}, err
	}
	items, err := s.survey(scope, paths)
	if err != nil {
		return tensor.Meta{}, err
	}
	if err := s.checkNotItems(scope, earlierOutputs, items); err != nil {
		return tensor.Meta{}, err
	}

	arrays, err := s.stack(scope, items)
	if err != nil {
		return tensor.Meta{}, err
	}
	warnOfMisnamed(s.Opener.Warn, s.Out, s.Mask, s.Lengths)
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

func (s *Stack) targets() []output.Target {
	return []output.Target{{Path: s.Out}, {Flag: "--mask", Path: s.Mask}, {Flag: "--lengths", Path: s.Lengths}}
}

// list puts the files under each folder in its place. It sets aside those that the
// command is about to write, since an earlier run may have left them there.
func (s *Stack) list(args []string) (paths []string, earlierOutputs []output.Target, err error) {
	for _, arg := range args {
		items, errs := batch.List([]string{arg})
		if len(errs) > 0 {
			return nil, nil, errs[0]
		}
		found := batch.Paths(items)
		if input.IsFolder(arg) {
			for _, target := range s.targets() {
				count := len(found)
				found = without(found, target.Path)
				if len(found) < count {
					earlierOutputs = append(earlierOutputs, target)
				}
			}
			s.warnOfOrder(found)
		}
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		return nil, nil, fmt.Errorf("%s: it holds no arrays but the output", args[0])
	}
	return paths, earlierOutputs, nil
}

// without removes the paths that lead to the file at an output's path.
func without(paths []string, outPath string) []string {
	out := output.Stat(outPath)
	if out == nil {
		return paths
	}
	return slices.DeleteFunc(paths, func(path string) bool { return output.SameFile(out, input.Stat(path)) })
}

// warnOfOrder warns if the files of a folder are not in the order that their numbers suggest.
func (s *Stack) warnOfOrder(paths []string) {
	for i := 1; i < len(paths); i++ {
		if batch.CompareNaturally(paths[i-1], paths[i]) > 0 {
			s.Opener.Warn(fmt.Sprintf("%s comes before %s, because names are sorted as text", paths[i-1], paths[i]))
			return
		}
	}
}

// checkNotItems refuses to replace a file of an input folder that could be one of the
// items, and so is no earlier output.
func (s *Stack) checkNotItems(scope *work.Scope, earlierOutputs []output.Target, all *stackItems) error {
	for _, target := range earlierOutputs {
		meta, err := s.Opener.Describe(scope, target.Path)
		if err == nil && meta.DType.Equal(all.dtype) && len(meta.Shape) == len(all.items[0].shape) {
			name := strings.TrimSpace(target.Flag + " " + target.Path)
			return fmt.Errorf("%s: that is the input %s, which would be lost; put the output elsewhere", name, target.Path)
		}
	}
	return nil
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

// survey reads every header.
func (s *Stack) survey(scope *work.Scope, paths []string) (*stackItems, error) {
	all := &stackItems{items: make([]stackItem, 0, len(paths))}
	err := scope.EachOn(1, len(paths), func(_, i int) error {
		if info := input.Stat(paths[i]); info != nil && !info.Mode().IsRegular() {
			return s.surveyPipe(scope, paths[i], all)
		}
		return scope.Child().Run(func(scope *work.Scope) error { return s.surveyFile(scope, paths[i], all) })
	})
	return all, err
}

// surveyPipe holds the whole array until the scope closes, since it cannot be read again.
func (s *Stack) surveyPipe(scope *work.Scope, path string, all *stackItems) error {
	in, err := s.Opener.Open(scope, path)
	if err != nil {
		return err
	}
	array, err := in.Hold(scope)
	if err != nil {
		return err
	}
	return all.add(stackItem{path: path, shape: array.Shape, order: array.Order, held: array}, array)
}

func (s *Stack) surveyFile(scope *work.Scope, path string, all *stackItems) error {
	in, err := s.Opener.Skim(scope, path)
	if err != nil {
		return err
	}
	if in.Archive != nil || in.Member != nil {
		if output.SameFile(in.Info, output.Stat(s.Out)) {
			return output.OverArchiveError(s.Out)
		}
		all.streamed = true
	}
	all.streamed = all.streamed || in.Streamed
	array, err := in.Single(scope)
	if err != nil {
		return err
	}
	return all.add(stackItem{path: path, shape: array.Shape, order: array.Order}, array)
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
