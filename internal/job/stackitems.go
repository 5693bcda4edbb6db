package job

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/spec/table"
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

// findItems returns the items in their order. It also returns the files of input folders
// that were passed over as earlier outputs, but could be items and so must not be lost.
func (s *Stack) findItems(scope *work.Scope, targets []plan.Target) (items []header, passedOver []plan.Read, err error) {
	if err := s.checkNames(); err != nil {
		return nil, nil, err
	}
	files, earlierOutputs, err := s.listFiles(scope, targets)
	if err != nil {
		return nil, nil, err
	}
	items, err = survey{opener: s.Opener, keys: s.Keys}.run(scope, files)
	if err != nil {
		return nil, nil, err
	}
	if len(items) == 0 {
		return nil, nil, fmt.Errorf("there is nothing to stack: %s holds no arrays, or only the output", slices.Concat(s.Args, s.FilesFrom.Paths)[0])
	}
	if s.Keys != nil && !slices.ContainsFunc(items, func(h header) bool { return h.member != nil }) {
		return nil, nil, fmt.Errorf("%s: --key chooses members of whole .npz files, and no input is one; drop that flag", items[0].path())
	}
	s.warnOfUnkeyed(scope, items)
	if err := s.checkAlike(items); err != nil {
		return nil, nil, err
	}
	if err := measure(s.Spec, items); err != nil {
		return nil, nil, err
	}
	for _, path := range earlierOutputs {
		meta, err := s.Opener.Describe(scope, path)
		if err != nil || meta.DType.Equal(*items[0].dtype) && len(meta.Shape) == len(items[0].shape) {
			passedOver = append(passedOver, plan.Read{Path: path, Role: plan.Protected})
		}
	}
	s.sort(items)
	return items, passedOver, nil
}

// listFiles puts the files under each folder in its place. It sets aside those that the
// command is about to write, since an earlier run may have left them there.
func (s *Stack) listFiles(scope *work.Scope, targets []plan.Target) (files []input.Item, earlierOutputs []input.Path, err error) {
	var outputs []fs.FileInfo
	for _, target := range targets {
		if info := output.Stat(target.Path); info != nil && !info.IsDir() {
			outputs = append(outputs, info)
		}
	}
	isEarlierOutput := func(item input.Item) bool {
		found := slices.ContainsFunc(outputs, func(info fs.FileInfo) bool { return output.SameFile(info, item.Path.Stat()) })
		if found {
			earlierOutputs = append(earlierOutputs, item.Path)
		}
		return found
	}
	leaveOut := s.Out.existingFolders(targets...)
	for _, arg := range s.Args {
		found, errs := input.List([]input.Path{arg}, leaveOut...)
		if len(errs) > 0 {
			return nil, nil, errs[0]
		}
		if arg.IsFolder() {
			found = slices.DeleteFunc(found, isEarlierOutput)
			if err := s.checkOrder(scope, found); err != nil {
				return nil, nil, err
			}
		}
		files = append(files, found...)
	}
	files, errs := s.FilesFrom.AppendItems(files, leaveOut...)
	return files, earlierOutputs, cmp.Or(errs...)
}

// checkOrder looks for files of a folder that are not in the order that their numbers suggest.
// That does not matter if --sort has chosen one, or if a record says where each item went.
func (s *Stack) checkOrder(scope *work.Scope, files []input.Item) error {
	if s.Sort != "" || s.Record != "" || s.keepsRecord {
		return nil
	}
	isUnnatural := func(first, second input.Item) bool { return words.CompareNaturally(first.Name, second.Name) > 0 }
	describe := func(first, second input.Item) string {
		return fmt.Sprintf("%s comes before %s, because names are sorted as text", first.Path, second.Path)
	}
	warning, seed := "", maphash.MakeSeed()
	lastLike := map[uint64]int{} // by a hash of the name without its numbers
	for i, file := range files {
		pattern := maphash.String(seed, words.WithoutNumbers(file.Name))
		if last, seen := lastLike[pattern]; seen && isUnnatural(files[last], file) {
			return fmt.Errorf("%s; give --sort natural to go by their numbers, or --sort name", describe(files[last], file))
		}
		lastLike[pattern] = i
		if warning == "" && i > 0 && isUnnatural(files[i-1], file) {
			warning = describe(files[i-1], file) + "; --sort natural goes by their numbers"
		}
	}
	if warning != "" {
		scope.Reporter().Warn(warning)
	}
	return nil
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

// sort keeps items that tie in the order in which they were given.
func (s *Stack) sort(items []header) {
	byName := func(compare func(a, b string) int) {
		slices.SortStableFunc(items, func(a, b header) int {
			return compare(filepath.ToSlash(a.path().String()), filepath.ToSlash(b.path().String()))
		})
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
