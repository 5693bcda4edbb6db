package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/conform/fixture"
	"example.com/tpad.git/internal/tensor/tensortest"
)

type suiteCase struct {
	Name string
	fixture.Details
}

// A source says which input cell a kernel copies to position i of an axis of n cells.
// The data starts at position 0.
type source func(i, n int) int

func modulo(i, n int) int { return (i%n + n) % n }

func reflectSource(i, n int) int {
	i = modulo(i, max(2*n-2, 1))
	return min(i, 2*n-2-i)
}

func symmetricSource(i, n int) int {
	i = modulo(i, 2*n)
	return min(i, 2*n-1-i)
}

// A reflectKernel is somebody's reflect pad of float32s, with room for mistakes.
type reflectKernel struct {
	source       source
	misread      func(widths [][2]int)
	skipsCorners bool
}

func (k reflectKernel) run(c suiteCase, in []byte) []byte {
	widths := slices.Clone(c.PadWidth)
	if k.misread != nil {
		k.misread(widths)
	}
	shape := slices.Clone(c.Shape)
	for axis, w := range widths {
		shape[axis] += w[0] + w[1]
	}
	if len(in) == 0 {
		return nil
	}
	var out []byte
	for index := range tensortest.Indices(shape) {
		cell, outside := 0, 0
		for axis, n := range c.Shape {
			i := index[axis] - widths[axis][0]
			if i < 0 || i >= n {
				outside++
			}
			cell = cell*n + k.source(i, n)
		}
		if k.skipsCorners && outside > 1 {
			out = append(out, 0, 0, 0, 0)
		} else {
			out = append(out, in[4*cell:][:4]...)
		}
	}
	return out
}

func TestTheReportNamesTheMistake(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	golden := filepath.Join(t.TempDir(), "golden")
	must(exec.Command("tpad", "fixtures", golden, "--modes", "reflect", "--ranks", "1,3", "--without", "large", "--raw").Run())
	text, err := os.ReadFile(filepath.Join(golden, "manifest.json"))
	must(err)
	var manifest struct{ Cases []suiteCase }
	must(json.Unmarshal(text, &manifest))

	swapSides := func(widths [][2]int) {
		for axis := range widths {
			slices.Reverse(widths[axis][:])
		}
	}
	repeatsLastCell := func(i, n int) int {
		if i >= n {
			return symmetricSource(i, n)
		}
		return reflectSource(i, n)
	}
	oneRound := func(i, n int) int { return reflectSource(min(max(i, 1-n), 2*n-2), n) }
	for _, c := range []struct {
		kernel reflectKernel
		says   string // in the first three lines
		mode   string // that every explanation names
	}{
		{reflectKernel{source: reflectSource}, "pass.", ""},
		{reflectKernel{source: symmetricSource}, " fail. These results are symmetric padding.", "symmetric"},
		{reflectKernel{source: reflectSource, misread: swapSides}, "These results have the sides swapped", "reflect"},
		{reflectKernel{source: reflectSource, misread: slices.Reverse[[][2]int]}, "These results have the axes' widths in reverse", "reflect"},
		{reflectKernel{source: reflectSource, skipsCorners: true}, "These results are wrong only in the corners.", ""},
		{reflectKernel{source: repeatsLastCell}, "These results are symmetric padding after the data", ""},
		{reflectKernel{source: oneRound}, "or repeat of the data.\n    They are all wide", ""},
	} {
		results := t.TempDir()
		for _, one := range manifest.Cases {
			in, err := os.ReadFile(filepath.Join(golden, one.Name+".in.bin"))
			must(err)
			must(os.WriteFile(filepath.Join(results, one.Name+".bin"), c.kernel.run(one, in), 0o666))
		}
		report, _ := exec.Command("tpad", "compare", "--fixtures", golden, results).Output()
		lines := strings.Split(string(report), "\n")
		if len(lines) > 80 || !strings.Contains(strings.Join(lines[:min(3, len(lines))], "\n"), c.says) {
			t.Errorf("want at most 80 lines that start with %q, got\n%s", c.says, report)
		}
		if c.mode == "" {
			continue
		}
		report, _ = exec.Command("tpad", "compare", "--fixtures", golden, results, "--json").Output()
		var parsed struct {
			Pairs []struct {
				Name        string
				Equal       bool
				Explanation []string
			}
		}
		must(json.Unmarshal(report, &parsed))
		for _, p := range parsed.Pairs {
			if slices.Contains(p.Explanation, c.mode) == p.Equal {
				t.Errorf("%s: want %s for just the failures, got %+v", c.says, c.mode, p)
			}
		}
	}
}
