package main

import (
	"context"
	"errors"
	"syscall"

	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

const (
	exitOK         = 0
	exitDifferent  = 1
	exitError      = 2
	exitSignal     = 128 // plus the signal's number
	exitClosedPipe = exitSignal + int(syscall.SIGPIPE)
)

// errDifferent ends a command that has already said what differs.
var errDifferent = errors.New("the arrays differ")

// run runs a command line and returns the exit status, unless a signal ends the process.
func run(args []string) int {
	work.TuneRuntime()
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	a := newApp()
	signals := newCatcher(cancel, a.abandon)
	a.writer.CatchSignals = signals.catch
	scratch.CatchSignals = signals.catch

	root := newRootCommand(a, args...)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	a.console.hideProgress()
	signals.release(ctx)
	status := a.exitStatus(err)
	if status == exitClosedPipe {
		dieBy(syscall.SIGPIPE)
	}
	return status
}

// abandon cleans up for work that is cancelled but does not return.
func (a *app) abandon() {
	a.writer.Abandon()
	scratch.Abandon()
	a.console.hideProgress()
	a.stopModel()
}

func (a *app) exitStatus(err error) int {
	different := errors.Is(err, errDifferent)
	if err == nil || different {
		err = a.console.writeErr
	}
	switch {
	case isClosedPipe(err):
		return exitClosedPipe
	case err != nil:
		a.reporter.Fail(err)
		return exitError
	case a.reporter.Failures() > 0:
		return exitError
	case different:
		return exitDifferent
	}
	return exitOK
}
