//go:build unix

package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// prepareSignals makes signals do to tpad what they do to a C program, as far as Go
// allows, and returns those that are fatal.
func prepareSignals() []os.Signal {
	signal.Ignore(syscall.SIGPIPE) // a failed write lets other outputs be cleaned up

	// Go tells of these two alone whether the parent ignored them.
	var fatal []os.Signal
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			fatal = append(fatal, s)
		}
	}
	fatal = append(fatal, syscall.SIGTERM)

	// Left to itself, Go would drop these, and answer SIGQUIT with a stack dump.
	others := []syscall.Signal{syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGXCPU}
	if signal.Ignored(syscall.SIGINT) {
		signal.Ignore(syscall.SIGQUIT) // a shell ignores both for a script's background
	} else {
		others = append(others, syscall.SIGQUIT)
	}
	for _, s := range others {
		restoreDefault(s)
		fatal = append(fatal, s)
	}
	return fatal
}

// dieBy ends the process by a signal, or where that fails with the status that a shell
// would show for it. It fails for a container's first process, for example.
func dieBy(s syscall.Signal) {
	const deliveryTime = 100 * time.Millisecond
	if restoreDefault(s) {
		_ = syscall.Kill(os.Getpid(), s)
		time.Sleep(deliveryTime)
	}
	os.Exit(exitSignal + int(s))
}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }

// restoreForChildren has a child start with SIGPIPE as usual. A signal that is caught is
// reset for it, but one that is ignored would stay so.
func restoreForChildren() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
