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

// A catcher cancels the work when a signal comes, so that it can clean up before
// the process dies by that signal.
//
// Catching signals takes a fifth of a small file's whole run, so it waits until
// something needs it. Until then a signal ends the process with nothing to clean up.
type catcher struct {
	fatal   []os.Signal
	cancel  context.CancelCauseFunc
	abandon func() // cleans up for work that does not return

	once     sync.Once
	signals  chan os.Signal // nil until they are caught
	noSignal chan struct{}  // closed once it is certain that none was caught
}

func newCatcher(cancel context.CancelCauseFunc, abandon func()) *catcher {
	c := &catcher{fatal: prepareSignals(), cancel: cancel, abandon: abandon}
	time.AfterFunc(50*time.Millisecond, c.catch)
	return c
}

// catch starts catching signals, unless that has begun or is over.
func (c *catcher) catch() {
	c.once.Do(func() {
		c.signals = make(chan os.Signal, 1)
		c.noSignal = make(chan struct{})
		signal.Notify(c.signals, c.fatal...)
		go c.watch()
	})
}

// watch waits for a signal and cancels the work, which then cleans up and returns from
// run. Work that is blocked on a pipe cannot, so after a moment this does it instead.
func (c *catcher) watch() {
	const patience = 200 * time.Millisecond
	caught, ok := <-c.signals
	if !ok {
		close(c.noSignal)
		return
	}
	cause := signalError{caught.(syscall.Signal)}
	c.cancel(cause)
	time.Sleep(patience)
	c.abandon()
	dieBy(cause.signal)
}

// release stops catching signals, once the work has returned. If one was caught, however
// late, the process dies by it: a shell goes on with its loop after any other ending.
func (c *catcher) release(ctx context.Context) {
	c.once.Do(func() {})
	if c.signals == nil {
		return
	}
	signal.Stop(c.signals) // this also delivers a signal that is on its way
	close(c.signals)
	select {
	case <-c.noSignal:
	case <-ctx.Done():
		dieBy(context.Cause(ctx).(signalError).signal)
	}
}
