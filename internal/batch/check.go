package batch

import (
	"fmt"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
)

// CheckOutputs refuses two items for one output in a folder, and an output that would
// replace another item's input or one of the shared files that all the items read.
func CheckOutputs(items []Item, dir string, shared []string) error {
	outPath := func(i int) string { return input.Join(dir, items[i].Name) }
	outputs := output.NewPathSet(len(items), outPath)
	for i, item := range items {
		if other, taken := outputs.Add(i); taken {
			return fmt.Errorf("%s and %s would both be written to %s", items[other].Path, item.Path, outPath(i))
		}
	}
	if output.Stat(dir) == nil { // a new folder holds no inputs
		return nil
	}
	for _, path := range shared {
		file, _, _ := input.Split(path)
		if writer, taken := outputs.Find(file); taken {
			return fmt.Errorf("the output for %s would be written over %s, which a flag names", items[writer].Path, file)
		}
	}
	for i, item := range items {
		file, _, isMember := input.Split(item.Path)
		writer, taken := outputs.Find(file)
		inPlace := writer == i && !isMember
		if taken && !inPlace {
			return fmt.Errorf("the output for %s would be written over the input %s", items[writer].Path, file)
		}
	}
	return nil
}
