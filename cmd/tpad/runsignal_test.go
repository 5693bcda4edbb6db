//go:build unix

package main

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tpad.git/internal/tensor/tensortest"
)

// mustHaveEnded fails if the test model has been started in a folder, and still runs.
func mustHaveEnded(t *testing.T, dir string) {
	t.Helper()
	text, _ := os.ReadFile(dir + "/model.pid")
	if pid, err := strconv.Atoi(string(text)); err == nil && syscall.Kill(pid, 0) == nil {
		t.Error("the model has outlived tpad")
	}
}

func TestARunThatASignalStopsResumesToTheSameFiles(t *testing.T) {
	const line = "run in --axis -1 --size 500 --overlap 100 --batch-size 3 --blend gaussian --argmax 0 --out-dir "
	heedSignals(t)
	dir := t.TempDir()
	saveInputs(t, dir, slices.Repeat([]int{9000}, 20)...)
	start := time.Now()
	mustRun(t, dir, line+"want -- model -pid model.pid -f scores")
	whole, want := time.Since(start), readTree(t, dir+"/want")

	for seed, r := range tensortest.Seeds(12) {
		must(t, os.RemoveAll(dir+"/got"))
		must(t, os.Remove(dir+"/model.pid"))
		sig := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}[seed%3]
		cmd := command(dir, line+"got -- model -pid model.pid -f scores")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		must(t, cmd.Start())
		time.Sleep(time.Duration(r.Int64N(int64(whole))))
		if sig == syscall.SIGINT { // a terminal signals the model too
			_ = syscall.Kill(-cmd.Process.Pid, sig)
		} else {
			_ = cmd.Process.Signal(sig)
		}
		if err := cmd.Wait(); err != nil && !diedBy(cmd.ProcessState, sig) {
			t.Errorf("seed %d: after %v it ended with %v", seed, sig, err)
		}
		if sig != syscall.SIGKILL {
			mustHaveEnded(t, dir)
		}
		_ = os.WriteFile(dir+"/model.pid", nil, 0o666)
		mustRun(t, dir, line+"got --skip-existing -- model -pid model.pid -f scores")
		if !maps.EqualFunc(readTree(t, dir+"/got"), want, bytes.Equal) {
			t.Fatalf("seed %d: resuming after %v gives other files", seed, sig)
		}
	}
}

func TestASignalEndsAModelThatStalls(t *testing.T) {
	dir := t.TempDir()
	saveInputs(t, dir, 8, 8)
	cmd := command(dir, runItems+"-- model -pid model.pid -fault stalls -at 2")
	must(t, cmd.Start())
	for start := time.Now(); readTree(t, dir)["out/a.npy"] == nil; time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("the first original is not put in place while the model runs")
		}
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	if _ = cmd.Wait(); !diedBy(cmd.ProcessState, syscall.SIGTERM) {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
	mustHaveEnded(t, dir)
}

// A limit on the size of files stands in for a full disk, at an output and then in the scratch room.
func TestAFullDiskStopsARunAndItsModel(t *testing.T) {
	for _, length := range []int{2 << 20, 30 << 20} {
		dir := t.TempDir()
		inputs := saveInputs(t, dir, 8, length, 8)
		cmd := exec.Command("bash", "-c", "ulimit -S -f 1024; exec tpad "+runItems+"-- model -pid model.pid")
		cmd.Dir = dir
		message, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != exitError || !strings.Contains(string(message), "b.npy") {
			t.Errorf("%v: %s", cmd.ProcessState, message)
		}
		mustHaveEnded(t, dir)
		for name, file := range readTree(t, dir+"/out") {
			if !bytes.Equal(file, inputs[name]) {
				t.Errorf("%s is torn", name)
			}
		}
	}
}
