//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
)

// halfInput is more than a pipe holds, so once it is written tpad is at work.
const halfInput = 4 << 20

// padPipe pads standard input over an old file.
const padPipe = "tpad pad - out.npy -w 1 --mask mask.npy"

// A stalledScript is a shell script in which tpad has read half its input and waits for the rest.
type stalledScript struct {
	*exec.Cmd
	stdin io.WriteCloser
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// heedSignals undoes, for the processes that a test starts, the ignoring that it may have inherited.
func heedSignals(t *testing.T) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGINT, syscall.SIGHUP)
	t.Cleanup(func() { signal.Stop(caught) })
}

func startStalled(t *testing.T, script string) stalledScript {
	heedSignals(t)
	cmd := exec.CommandContext(t.Context(), "bash", "-c", "ulimit -c 0; "+script)
	cmd.Dir = t.TempDir()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "out.npy"), []byte("old"), 0o666))
	must(t, cmd.Start())
	header := npy.EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{2 * halfInput}})
	_, err = stdin.Write(append(header, make([]byte, halfInput)...))
	must(t, err)
	return stalledScript{cmd, stdin}
}

// send signals every process of the script, as a terminal or a scheduler does.
func (s stalledScript) send(sig syscall.Signal) error { return syscall.Kill(-s.Process.Pid, sig) }

func diedBy(state *os.ProcessState, sig syscall.Signal) bool {
	status := state.Sys().(syscall.WaitStatus)
	return status.Signaled() && status.Signal() == sig
}

func TestASignalKillsAndLeavesTheOldFile(t *testing.T) {
	for _, sig := range []syscall.Signal{
		syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL,
		syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGXCPU,
	} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			s := startStalled(t, "exec "+padPipe)
			must(t, s.send(sig))
			_ = s.Wait()

			exitedInstead := runtime.GOOS != "linux" && s.ProcessState.ExitCode() == 128+int(sig)
			if !diedBy(s.ProcessState, sig) && !exitedInstead {
				t.Errorf("it ended with %v", s.ProcessState)
			}
			if kept, _ := os.ReadFile(filepath.Join(s.Dir, "out.npy")); string(kept) != "old" {
				t.Errorf("the file holds %.20q", kept)
			}
			if entries, _ := os.ReadDir(s.Dir); sig != syscall.SIGKILL && len(entries) != 1 {
				t.Errorf("the folder holds %v", entries)
			}
		})
	}
}

func TestCtrlCEndsALoop(t *testing.T) {
	s := startStalled(t, "for i in 1; do "+padPipe+"; touch went-on; done")
	must(t, s.send(syscall.SIGINT))
	_ = s.Wait()
	if _, err := os.Stat(filepath.Join(s.Dir, "went-on")); err == nil {
		t.Error("the loop went on")
	}
}

func TestIgnoredSignalsStayIgnored(t *testing.T) {
	background := padPipe + " <&0 & trap '' INT QUIT; wait $!"
	for _, c := range []struct {
		script string
		signal syscall.Signal
	}{
		{background, syscall.SIGINT},
		{background, syscall.SIGQUIT},
		{"trap '' HUP; exec " + padPipe, syscall.SIGHUP},
	} {
		s := startStalled(t, c.script)
		must(t, s.send(c.signal))
		_, _ = s.stdin.Write(make([]byte, halfInput))
		_ = s.stdin.Close()
		if err := s.Wait(); err != nil {
			t.Errorf("%v: %v", c.signal, err)
		}
	}
}
