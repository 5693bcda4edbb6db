package plan

import (
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A mixedFolder gets numbered files from this job, and has others too. A loader would take
// them all for one set.
type mixedFolder struct {
	path string
	ours Numbered
	// unexplained counts its numbered files that are not known to be the earlier job's.
	unexplained int
}

// findLeftovers lists the numbered files that an earlier job has left, and this one will
// not replace. It refuses any that the earlier record does not account for.
func (e *execution) findLeftovers(scope *work.Scope, earlier earlierRecord) (iter.Seq[string], error) {
	folders := map[string]*mixedFolder{}
	for _, w := range e.plan.writes() {
		if w.isNumbered && w.numbered.FirstLeftover(w.folder()) != "" {
			folders[filepath.Dir(w.Path)] = &mixedFolder{w.folder(), w.numbered, countNumbered(w.folder())}
		}
	}
	if len(folders) > 0 && earlier == otherJob {
		e.plan.explainByEarlierRecord(scope.Quiet(), folders)
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		if f := folders[dir]; f.unexplained > 0 {
			return nil, fmt.Errorf("%s: it is numbered as this job's files are, but is not one of them; remove the old files, or choose another folder",
				input.Join(dir, f.ours.FirstLeftover(f.path)))
		}
	}
	return func(yield func(string) bool) {
		for _, f := range folders {
			dir := f.path[:len(f.path)-len(".")]
			for name := range f.ours.leftovers(f.path) {
				if !yield(dir + name) {
					return
				}
			}
		}
	}, nil
}

// explainByEarlierRecord counts off the files that have the names and shapes which it lists.
// A record that cannot be read explains none.
func (p *Plan) explainByEarlierRecord(scope *work.Scope, folders map[string]*mixedFolder) {
	opener := input.NewOpener(nil)
	_ = record.EachInput(p.RecordPath, func(in record.Input) {
		for name, shape := range numberedOutputs(in) {
			for i, folder := range p.Folders {
				path := folder.In(name).Path
				mixed := folders[filepath.Dir(path)]
				if mixed == nil {
					continue
				}
				found, err := opener.Describe(scope, input.FilePath(path))
				if err == nil && (i == 0 && slices.Equal(found.Shape, shape) || i > 0 && in.Items > 0 && goesWithBatch(found.Meta, shape)) {
					mixed.unexplained--
				}
			}
		}
	})
}

// numberedOutputs yields the name and the shape of an input's tiles, or of the batch that it leads.
func numberedOutputs(in record.Input) iter.Seq2[string, tensor.Shape] {
	return func(yield func(string, tensor.Shape) bool) {
		name := filepath.FromSlash(in.Output)
		if in.Items > 0 {
			if in.Item == 0 {
				yield(name, slices.Concat(tensor.Shape{in.Items}, in.PaddedShape()))
			}
			return
		}
		if len(in.Padded) > 0 {
			return
		}
		grid, count := in.Grid(), in.TileCount()
		for number := range count {
			if !yield(filepath.Join(name, Numbered(count).Name(number)), grid.Box(in.Kept.Place(number)).Shape) {
				return
			}
		}
	}
}

// goesWithBatch reports whether an array can be the mask or the lengths of a batch.
func goesWithBatch(m tensor.Meta, batch tensor.Shape) bool {
	isOfKind := m.DType.Kind == dtype.Bool || m.DType.Kind == dtype.Int && m.DType.Size == 8
	return isOfKind && len(m.Shape) > 0 && m.Shape[0] == batch[0]
}
