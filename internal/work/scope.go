package work

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Scope is a piece of work in progress: a command, one file of a batch, or one
// reading of an array. What is opened or reserved within it is freed when it closes.
//
// One goroutine sets a scope up and closes it. Any may call Err, Budget and Child.
type Scope struct {
	ctx        context.Context
	budget     Budget
	meter      *Meter
	reporter   *Reporter
	scratchDir func() string
	concurrent bool // see AllowConcurrentReads
	sampling   bool // see SetSampling
	checks     []func() error
	closers    []func()
}

// A Meter counts the work that is done and the work that is known of.
type Meter struct {
	Bytes, TotalBytes     atomic.Int64
	Files, TotalFiles     atomic.Int64
	Batches, TotalBatches atomic.Int64 // of a model
}

// NewScope starts the outermost scope. Its work stops when ctx is cancelled. Its messages
// are printed nowhere until it is given a Reporter.
func NewScope(ctx context.Context, budget Budget) *Scope {
	return &Scope{ctx: ctx, budget: budget, meter: new(Meter), reporter: silentReporter()}
}

// Child starts a scope that has the same resources but is closed sooner.
func (s *Scope) Child() *Scope { return s.Share(1) }

// Share starts the scope of one of several jobs that run at once.
func (s *Scope) Share(jobs int) *Scope {
	child := &Scope{ctx: s.ctx, budget: s.budget, meter: s.meter, reporter: s.reporter, scratchDir: s.scratchDir, sampling: s.sampling}
	if jobs > 1 {
		child.budget = s.budget.Share(jobs)
	}
	return child
}

// Run calls do, and then finishes the scope, or after an error just closes it.
func (s *Scope) Run(do func(*Scope) error) error {
	defer s.Close()
	if err := do(s); err != nil {
		return err
	}
	return s.Finish()
}

// OnFinish adds a check that the work must pass at its end, such as a stream being whole.
func (s *Scope) OnFinish(check func() error) { s.checks = append(s.checks, check) }

// Finish runs the scope's checks, up to the first that fails, and closes it.
func (s *Scope) Finish() error {
	defer s.Close()
	for _, check := range slices.Backward(s.checks) {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

// OnClose adds something to free. As with defer, the last goes first.
func (s *Scope) OnClose(closer func()) { s.closers = append(s.closers, closer) }

// OnCancel has a function called if the work is cancelled before the scope closes. It is
// for waking what is blocked, and runs in a goroutine of its own.
func (s *Scope) OnCancel(wake func()) {
	stop := context.AfterFunc(s.ctx, wake)
	s.OnClose(func() { stop() })
}

// Close frees what the scope holds. It may be called again.
func (s *Scope) Close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
	s.checks, s.closers = nil, nil
}

// Err is the reason why the work was cancelled, or nil while it may go on.
func (s *Scope) Err() error {
	if s.ctx.Err() == nil {
		return nil
	}
	return context.Cause(s.ctx)
}

// Budget is what the scope's work may use.
func (s *Scope) Budget() Budget { return s.budget }

// Meter is shared by a scope and all its children.
func (s *Scope) Meter() *Meter { return s.meter }

// Reporter takes the warnings and failures of the scope's work.
func (s *Scope) Reporter() *Reporter { return s.reporter }

// SetReporter chooses the Reporter of the scope, and of the children that it has afterwards.
func (s *Scope) SetReporter(r *Reporter) { s.reporter = r }

// Quiet starts a child scope whose messages are printed nowhere, for a second look at something.
func (s *Scope) Quiet() *Scope {
	child := s.Child()
	child.reporter = silentReporter()
	return child
}

// SetSampling says whether only a few cells will be read of the arrays that are opened in this scope
// and its children. Nothing is then worth reading ahead.
func (s *Scope) SetSampling(on bool) { s.sampling = on }

// IsSampling reports what SetSampling has said.
func (s *Scope) IsSampling() bool { return s.sampling }

// AllowConcurrentReads says that the arrays opened in this scope will be read by
// goroutines that the scope did not start, so UseOneWorker cannot keep reads in order.
func (s *Scope) AllowConcurrentReads() { s.concurrent = true }

// UseOneWorker makes Each run its calls one after another, as a stream must be read.
// It reports whether that keeps all of the scope's reads in order.
func (s *Scope) UseOneWorker() bool {
	if !s.concurrent {
		s.budget.workers = 1
	}
	return !s.concurrent
}

// TakeScratch reserves scratch memory until the scope closes, and reports whether
// there was enough.
func (s *Scope) TakeScratch(bytes int) bool {
	if !s.budget.takeScratch(bytes) {
		return false
	}
	s.OnClose(func() { s.budget.returnScratch(bytes) })
	return true
}

// SetScratchDir chooses the folder for temporary files. It is looked up only if one is needed.
func (s *Scope) SetScratchDir(dir func() string) { s.scratchDir = dir }

// ScratchDir is the folder for temporary files, or empty for the system's.
func (s *Scope) ScratchDir() string {
	if s.scratchDir == nil {
		return ""
	}
	return s.scratchDir()
}

// Each hands the numbers below count to the scope's workers, in order. It stops
// at the first error, or when the work is cancelled.
func (s *Scope) Each(count int, do func(worker, i int) error) error {
	return s.EachOn(s.budget.Workers(), count, do)
}

// EachOn is Each with a given number of workers, which are numbered from 0. Every
// number that is handed out is passed to do, so calls may wait for earlier ones.
func (s *Scope) EachOn(workers, count int, do func(worker, i int) error) error {
	var next atomic.Int64
	run := func(worker int) error {
		for {
			if err := s.Err(); err != nil {
				return err
			}
			i := int(next.Add(1)) - 1
			if i >= count {
				return nil
			}
			if err := do(worker, i); err != nil {
				next.Store(int64(count))
				return err
			}
		}
	}
	workers = min(workers, count)
	if workers <= 1 {
		return run(0)
	}
	var group errgroup.Group
	for worker := range workers {
		group.Go(func() error { return run(worker) })
	}
	return group.Wait()
}

// TryEach calls do for each of count files in turn, each in a scope of its own. It reports
// a failure and goes on, so it returns an error only when the work is cancelled.
func (s *Scope) TryEach(count int, do func(scope *Scope, i int) error) error {
	s.meter.TotalFiles.Add(int64(count))
	for i := range count {
		err := s.Child().Run(func(scope *Scope) error { return do(scope, i) })
		if cancelled := s.Err(); cancelled != nil {
			return cancelled
		}
		s.reporter.Fail(err)
		s.meter.Files.Add(1)
	}
	return nil
}
