package batch

import (
	"fmt"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
)

// CheckOutputs refuses two items for one output in a folder, and an output that would
// replace another item's input or one of the shared files that all the items read.
func CheckOutputs(items []Item, dir string, shared []string) error {
	exists := output.Stat(dir) != nil
	var id output.Identifier
	writers := make(map[string]int32, len(items)) // by output
	for i, item := range items {
		key := item.Name
		if exists { // it may hold symlinks
			key = id.Key(input.Join(dir, item.Name))
		}
		if other, taken := writers[key]; taken {
			return fmt.Errorf("%s and %s would both be written to %s", items[other].Path, item.Path, input.Join(dir, item.Name))
		}
		writers[key] = int32(i)
	}
	if !exists {
		return nil
	}
	for _, path := range shared {
		file, _, _ := input.Split(path)
		if writer, taken := writers[id.Key(file)]; taken {
			return fmt.Errorf("the output for %s would be written over %s, which a flag names", items[writer].Path, file)
		}
	}
	for i, item := range items {
		file, _, isMember := input.Split(item.Path)
		writer, taken := writers[id.Key(file)]
		inPlace := int(writer) == i && !isMember
		if taken && !inPlace {
			return fmt.Errorf("the output for %s would be written over the input %s", items[writer].Path, file)
		}
	}
	return nil
}
