package main

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
)

// Both lines make five batches of the inputs a to e. The tiles' fifth batch is the only one of e.
const (
	runItems = "run in --out-dir out --axis 0 "
	runTiles = "run in --out-dir out --axis 0 --size 4 --batch-size 2 "
)

// saveInputs saves arrays of random bytes as in/a.npy and so on, and returns the files.
func saveInputs(t *testing.T, dir string, lengths ...int) map[string][]byte {
	r := rand.New(rand.NewPCG(1, 2))
	for i, length := range lengths {
		saveCells(t, filepath.Join(dir, "in", string(rune('a'+i))+".npy"), tensortest.Random(r, uint8s, tensor.Shape{length}))
	}
	return readTree(t, dir+"/in")
}

// finish runs a line that must end well before a model that sleeps does.
func finish(t *testing.T, dir, line string) (status int, message string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "tpad", strings.Fields(line)...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	output, err := cmd.CombinedOutput()
	endChild(dir)
	if ctx.Err() != nil || cmd.ProcessState == nil {
		t.Fatalf("tpad %s does not end: %v: %s", line, err, output)
	}
	return cmd.ProcessState.ExitCode(), filepath.ToSlash(string(output))
}

// endChild ends the child that the model has left in a folder, if there is one.
func endChild(dir string) {
	text, _ := os.ReadFile(dir + "/child.pid")
	if pid, err := strconv.Atoi(string(text)); err == nil {
		if child, err := os.FindProcess(pid); err == nil && child.Kill() == nil {
			_, _ = child.Wait() // Windows cannot remove a program that still runs
		}
	}
}

func TestEachFailureOfAModelIsNamedAndLeavesNoWrongFile(t *testing.T) {
	const slipped = "may have slipped"
	killed := "killed by signal 9"
	if runtime.GOOS == "windows" {
		killed = "exited with status 1"
	}
	alike, varied := []int{8, 8, 8, 8, 8}, []int{8, 6, 9, 7, 5}
	for _, c := range []struct {
		line    string
		lengths []int
		says    []string
		left    string // the files, less .npy
	}{
		{runItems + "-- no-such-model", alike, []string{"in/a.npy, batch 1 of 5", `cannot start "no-such-model"`}, ""},
		{runItems + "-- model -fault fails -at 3", alike, []string{"in/c.npy, batch 3 of 5", "exited with status 3"}, "a b"},
		{runTiles + "-- model -fault fails -at 3", []int{8, 16, 8}, []string{"in/b.npy, batch 3 of 4", "status 3"}, "a"},
		{runItems + "-- model -fault fails-last", alike, []string{"batch 5 of 5", "exited with status 4"}, "a b c d e"},
		{runTiles + "-- model -fault dies -at 2", alike, []string{"in/b.npy, batch 2", killed}, "a"},
		{runItems + "-- model -fault forks-and-fails -at 2", alike, []string{"in/b.npy, batch 2", "status 3"}, "a"},

		{runItems + "-- model -fault prints -at 2", alike, []string{"in/b.npy, batch 2", `"loading `, "1mweights"}, "a"},
		{runTiles + "-- model -fault stubborn -at 2", alike, []string{"in/b.npy, batch 2", `"loading `}, "a"},
		{runItems + "-- model -fault deaf -at 2", []int{8, 8, 3 << 20, 8, 8}, []string{"closed its input"}, "a"},

		{runItems + "-- model -fault count -at 3", alike, []string{"in/c.npy, batch 3", "6"}, "a b"},
		{runTiles + "-- model -fault count -at 3", alike, []string{"in/c.npy, batch 3", "7"}, "a b"},
		{runItems + "-- model -fault shape -at 2", alike, []string{"in/b.npy, batch 2", "--scale 1/2"}, "a"},
		{runTiles + "-- model -fault shape -at 2", alike, []string{"in/b.npy, batch 2", "--scale 1/2"}, "a"},
		{runTiles + "-- model -fault shape -at 3", []int{8, 16}, []string{"in/b.npy, batch 3", "(2, 2)"}, "a"},
		{runTiles + "-- model -fault dtype -at 3", []int{8, 16}, []string{"in/b.npy, batch 3", "float32"}, "a"},
		{runTiles + "-- model -bursts -fault dtype -at 4", []int{8, 48}, []string{"in/b.npy, batch 4", "float32"}, "a"},
		{"run in --out-dir out --grid 5 -- model -bursts -fault echoes -at 5", []int{14}, []string{"batch 5", "(1, 2)"}, ""},

		{runTiles + "-- model -bursts -fault echoes -at 4", []int{28}, []string{"batch 4", "fit batch 3", slipped}, ""},
		{runTiles + "-- model -bursts -fault repeats -at 2", []int{32}, []string{"more results", slipped}, "a.suspect"},
		{runItems + "-- model -fault quits -at 3", alike, []string{"in/c.npy, batch 3", "2 of 5 results", slipped}, "a.suspect b.suspect"},
		{runItems + "-- model -fault tears -at 2", alike, []string{"in/b.npy, batch 2", slipped}, "a.suspect"},
		{runTiles + "-- model -fault skips -at 2", alike, []string{"4 of 5 results", slipped}, "a.suspect b.suspect c.suspect d.suspect"},
		{runTiles + "-- model -fault repeats -at 1", []int{8, 8}, []string{"more results", slipped}, "a.suspect b.suspect"},
		{runItems + "-- model -fault skips -at 2", varied, []string{"in/b.npy, batch 2", "fit batch 3", slipped}, "a.suspect"},
		{runItems + "-- model -fault repeats -at 2", varied, []string{"in/c.npy, batch 3", "fit batch 2", slipped}, "a.suspect b.suspect"},
		{runItems + "-- model -fault skips-two -at 1", []int{8, 8, 8, 5, 6}, []string{"in/b.npy, batch 2", "3 of 5 results", slipped}, "a.suspect"},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			inputs := saveInputs(t, dir, c.lengths...)
			status, message := finish(t, dir, c.line)
			for _, text := range c.says {
				if status != exitError || !strings.Contains(message, text) || strings.Count(message, "\n") != 1 || strings.Contains(message, "\x1b") {
					t.Errorf("status %d, want one line with %q: %q", status, text, message)
				}
			}
			var left []string
			for name, file := range readTree(t, dir) {
				if name, isOutput := strings.CutPrefix(name, "out/"); isOutput {
					left = append(left, strings.Replace(name, ".npy", "", 1))
					if input, isTrusted := inputs[name]; isTrusted && !bytes.Equal(file, input) {
						t.Errorf("%s is wrong", name)
					}
				}
			}
			if slices.Sort(left); strings.Join(left, " ") != c.left {
				t.Errorf("it left %v: %s", left, message)
			}

			sound, _, _ := strings.Cut(c.line, "-- ")
			mustRun(t, dir, sound+"--skip-existing -- model")
			resumed := readTree(t, dir+"/out")
			maps.DeleteFunc(resumed, func(name string, _ []byte) bool { return strings.HasSuffix(name, ".suspect") })
			if !maps.EqualFunc(resumed, inputs, bytes.Equal) {
				t.Error("resuming gives other files")
			}
		})
	}
}

func TestALargeResultIsJoinedWhileItComes(t *testing.T) {
	const line = "run in/a.npy -o out.npy --size 300000 --overlap 100 --batch-size 30 -- model "
	dir := t.TempDir()
	input := saveInputs(t, dir, 12<<20)["a.npy"]
	for _, habit := range []string{"", " -transposes"} {
		status, message := finish(t, dir, line+"-fault tears -at 2"+habit)
		if status != exitError || !strings.Contains(message, "exited with 0 after 1 of 2 results") || readTree(t, dir)["out.npy"] != nil {
			t.Errorf("a result that lacks a byte gives status %d, or a file: %s", status, message)
		}
	}
	for _, habit := range []string{"", "-fault streams", "-transposes"} {
		if status, message := finish(t, dir, line+habit); status != exitOK || !bytes.Equal(readTree(t, dir)["out.npy"], input) {
			t.Errorf("%q gives status %d, or a wrong file: %s", habit, status, message)
		}
	}
}

func TestNoOrderOfAModelsReadsAndWritesBlocksTheJob(t *testing.T) {
	const large = 6 << 20 // more than the pipes hold, and than is received ahead
	for _, line := range []string{runItems, "run in --out-dir out --size 2000000 --overlap 100 --batch-size 2 "} {
		for _, habit := range []string{"reads-all", "streams", "forks"} {
			t.Run(line+habit, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				inputs := saveInputs(t, dir, large, 10, large+1, large)
				if status, message := finish(t, dir, line+"-- model -fault "+habit); status != exitOK || !maps.EqualFunc(readTree(t, dir+"/out"), inputs, bytes.Equal) {
					t.Errorf("status %d, or wrong files: %s", status, message)
				}
			})
		}
	}
}
