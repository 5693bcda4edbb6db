package plan

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/work"
)

// checkRecord refuses a job that could not be undone, and one that would resume another job.
//
// A record comes before the outputs, so that a run that is resumed can be checked against it.
// But another job's record stays until all its outputs are replaced.
func (e *execution) checkRecord() (comesLast bool, err error) {
	p := e.plan
	if p.Record == nil {
		return false, nil
	}
	if err := p.Record.Check(); err != nil {
		return false, fmt.Errorf("--record %s: %w", p.RecordPath, err)
	}
	if err := (output.Request{Path: p.RecordPath, Keep: e.Existing == Skip}).Check(); err != nil {
		return false, err
	}
	difference, err := e.differenceFromEarlier()
	switch {
	case e.Existing == Skip && err != nil:
		return false, fmt.Errorf("--record %s: %w", p.RecordPath, err)
	case e.Existing == Skip && difference != "":
		return false, fmt.Errorf("--record %s: it describes another job (%s), so --skip-existing would mix the two; drop that flag to start again",
			p.RecordPath, difference)
	}
	return !p.isToFolders() || difference != "" && slices.ContainsFunc(p.Folders, p.hasOutputsIn), nil
}

func (e *execution) differenceFromEarlier() (string, error) {
	if !isFile(e.plan.RecordPath) {
		return "", nil
	}
	earlier, err := input.OpenText(e.plan.RecordPath)
	if err != nil {
		return "", err
	}
	defer func() { _ = earlier.Close() }()
	return record.Difference(earlier, e.plan.Record)
}

func (p *Plan) hasOutputsIn(folder Target) bool {
	exists := func(in record.Input) bool { return output.Stat(folder.In(filepath.FromSlash(in.Output)).Path) != nil }
	return folder.Path != "" && slices.ContainsFunc(p.Record.Inputs, exists)
}

func (e *execution) putRecord(scope *work.Scope) error {
	p := e.plan
	if p.Record == nil {
		return nil
	}
	if e.failed.Load() > 0 {
		return fmt.Errorf("--record %s: it still describes the earlier job, since not all outputs were replaced; run this again without --skip-existing", p.RecordPath)
	}
	return e.runUnit(scope.Child(), Unit{
		Outputs: []Target{p.recordTarget()},
		Open:    func(*work.Scope) ([]Content, error) { return []Content{Text(p.Record.Write)}, nil },
	})
}

func (p *Plan) recordTarget() Target { return Target{Flag: "--record", Path: p.RecordPath} }
