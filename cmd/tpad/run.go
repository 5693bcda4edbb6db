package main

import (
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"
)

const (
	exitOK        = 0
	exitDifferent = 1
	exitError     = 2
	exitSignal    = 128 // plus the signal's number
)

// errDifferent ends a compare that has already said what it found.
var errDifferent = errors.New("the arrays differ")

// run runs a command line and returns the exit status.
func run(args []string) int {
	debug.SetGCPercent(50) // less garbage than Go allows by default, to stay within 64 MiB
	a := newApp()
	root := newRootCommand(a)
	root.SetArgs(args)

	// Catching signals takes a fifth of a small file's whole run, so it waits until
	// something needs it. Until then a signal ends the process with nothing to clean up.
	catch := sync.OnceFunc(a.catchSignals)
	a.env.Keeper.Guard, a.console.guard = catch, catch
	time.AfterFunc(5*time.Millisecond, catch)
	return a.exitStatus(root.Execute())
}

func (a *app) catchSignals() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Ignore(syscall.SIGPIPE) // a failed write lets other outputs be cleaned up
	go func() {
		s := <-signals
		a.exiting.Lock()
		a.env.Keeper.Abandon()
		a.console.hideProgress()
		os.Exit(exitSignal + int(s.(syscall.Signal)))
	}()
}

func (a *app) exitStatus(err error) int {
	a.exiting.Lock() // after a signal, err may be only its echo
	a.console.hideProgress()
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
