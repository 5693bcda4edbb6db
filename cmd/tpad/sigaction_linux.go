package main

import (
	"os/signal"
	"syscall"
	"unsafe"
)

// restoreDefault gives a signal the system's default action, and reports whether it
// could. The signal can still be caught later.
func restoreDefault(s syscall.Signal) bool {
	const signalSetBytes = 8
	var defaultAction [4]uint64 // a struct sigaction of zeros
	signal.Ignore(s)            // so that Go knows that its handler is gone
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(s), uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetBytes, 0, 0)
	return errno == 0
}
