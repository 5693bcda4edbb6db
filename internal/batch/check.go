package batch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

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
	folder := outFolder{path: dir, info: output.Stat(dir)}
	if folder.info == nil { // a new folder holds no inputs
		return nil
	}
	for _, path := range shared {
		file, _, _ := input.Split(path)
		if writer, taken := outputs.Find(folder.respell(file)); taken {
			return fmt.Errorf("the output for %s would be written over %s, which a flag names", items[writer].Path, file)
		}
	}
	for i, item := range items {
		file, _, isMember := input.Split(item.Path)
		writer, taken := outputs.Find(folder.respell(file))
		inPlace := writer == i && !isMember
		if taken && !inPlace {
			return fmt.Errorf("the output for %s would be written over the input %s", items[writer].Path, file)
		}
	}
	return nil
}

// An outFolder recognises the output folder under other paths, as when a container
// mounts one folder twice.
type outFolder struct {
	path string
	info fs.FileInfo
	id   output.Identifier

	lastDir, lastSpelling string // inputs come folder by folder
}

// respell gives a file that lies in the folder a path through the folder's own.
func (o *outFolder) respell(file string) string {
	key := o.id.Key(file)
	if dir := filepath.Dir(key); dir != o.lastDir {
		o.lastDir, o.lastSpelling = dir, o.respellDir(dir)
	}
	return input.Join(o.lastSpelling, filepath.Base(key))
}

func (o *outFolder) respellDir(dir string) string {
	if sameFile(o.info, output.Stat(dir)) {
		return o.path
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return dir
	}
	return input.Join(o.respellDir(parent), filepath.Base(dir))
}

// sameFile is a variable so that tests can do without mounts.
var sameFile = os.SameFile
