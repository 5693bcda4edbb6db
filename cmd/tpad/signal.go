package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// A signalError is why work stops after a signal.
type signalError struct{ signal syscall.Signal }

func (e signalError) Error() string { return e.signal.String() }

func (e signalError) exitStatus() int { return exitSignal + int(e.signal) }

// cancelOnSignal arranges for a signal to cancel the work.
//
// Catching signals takes a fifth of a small file's whole run, so it waits until
// something needs it. Until then a signal ends the process with nothing to clean up.
func (a *app) cancelOnSignal(cancel context.CancelCauseFunc) {
	catch := sync.OnceFunc(func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
		if !signal.Ignored(syscall.SIGHUP) { // as under nohup
			signal.Notify(signals, syscall.SIGHUP)
		}
		signal.Ignore(syscall.SIGPIPE) // a failed write lets other outputs be cleaned up
		go func() { a.stop(cancel, signalError{(<-signals).(syscall.Signal)}) }()
	})
	a.writer.CatchSignals, a.console.catchSignals = catch, catch
	time.AfterFunc(5*time.Millisecond, catch)
}

// stop cancels the work, which then cleans up and returns from run. Work that is
// blocked on a pipe cannot, so after a moment this does it instead.
func (a *app) stop(cancel context.CancelCauseFunc, cause signalError) {
	const patience = 200 * time.Millisecond
	cancel(cause)
	time.Sleep(patience)
	a.writer.Abandon()
	a.console.hideProgress()
	os.Exit(cause.exitStatus())
}
