package job

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/work"
)

// Undo is the undo command.
type Undo struct {
	Opener     *input.Opener
	RecordPath string
	Results    input.Path // that stand where the recorded job's outputs stood
	Out        Destination
	Options    restore.Options
}

// Plan has a unit for each original of the record.
func (u *Undo) Plan(scope *work.Scope) (*plan.Plan, error) {
	job, err := record.ReadFile(u.RecordPath)
	if err != nil && filepath.Ext(u.Results.File()) == ".json" {
		return nil, fmt.Errorf("%w; the record comes first, as in tpad undo RECORD RESULTS", err)
	}
	if err != nil {
		return nil, err
	}
	recordFile := input.FilePath(u.RecordPath)
	from, err := openResults(scope, u.Opener, job, &ageCheck{record: recordFile.Stat()}, u.Results)
	if err != nil {
		return nil, err
	}
	originals := job.Originals()
	if !u.Out.IsFolder && len(originals) > 1 {
		return nil, fmt.Errorf("%s: it has %d originals, and -o writes one; use --out-dir DIR", u.RecordPath, len(originals))
	}
	if err := u.Options.Check(job); err != nil {
		return nil, err
	}
	if err := from.check(scope, u.Options); err != nil {
		return nil, err
	}
	if u.Options.Blend != "" && job.Command != record.Tile {
		scope.Reporter().Unused("--blend", "it joins tiles, and the record is of a "+string(job.Command))
	}

	r := restorer{options: u.Options, record: job, recordFile: recordFile, results: from, out: u.Out}
	reads := func(yield func(plan.Read) bool) {
		if yield(plan.Read{Path: recordFile, Role: plan.Protected, What: "the record"}) {
			from.reads(u.Out)(yield)
		}
	}
	units := u.Out.series(len(originals), func(i int) plan.Unit { return r.unit(originals[i]) })
	return &plan.Plan{Reads: reads, Folders: u.Out.folders(u.Out.target()), Series: plan.ListOf(units), StaysInside: u.Out.IsFolder}, nil
}

// A restorer makes the originals of a record from its results.
type restorer struct {
	options    restore.Options
	record     *record.Record
	recordFile input.Path
	results    results
	out        Destination
}

// unit is one original: an array, or the members of an archive.
func (r restorer) unit(original []record.Input) plan.Unit {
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
	inputs := func(yield func(input.Path) bool) {
		if yield(r.recordFile) {
			r.results.files(first)(yield)
		}
	}
	unit := plan.Unit{Inputs: inputs, Outputs: outputs, Open: open}
	if r.out.IsFolder {
		unit.Source = input.FilePath(name)
	}
	return unit
}

func (r restorer) restore(scope *work.Scope, in record.Input) (restore.Restored, error) {
	if r.record.Command == record.Tile {
		return r.results.join(scope, r.options, in)
	}
	result, err := r.results.array(scope, in)
	if err != nil {
		return restore.Restored{}, err
	}
	return r.cutOut(result, in)
}

// cutOut takes an input's cells from the result of a pad or a stack.
func (r restorer) cutOut(result *input.Array, in record.Input) (restore.Restored, error) {
	restored, err := r.options.Restore(r.record, in, result.Array)
	if err != nil {
		return restored, fmt.Errorf("%s: %w", result.Name, err)
	}
	return restored, nil
}

func (r restorer) content(scope *work.Scope, restored restore.Restored, name string) *plan.Array {
	reporter := scope.Reporter()
	if restored.HasHoles {
		reporter.Used("--value")
		reporter.Warn("some cells were cut off by the recorded " + string(r.record.Command) + ", so they hold --value, which is 0 unless it is given")
	} else if r.options.Value != nil {
		reporter.UnusedSoFar("--value", "it is for cells that no result covers, and this run met none")
	}
	return &plan.Array{Array: restored.Array, Describe: func(say func(string)) { say(name + ": " + DescribeOutput(restored.Meta)) }}
}

// archive restores the recorded members of an archive, and copies the rest.
func (r restorer) archive(scope *work.Scope, members []record.Input, outPath string) (*plan.Archive, error) {
	in, err := r.results.open(scope, members[0])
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
		restored, err := r.cutOut(result, *recorded[m])
		if err != nil {
			return nil, err
		}
		return r.content(scope, restored, outPath+":"+m.Key()), nil
	}
	return &plan.Archive{Members: in.Archive.Members, Changed: changed, Change: change}, nil
}
