//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocs runs every console block of the manual in a copy of testdata/example,
// one folder to a page, and holds each command to the output shown under it.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	blocks, prompt := regexp.MustCompile("(?s)```console\n(.*?)```"), regexp.MustCompile(`(?m)^\$ (.*)\n`)
	examples := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		dir := t.TempDir()
		if err == nil {
			err = os.CopyFS(dir, os.DirFS(testdata("example")))
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range blocks.FindAllStringSubmatch(string(text), -1) {
			if tool := missingTool(block[1]); tool != "" {
				t.Logf("%s: skipped without %s:\n%s", page, tool, block[1])
				continue
			}
			outputs := prompt.Split(block[1], -1)[1:]
			for i, line := range prompt.FindAllStringSubmatch(block[1], -1) {
				examples++
				cmd := exec.Command("bash", "-c", line[1])
				cmd.Dir = dir
				// Only an example that shows a difference or an error may fail.
				got, err := cmd.CombinedOutput()
				if string(got) != outputs[i] || err != nil && !regexp.MustCompile(`(?m)^differ|^tpad: error|"equal": false`).Match(got) {
					t.Errorf("%s: %s (%v)\n got:\n%swant:\n%s", page, line[1], err, got, outputs[i])
				}
			}
		}
	}
	if examples < 40 {
		t.Errorf("found only %d examples", examples)
	}
}

// missingTool names a tool that a block uses and this machine lacks, or returns "".
func missingTool(block string) string {
	for _, tool := range []struct{ name, use, probe string }{
		{"GNU parallel", "parallel", "command -v parallel"},
		{"a C compiler", "$ cc ", "echo '#include <stdio.h>' | cc -E -"},
		{"Python and NumPy", "python3 ", "python3 -c 'import numpy'"},
	} {
		if strings.Contains(block, tool.use) && exec.Command("bash", "-c", tool.probe).Run() != nil {
			return tool.name
		}
	}
	return ""
}

// TestDocsLinks checks that the manual links only to files and headings that a release archive holds.
func TestDocsLinks(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	links := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	shipped := regexp.MustCompile(`^\.\./\.\./(README\.md$|CHANGELOG\.md$|docs/|testdata/example/)`)
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range links.FindAllStringSubmatch(string(text), -1) {
			file, anchor := link[1], link[2]
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			linked, err := os.ReadFile(target)
			switch {
			case err != nil:
				t.Errorf("%s: %v", page, err)
			case !shipped.MatchString(target):
				t.Errorf("%s: %s is not in a release archive", page, file)
			case anchor != "" && !slices.Contains(anchors(string(linked)), anchor):
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchors lists a page's headings as GitHub spells them in links.
func anchors(page string) []string {
	punctuation := regexp.MustCompile(`[^\w -]`)
	var names []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
