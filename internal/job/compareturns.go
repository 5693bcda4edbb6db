package job

import (
	"errors"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// sideBySide calls do for several of count files at once, each in a scope of its own. Pairs,
// warnings and failures come out as if the calls were made in turn. It goes on after a
// failure, so it returns an error only when the work is cancelled.
func (c *Compare) sideBySide(scope *work.Scope, count int, do func(c *Compare, scope *work.Scope, i int) error) error {
	jobs := min(count, 2*scope.Budget().Workers()-1) // some to spare, since jobs wait for their turns
	turns := blockio.NewTurnstile()
	turns.Patience = 0
	return scope.EachOn(jobs, count, func(_, i int) error {
		own, share := c, scope.Share(jobs)
		if jobs > 1 {
			own = c.inTurn(share, func() { turns.Await(i) })
		}
		err := share.Run(func(share *work.Scope) error { return do(own, share, i) })
		return turns.Take(i, func() error {
			if scope.Err() == nil {
				scope.Reporter().Fail(err)
				scope.Meter().Files.Add(1)
			}
			return scope.Err()
		})
	})
}

// inTurn returns a copy of c that waits before it reports a pair, and has a scope's messages wait too.
func (c *Compare) inTurn(scope *work.Scope, wait func()) *Compare {
	reporter := scope.Reporter()
	warn := func(message string) {
		wait()
		reporter.Warn(message)
	}
	fail := func(message string) {
		wait()
		reporter.Fail(errors.New(message))
	}
	scope.SetReporter(work.NewReporter(warn, fail))
	own := *c
	own.Report = func(pair compare.Pair) {
		wait()
		c.Report(pair)
	}
	return &own
}
