package main

import (
	"fmt"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/old"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// printPadded returns what a dry run does with each array. If it prints the record, it prints nothing else.
func (a *app) printPadded(s *spec.Spec, recorder old.Recorder) func(string, spec.Padded) {
	return func(name string, p spec.Padded) {
		if recorder.Path != output.Stdout {
			a.console.print(fmt.Sprintf("%s: %s: %v -> %s\n", render.Printable(name), s.SpellSize(p), p.From, describeOutput(p.Meta)))
		}
	}
}

// printOutput tells of a file that a dry run would write.
func (a *app) printOutput(path string, m tensor.Meta) {
	a.console.print(fmt.Sprintf("%s: %s\n", render.Printable(path), describeOutput(m)))
}

func describeOutput(m tensor.Meta) string {
	return fmt.Sprintf("%v %v, %s of data", m.Shape, m.DType, describeSize(m.Bytes()))
}

func describeSize(bytes int) string {
	size := words.Count(bytes, "byte", "bytes")
	if bytes >= 1024 {
		size += " (" + words.Bytes(bytes) + ")"
	}
	return size
}
