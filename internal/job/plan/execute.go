package plan

import (
	"sync/atomic"
	"time"

	"example.com/tpad.git/internal/work"
)

// A Runner executes plans.
type Runner struct {
	Sink     Sink
	Shard    Shard
	Jobs     int // how many units may be worked on at once
	Existing Existing
	// HowToReplace ends the error about a stale file, as in "or DROP THAT FLAG".
	HowToReplace string
	Start        time.Time // of the command, before it looked at any input
}

// A Summary says what came of a plan.
type Summary struct {
	Written int // files
	Failed  int // errors that have gone to the scope's reporter
}

// An execution is one plan on its way through a Runner.
type execution struct {
	Runner
	plan            *Plan
	written, failed atomic.Int64
}

// Execute refuses a plan that would lose a file, and otherwise hands the shard's outputs to
// the sink. It returns an error if the plan could not start or had to stop.
func (r Runner) Execute(scope *work.Scope, p *Plan) (Summary, error) {
	e := &execution{Runner: r, plan: p}
	err := e.run(scope)
	return Summary{Written: int(e.written.Load()), Failed: int(e.failed.Load())}, err
}

func (e *execution) run(scope *work.Scope) error {
	removal, err := e.guard(scope)
	if err != nil {
		return err
	}
	if err := e.Sink.Remove(scope, removal); err != nil {
		return err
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
	return e.putRecord(scope)
}

func (e *execution) fail(scope *work.Scope, err error) {
	if err != nil {
		e.failed.Add(1)
		scope.Reporter().Fail(err)
	}
}

func (e *execution) runSeries(scope *work.Scope, series Series, shard Shard) error {
	return e.sideBySide(scope, series, shard.count(series.Units.Len), func(share *work.Scope, i int) error {
		defer scope.Meter().Files.Add(1)
		err := e.runUnit(share, series.Units.At(shard.nth(i)))
		if cancelled := scope.Err(); cancelled != nil {
			return cancelled
		}
		if series.OnFailure != GoOn {
			return err
		}
		e.fail(scope, err)
		return nil
	})
}

// sideBySide makes a number of calls for the units of a series, each with its share of the
// scope. It stops at the first error.
func (e *execution) sideBySide(scope *work.Scope, series Series, count int, do func(share *work.Scope, i int) error) error {
	shared := series.Shared
	if shared == nil {
		shared = scope.Child()
	}
	jobs := max(1, min(e.Jobs, work.MaxJobs, count))
	return shared.Run(func(*work.Scope) error {
		return scope.EachOn(jobs, count, func(_, i int) error { return do(scope.Share(jobs), i) })
	})
}
