package job

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/work"
)

// Undo is the undo command.
type Undo struct {
	Opener     *input.Opener
	RecordPath string
	Results    input.Path // that stand where the recorded job's outputs stood
	Lengths    input.Path // if the options have a flag for them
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
	age := &ageCheck{record: recordFile.Stat()}
	from, err := openResults(scope, u.Opener, job, age, u.Results)
	if err != nil {
		return nil, err
	}
	r := &restorer{options: u.Options, record: job, results: from, out: u.Out}
	r.reads = []iter.Seq[plan.Read]{slices.Values([]plan.Read{{Path: recordFile, Role: plan.Protected, What: "the record"}}), from.reads(u.Out)}
	r.inputs = func(in record.Input) iter.Seq[input.Path] {
		return concat(slices.Values([]input.Path{recordFile}), from.files(in))
	}
	if err := u.Options.Check(job); err != nil {
		return nil, err
	}
	if u.Options.LengthsFlag != "" {
		if err := u.addLengths(scope, r, age); err != nil {
			return nil, err
		}
	}
	if err := from.check(scope, u.Options); err != nil {
		return nil, err
	}
	if u.Options.Blend != "" && job.Command != record.Tile {
		scope.Reporter().Unused("--blend", "it joins tiles, and the record is of a "+string(job.Command))
	}
	originals := job.Originals()
	if !u.Out.IsFolder && len(originals) > 1 {
		return nil, fmt.Errorf("%s: it has %d originals, and -o writes one; use --out-dir DIR", u.RecordPath, len(originals))
	}
	return r.plan(scope, originals)
}

// addLengths opens --lengths, which are laid out as the results are.
func (u *Undo) addLengths(scope *work.Scope, r *restorer, age *ageCheck) error {
	files, err := openResults(scope, u.Opener, r.record, age, u.Lengths)
	if err != nil {
		return fmt.Errorf("--lengths %w", err)
	}
	r.reads = append(r.reads, func(yield func(plan.Read) bool) {
		for read := range files.reads(u.Out) {
			if !yield(plan.Read{Path: read.Path, Role: plan.Protected, What: "a file of --lengths"}) {
				return
			}
		}
	})
	others := r.inputs
	r.inputs = func(in record.Input) iter.Seq[input.Path] { return concat(others(in), files.files(in)) }
	r.lengths = &batchLengths{open: files.array}
	return nil
}
