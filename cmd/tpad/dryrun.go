package main

import (
	"fmt"

	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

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
