package main

import (
	"context"
	"errors"
	"runtime/debug"
	"syscall"
)

const (
	exitOK        = 0
	exitDifferent = 1
	exitError     = 2
	exitSignal    = 128 // plus the signal's number
)

// errDifferent ends a command that has already said what differs.
var errDifferent = errors.New("the arrays differ")

// run runs a command line and returns the exit status.
func run(args []string) int {
	debug.SetGCPercent(50) // less garbage than Go allows by default, to stay within 64 MiB
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	a := newApp()
	a.cancelOnSignal(cancel)

	root := newRootCommand(a)
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	a.console.hideProgress()
	if signal, ok := errors.AsType[signalError](context.Cause(ctx)); ok {
		return signal.exitStatus()
	}
	return a.exitStatus(err)
}

func (a *app) exitStatus(err error) int {
	different := errors.Is(err, errDifferent)
	if err == nil || different {
		err = a.console.writeErr
	}
	switch {
	case errors.Is(err, syscall.EPIPE):
		return exitSignal + int(syscall.SIGPIPE)
	case err != nil:
		a.console.fail(err)
		return exitError
	case a.console.failureCount() > 0:
		return exitError
	case different:
		return exitDifferent
	}
	return exitOK
}
