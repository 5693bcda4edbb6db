package old

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// This file finds the items of a stack, checks them and puts them in order.

// Sort is an order of a stack's items. The empty one keeps them as they were given.
type Sort string

const (
	ByName    Sort = "name"
	Naturally Sort = "natural"
	ByLength  Sort = "length"
)

// open returns the items in their order, having checked where the outputs go.
func (s *Stack) open(scope *work.Scope, inputs batch.Inputs) ([]header, error) {
	if s.BatchSize > 0 || s.Record.isWanted() {
		if err := inputs.CheckNames(); err != nil {
			return nil, err
		}
	}
	files, earlierOutputs, err := s.list(scope, inputs)
	if err != nil {
		return nil, err
	}
	if s.BatchSize == 0 {
		paths := slices.Concat(batch.Paths(files), namedByFlags(s.Spec, inputs))
		if err := output.CheckTargets(paths, append(s.targets(), s.Record.target(s.Runner))...); err != nil {
			return nil, err
		}
	}
	items, err := survey{opener: s.Opener}.run(scope, files)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("there is nothing to stack: %s holds no arrays, or only the output", cmp.Or(slices.Concat(inputs.Args, inputs.Listed)...))
	}
	if err := s.checkAlike(items); err != nil {
		return nil, err
	}
	if err := measure(s.Spec, items); err != nil {
		return nil, err
	}
	if s.BatchSize == 0 {
		err = s.checkNothingIsLost(scope, items, earlierOutputs)
	} else {
		err = s.checkBatches(files, tensor.CeilDiv(len(items), s.BatchSize), namedByFlags(s.Spec, inputs))
	}
	s.sort(items)
	return items, err
}

func (s *Stack) targets() []output.Target {
	out := output.Target{Path: s.Out}
	if s.BatchSize > 0 {
		out.Flag = "--out-dir"
	}
	return []output.Target{out, {Flag: "--mask", Path: s.Mask}, {Flag: "--lengths", Path: s.Lengths}}
}

// list puts the files under each folder in its place. It leaves out what the command is
// about to write, since an earlier run may have left that there.
func (s *Stack) list(scope *work.Scope, inputs batch.Inputs) (files []batch.Item, earlierOutputs []output.Target, err error) {
	var leaveOut []fs.FileInfo
	if s.BatchSize > 0 {
		leaveOut, err = batch.ExistingFolders(s.targets()...)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, arg := range inputs.Args {
		found, errs := batch.List([]string{arg}, leaveOut...)
		if len(errs) > 0 {
			return nil, nil, errs[0]
		}
		if input.IsFolder(arg) {
			for _, target := range s.targets() {
				count := len(found)
				found = without(found, target.Path)
				if len(found) < count {
					earlierOutputs = append(earlierOutputs, target)
				}
			}
			s.warnOfOrder(scope, found)
		}
		files = append(files, found...)
	}
	inputs.Args = nil
	listed, errs := inputs.List(leaveOut...)
	return append(files, listed...), earlierOutputs, cmp.Or(errs...)
}

// without removes the items that are the file at an output's path.
func without(items []batch.Item, outPath string) []batch.Item {
	out := output.Stat(outPath)
	if out == nil || out.IsDir() {
		return items
	}
	return slices.DeleteFunc(items, func(item batch.Item) bool { return output.SameFile(out, input.ParsePath(item.Path).Stat()) })
}

// warnOfOrder warns if the files of a folder are not in the order that their numbers suggest.
func (s *Stack) warnOfOrder(scope *work.Scope, files []batch.Item) {
	for i := 1; i < len(files) && s.Sort == ""; i++ {
		if first, second := files[i-1].Path, files[i].Path; words.CompareNaturally(first, second) > 0 {
			scope.Reporter().Warn(fmt.Sprintf("%s comes before %s, because names are sorted as text; --sort natural goes by their numbers", first, second))
			return
		}
	}
}

// checkAlike refuses items that differ in anything but their lengths on the chosen axes.
func (s *Stack) checkAlike(items []header) error {
	first := items[0]
	axes, err := table.ChooseAxes(s.Spec.Axis, len(first.shape))
	if err != nil {
		return fmt.Errorf("%s: %w", first.path(), err)
	}
	for _, item := range items {
		if item.dtype != first.dtype && !item.dtype.Equal(*first.dtype) {
			return fmt.Errorf("%s: its dtype is %v, but that of %s is %v", item.path(), item.dtype, first.path(), first.dtype)
		}
		if len(item.shape) != len(first.shape) {
			return fmt.Errorf("%s: its shape %v differs in rank from %v of %s", item.path(), item.shape, first.shape, first.path())
		}
		for axis, n := range item.shape {
			if n != first.shape[axis] && !slices.Contains(axes.Chosen, axis) {
				return fmt.Errorf("%s: axis %d has length %d, but %d in %s, and --axis does not let it differ",
					item.path(), axis, n, first.shape[axis], first.path())
			}
		}
	}
	return nil
}

// checkNothingIsLost refuses to write the stack over an archive of its items, or over a
// file of an input folder that could be an item and so is no earlier output.
func (s *Stack) checkNothingIsLost(scope *work.Scope, items []header, earlierOutputs []output.Target) error {
	out := output.Stat(s.Out)
	for i, item := range items {
		isNewArchive := item.isMember && (i == 0 || item.Item != items[i-1].Item)
		if out != nil && isNewArchive && output.SameFile(out, input.ParsePath(item.Path).Stat()) {
			return output.OverArchiveError(s.Out)
		}
	}
	for _, target := range earlierOutputs {
		meta, err := s.Opener.Describe(scope, input.ParsePath(target.Path))
		if err != nil || meta.DType.Equal(*items[0].dtype) && len(meta.Shape) == len(items[0].shape) {
			name := strings.TrimSpace(target.Flag + " " + target.Path)
			return fmt.Errorf("%s: that is the input %s, which would be lost; put the output elsewhere", name, target.Path)
		}
	}
	return nil
}

func (s *Stack) checkBatches(files []batch.Item, count int, others []string) error {
	outputs := batch.Outputs{
		Folders: s.targets(), Record: s.Record.Path, Count: count,
		Name:   batch.Numbered(count).Name,
		Source: func(i int) string { return fmt.Sprint("batch ", i) },
	}
	return outputs.Check(files, slices.Values(others))
}

// sort keeps items that tie in the order in which they were given.
func (s *Stack) sort(items []header) {
	byName := func(compare func(a, b string) int) {
		slices.SortStableFunc(items, func(a, b header) int { return compare(filepath.ToSlash(a.path()), filepath.ToSlash(b.path())) })
	}
	switch s.Sort {
	case ByName:
		byName(strings.Compare)
	case Naturally:
		byName(words.CompareNaturally)
	case ByLength:
		axes := s.chosenAxes(len(items[0].shape))
		cells := func(h header) int {
			product := 1
			for _, axis := range axes {
				product *= h.shape[axis]
			}
			return product
		}
		slices.SortStableFunc(items, func(a, b header) int { return cmp.Compare(cells(a), cells(b)) })
	}
}

func pathsOf(items []header) []string {
	paths := make([]string, len(items))
	for i, item := range items {
		paths[i] = item.Path
	}
	return paths
}
