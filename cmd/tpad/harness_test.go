package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// kernelCall is where the example harness runs its kernel.
const kernelCall = `my_pad(in, out, shape, out_shape, pad, field(header, row, "mode"), constant);`

// harnessFolder holds a set in golden, and an empty results.
func harnessFolder(t *testing.T, flags string) string {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("no C compiler")
	}
	dir := t.TempDir()
	mustRun(t, dir, "fixtures golden --ranks 4 --raw "+flags)
	if err := os.Mkdir(filepath.Join(dir, "results"), 0o777); err != nil {
		t.Fatal(err)
	}
	return dir
}

// runHarness builds the harness with other code in place of kernelCall, and runs it.
func runHarness(t *testing.T, dir, code string) (output string, err error) {
	t.Helper()
	source, err := os.ReadFile(testdata("example/harness.c"))
	if err != nil || !strings.Contains(string(source), kernelCall) {
		t.Fatalf("cannot find the kernel's call in harness.c: %v", err)
	}
	saveText(t, filepath.Join(dir, "harness.c"), strings.Replace(string(source), kernelCall, code, 1))
	program := filepath.Join(dir, "harness.exe")
	if out, err := exec.Command("cc", "-std=c99", "-o", program, filepath.Join(dir, "harness.c")).CombinedOutput(); err != nil {
		t.Fatalf("cc: %v: %s", err, out)
	}
	out, err := exec.Command(program, filepath.Join(dir, "golden"), filepath.Join(dir, "results")).CombinedOutput()
	return string(out), err
}

func TestTheHarnessPassesInEachLayout(t *testing.T) {
	for _, axis := range []string{"--axis -2,-1", "--axis 1,2", ""} {
		dir := harnessFolder(t, axis+" --with negative --without large,common")
		if out, err := runHarness(t, dir, kernelCall); err != nil {
			t.Fatalf("%s: %v: %s", axis, err, out)
		}
		mustRun(t, dir, "compare --fixtures golden results")
	}
}

func TestTheHarnessShowsMistakesOfMemory(t *testing.T) {
	dir := harnessFolder(t, "--axis -2,-1 --modes constant --without large,common")
	// Each mistake is made in the case that pads with 0, where zeroed memory would hide it.
	const ifZero = `if (strstr(name, "value-zero")) `
	for _, c := range []struct{ name, code, message string }{
		{"an unwritten cell", "float old = out[0];" + kernelCall + ifZero + "out[0] = old;", ""},
		{"a read before the input", kernelCall + ifZero + "out[0] = in[-1];", ""},
		{"a read past the input", kernelCall + ifZero + "out[0] = in[in_cells];", ""},
		{"a write before the output", kernelCall + ifZero + "out[-1] = 0;", `value-zero: the kernel wrote before its output of \d+ cells, at index -1\s`},
		{"a write past the output", kernelCall + ifZero + "out[out_cells] = 0;", "wrote past its output"},
		{"a write far past the output", kernelCall + ifZero + "out[out_cells + 4000] = 0;", "wrote past its output"},
		{"a copy from guard to guard", kernelCall + ifZero + "out[out_cells] = in[in_cells];", "wrote past its output"},
		{"a write past the input", kernelCall + ifZero + "in[in_cells] = 0;", "wrote past its input"},
	} {
		out, err := runHarness(t, dir, c.code)
		if (err != nil) != (c.message != "") || !regexp.MustCompile(c.message).MatchString(out) {
			t.Errorf("%s: got %v and %q, want %q", c.name, err, out, c.message)
		}
		compare := command(dir, "compare --fixtures golden results")
		if report, _ := compare.CombinedOutput(); compare.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: compare exits with %d: %s", c.name, compare.ProcessState.ExitCode(), report)
		}
		// The next mistake finds a right result from an earlier run, and must not pass on it.
		const name = "constant-float32-4d-value-zero"
		saveText(t, filepath.Join(dir, "results", name+".bin"), string(readTree(t, filepath.Join(dir, "golden"))[name+".want.bin"]))
	}
}
