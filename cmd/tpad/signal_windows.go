package main

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// prepareSignals returns the fatal signals. Go reports Ctrl-C and Ctrl-Break as the
// first, and a closed console, a logoff or a shutdown as the second.
func prepareSignals() []os.Signal { return []os.Signal{syscall.SIGINT, syscall.SIGTERM} }

// dieBy exits with the status that a Unix shell would show, as Windows has no death by a signal.
func dieBy(s syscall.Signal) { os.Exit(exitSignal + int(s)) }

func isClosedPipe(err error) bool {
	return errors.Is(err, windows.ERROR_NO_DATA) ||
		errors.Is(err, windows.ERROR_BROKEN_PIPE) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

func restoreForChildren() {}
