package job

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/work"
)

// A restorer makes the originals of a record from its results.
type restorer struct {
	options        restore.Options
	record         *record.Record
	results        results
	lengths        *batchLengths // nil unless the model gives its own
	out            Destination
	stopsAtFailure bool

	reads  []iter.Seq[plan.Read]
	inputs func(record.Input) iter.Seq[input.Path] // that an original is made from
}

// plan has a unit for each of some originals.
func (r *restorer) plan(scope *work.Scope, originals [][]record.Input) (*plan.Plan, error) {
	originals = slices.DeleteFunc(originals, func(original []record.Input) bool {
		isEmpty := original[0].Kept != nil && original[0].TileCount() == 0
		if isEmpty {
			warnOfNoTiles(scope, original[0].Name)
		}
		return isEmpty
	})
	if len(originals) == 0 && !r.out.IsFolder {
		return nil, errors.New("no tile was kept, so there is nothing to write")
	}
	units := r.out.series(len(originals), func(i int) plan.Unit { return r.unit(originals[i]) })
	if r.stopsAtFailure {
		units.OnFailure = plan.StopPlan
	}
	return &plan.Plan{Reads: concat(r.reads...), Folders: r.out.folders(r.out.target()), Series: plan.ListOf(units), StaysInside: r.out.IsFolder}, nil
}

func warnOfNoTiles(scope *work.Scope, name string) {
	scope.Reporter().Warn(name + ": no tile is kept")
}

// batchLengths reads a model's own lengths, and remembers the last, since a batch's items are neighbours.
type batchLengths struct {
	open func(*work.Scope, record.Input) (*input.Array, error)

	mutex  sync.Mutex
	output string // of the batch that the last are for
	last   *restore.Lengths
}

// of returns the lengths of the batch that holds an input, or nil if b is.
func (b *batchLengths) of(scope *work.Scope, in record.Input) (*restore.Lengths, error) {
	if b == nil {
		return nil, nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.last != nil && b.output == in.Output {
		return b.last, nil
	}
	err := scope.Child().Run(func(scope *work.Scope) error {
		array, err := b.open(scope, in)
		if err != nil {
			return err
		}
		b.output = in.Output
		b.last, err = restore.ReadLengths(scope, array.Name, array.Array, in.Items)
		return err
	})
	return b.last, err
}

// unit is one original: an array, or the members of an archive.
func (r *restorer) unit(original []record.Input) plan.Unit {
	first := original[0]
	name := filepath.FromSlash(first.Name)
	outputs := r.out.outputs(name, r.out.target())
	open := func(scope *work.Scope) ([]plan.Content, error) {
		if first.Member != nil {
			archive, err := r.archive(scope, original, outputs[0].Path)
			return []plan.Content{archive}, err
		}
		if !r.out.IsFolder {
			warnOfMisnamed(scope, r.out.Path)
		}
		restored, err := r.restore(scope, first)
		if err != nil {
			return nil, err
		}
		return []plan.Content{r.content(scope, restored, outputs[0].Path)}, nil
	}
	unit := plan.Unit{Inputs: r.inputs(first), Outputs: outputs, Open: open}
	if r.out.IsFolder {
		unit.Source = input.FilePath(name)
	}
	return unit
}

func (r *restorer) restore(scope *work.Scope, in record.Input) (restore.Restored, error) {
	if r.record.Command == record.Tile {
		return r.results.join(scope, r.options, in)
	}
	result, err := r.results.array(scope, in)
	if err != nil {
		return restore.Restored{}, err
	}
	return r.cutOut(scope, result, in)
}

// cutOut takes an input's cells from the result of a pad or a stack.
func (r *restorer) cutOut(scope *work.Scope, result *input.Array, in record.Input) (restore.Restored, error) {
	lengths, err := r.lengths.of(scope, in)
	if err != nil {
		return restore.Restored{}, err
	}
	restored, err := r.options.Restore(r.record, in, result.Array, lengths)
	if err != nil {
		return restored, fmt.Errorf("%s: %w", result.Name, err)
	}
	return restored, nil
}

func (r *restorer) content(scope *work.Scope, restored restore.Restored, name string) *plan.Array {
	reporter, flag := scope.Reporter(), r.options.Flags.Value
	if restored.HasHoles {
		reporter.Used(flag)
	} else if r.options.Value != nil {
		reporter.UnusedSoFar(flag, "it is for cells that no result covers, and this run met none")
	}
	if restored.WasCut {
		reporter.Warn(fmt.Sprintf("some cells were cut off by the recorded %s, so they hold %s, which is 0 unless it is given", r.record.Command, flag))
	}
	return &plan.Array{Array: restored.Array, Describe: func(say func(string)) { say(name + ": " + DescribeOutput(restored.Meta)) }}
}

// archive restores the recorded members of an archive, and copies the rest.
func (r *restorer) archive(scope *work.Scope, members []record.Input, outPath string) (*plan.Archive, error) {
	in, err := r.results.(storedResults).open(scope, members[0]) // only a pad keeps archives, and run has none
	if err != nil {
		return nil, err
	}
	if in.Archive == nil {
		return nil, fmt.Errorf("%s: it is a .npy file, but the recorded pad wrote a .npz", in.Name)
	}
	recorded := make(map[*npy.Member]*record.Input, len(members))
	for i, member := range members {
		m, err := in.Archive.Member(*member.Member)
		if err != nil {
			return nil, err
		}
		recorded[m] = &members[i]
	}
	changed := slices.DeleteFunc(slices.Clone(in.Archive.Members), func(m *npy.Member) bool { return recorded[m] == nil })
	change := func(scope *work.Scope, m *npy.Member) (*plan.Array, error) {
		result, err := in.Of(m).Single(scope)
		if err != nil {
			return nil, err
		}
		restored, err := r.cutOut(scope, result, *recorded[m])
		if err != nil {
			return nil, err
		}
		return r.content(scope, restored, outPath+":"+m.Key()), nil
	}
	return &plan.Archive{Members: in.Archive.Members, Changed: changed, Change: change}, nil
}
