//go:build unix && !linux

package main

import (
	"os/signal"
	"syscall"
)

// restoreDefault gives a signal the system's default action, and reports whether it
// could. Go offers that for only three signals.
func restoreDefault(s syscall.Signal) bool {
	if s != syscall.SIGINT && s != syscall.SIGTERM && s != syscall.SIGHUP {
		return false
	}
	signal.Reset(s)
	return true
}
