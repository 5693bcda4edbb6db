package main

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
)

// The test runs itself as a process that gets a signal just before or after it starts to
// catch them, and has no work left to notice it.
func TestNoSignalIsLost(t *testing.T) {
	if when := os.Getenv("TPAD_TEST_SIGNAL"); when != "" {
		ctx, cancel := context.WithCancelCause(context.Background())
		c := newCatcher(cancel, func() {})
		if when == "late" {
			c.catch()
		}
		runtime.LockOSThread()
		_ = syscall.Tgkill(os.Getpid(), syscall.Gettid(), syscall.SIGUSR1) // it arrives before the call returns
		c.release(ctx)
		os.Exit(0)
	}
	self, err := os.Executable()
	must(t, err)
	for _, when := range []string{"early", "late"} {
		cmd := exec.Command(self, "-test.run=^TestNoSignalIsLost$")
		cmd.Env = append(os.Environ(), "TPAD_TEST_SIGNAL="+when, "TMPDIR="+t.TempDir())
		_ = cmd.Run()
		if !diedBy(cmd.ProcessState, syscall.SIGUSR1) {
			t.Errorf("%s: it ended with %v", when, cmd.ProcessState)
		}
	}
}
