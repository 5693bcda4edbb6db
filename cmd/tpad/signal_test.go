//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
)

func TestSignalsLeaveTheOldFile(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		dir := t.TempDir()
		out := filepath.Join(dir, "out.npy")
		cmd := exec.Command("tpad", "pad", "-", out, "-w", "1", "--mask", filepath.Join(dir, "mask.npy"))
		stdin, err := cmd.StdinPipe()
		for _, err := range []error{err, os.WriteFile(out, []byte("old"), 0o666), cmd.Start()} {
			if err != nil {
				t.Fatal(err)
			}
		}
		// More than a pipe holds, so once it is written tpad is at work; but not all.
		header := npy.EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{8 << 20}})
		if _, err := stdin.Write(append(header, make([]byte, 4<<20)...)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond)
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()

		kept, _ := os.ReadFile(out)
		entries, _ := os.ReadDir(dir)
		caught := signal != syscall.SIGKILL
		if caught && cmd.ProcessState.ExitCode() != 128+int(signal) || string(kept) != "old" || caught && len(entries) != 1 {
			t.Errorf("%v on %s: %v, the file holds %.20q, and its folder %v", signal, runtime.GOOS, cmd.ProcessState, kept, entries)
		}
	}
}
