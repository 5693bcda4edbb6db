package plan

import (
	"sync/atomic"

	"example.com/tpad.git/internal/work"
)

// A Runner executes plans.
type Runner struct {
	Sink     Sink
	Shard    Shard
	Jobs     int // how many units may be worked on at once
	Existing Existing
}

// A Summary says what came of a plan.
type Summary struct {
	Written, Removed int // files
	Failed           int // units or series, whose errors have gone to the scope's reporter
}

// An execution is one plan on its way through a Runner.
type execution struct {
	Runner
	plan                     *Plan
	written, removed, failed atomic.Int64
}

// Execute refuses a plan that would lose a file, and otherwise hands the shard's outputs to
// the sink. It returns an error if the plan could not start or had to stop.
func (r Runner) Execute(scope *work.Scope, p *Plan) (Summary, error) {
	e := &execution{Runner: r, plan: p}
	err := e.run(scope)
	return Summary{Written: int(e.written.Load()), Removed: int(e.removed.Load()), Failed: int(e.failed.Load())}, err
}

func (e *execution) run(scope *work.Scope) error {
	if err := e.guard(scope); err != nil {
		return err
	}
	recordComesLast, err := e.checkRecord()
	if err != nil {
		return err
	}
	if !recordComesLast {
		if err := e.putRecord(scope); err != nil {
			return err
		}
	}
	for _, path := range e.plan.Obsolete {
		if err := e.Sink.Remove(path); err != nil {
			return err
		}
		e.removed.Add(1)
	}
	for series, shard := range e.plan.shares(e.Shard) {
		scope.Meter().TotalFiles.Add(int64(shard.count(series.Units.Len)))
	}
	for series, shard := range e.plan.shares(e.Shard) {
		err := e.runSeries(scope, series, shard)
		if err != nil && (series.OnFailure == StopPlan || scope.Err() != nil) {
			return err
		}
		e.fail(scope, err)
	}
	if recordComesLast {
		return e.putRecord(scope)
	}
	return nil
}

func (e *execution) fail(scope *work.Scope, err error) {
	if err != nil {
		e.failed.Add(1)
		scope.Reporter().Fail(err)
	}
}

func (e *execution) runSeries(scope *work.Scope, series Series, shard Shard) error {
	shared := series.Shared
	if shared == nil {
		shared = scope.Child()
	}
	count := shard.count(series.Units.Len)
	jobs := max(1, min(e.Jobs, work.MaxJobs, count))
	return shared.Run(func(*work.Scope) error {
		return scope.EachOn(jobs, count, func(_, i int) error {
			defer scope.Meter().Files.Add(1)
			err := e.runUnit(scope.Share(jobs), series.Units.At(shard.nth(i)))
			if cancelled := scope.Err(); cancelled != nil {
				return cancelled
			}
			if series.OnFailure != GoOn {
				return err
			}
			e.fail(scope, err)
			return nil
		})
	})
}

// runUnit puts those of a unit's outputs that are not to be left as they are.
func (e *execution) runUnit(scope *work.Scope, unit Unit) error {
	defer scope.Close()
	wanted := e.outputsToWrite(scope, unit)
	if len(wanted) == 0 {
		return nil
	}
	contents, err := unit.Open(scope)
	if err != nil {
		return err
	}
	var files []File
	for _, i := range wanted {
		file := File{Path: unit.Outputs[i].Path, Content: contents[i], keep: e.Existing.replacesNothing(), inputs: unit.Inputs}
		if e.Existing == Refresh {
			isCurrent, err := file.isOnDisk(scope)
			if err != nil {
				return err
			}
			if isCurrent {
				continue
			}
		}
		files = append(files, file)
	}
	if err := e.Sink.Put(scope, files); err != nil {
		return err
	}
	e.written.Add(int64(len(files)))
	return nil
}
