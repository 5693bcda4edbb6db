package batch

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
)

// Outputs are the files that a batch writes. Each task writes one name into every folder.
type Outputs struct {
	Folders []output.Target // --out-dir first; those with no path are not wanted
	Record  string          // may be empty
	Count   int
	Name    func(task int) string
	Source  func(task int) string // what the task reads, for messages
	// InPlace lets the main output of task i replace item i, unless that is a member.
	InPlace bool
}

// ForItems returns the outputs of one task for each item.
func ForItems(items []Item, folders ...output.Target) Outputs {
	return Outputs{
		Folders: folders, Count: len(items), InPlace: true,
		Name:   func(i int) string { return items[i].Name },
		Source: func(i int) string { return items[i].Path },
	}
}

// ExistingFolders refuses an output folder that is something else. It describes those
// that exist, so that a walk can leave them out.
func ExistingFolders(folders ...output.Target) ([]fs.FileInfo, error) {
	var existing []fs.FileInfo
	for _, folder := range folders {
		info := output.Stat(folder.Path)
		if folder.Path == output.Stdout || info != nil && !info.IsDir() {
			return nil, fmt.Errorf("%s %s: it is not a folder", folder.Flag, folder.Path)
		}
		if info != nil {
			existing = append(existing, info)
		} else if nearest := nearestEntry(folder.Path); folder.Path != "" && !input.IsFolder(nearest) {
			return nil, fmt.Errorf("%s %s: it cannot be made, as %s is not a folder", folder.Flag, folder.Path, nearest)
		}
	}
	return existing, nil
}

// nearestEntry is the longest start of a path that names something, if only a broken link.
func nearestEntry(path string) string {
	for path != "" {
		path = strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator))
		if _, err := os.Lstat(path); err == nil {
			return path
		}
		parent, name := filepath.Split(path)
		if name == "" { // a drive or the root, of which making the folder will tell
			break
		}
		path = parent
	}
	return "."
}

// The outputs are numbered task by task within each folder, and the record comes last.

func (o Outputs) path(i int) string {
	if i == o.Count*len(o.Folders) {
		return o.Record
	}
	return input.Join(o.Folders[i/o.Count].Path, o.Name(i%o.Count))
}

func (o Outputs) describe(i int) string {
	switch {
	case i == o.Count*len(o.Folders):
		return "the record"
	case i < o.Count:
		return "the output for " + o.Source(i)
	}
	return fmt.Sprintf("the %s for %s", o.Folders[i/o.Count].Flag, o.Source(i%o.Count))
}

// Check refuses two outputs that are one file, and an output that would replace an item
// or one of the other files that the batch reads.
func (o Outputs) Check(items []Item, others iter.Seq[string]) error {
	o.Folders = slices.DeleteFunc(slices.Clone(o.Folders), func(t output.Target) bool { return t.Path == "" })
	total := o.Count * len(o.Folders)
	if o.Record != "" && o.Record != output.Stdout {
		total++
	}
	set := output.NewPathSet(total, o.path)
	for i := range total {
		other, taken := set.Add(i)
		if taken && i < o.Count {
			return fmt.Errorf("%s and %s would both be written to %s", o.Source(other), o.Source(i), o.path(i))
		}
		if taken {
			return fmt.Errorf("%s and %s would both be written to %s", o.describe(other), o.describe(i), o.path(i))
		}
	}
	if err := o.checkParents(set, total); err != nil {
		return err
	}

	writerOf := o.finder(set)
	for path := range others {
		file := input.ParsePath(path).File()
		if writer, taken := writerOf(file); taken {
			return fmt.Errorf("%s would be written over %s, which a flag names", o.describe(writer), file)
		}
	}
	for i, item := range items {
		parsed := input.ParsePath(item.Path)
		file, isMember := parsed.File(), parsed.IsMember()
		writer, taken := writerOf(file)
		inPlace := o.InPlace && writer == i && !isMember
		if taken && !inPlace {
			return fmt.Errorf("%s would be written over the input %s", o.describe(writer), file)
		}
	}
	return nil
}

// checkParents refuses an output that would be written where another needs a folder.
func (o Outputs) checkParents(set *output.PathSet[int], total int) error {
	const mostRemembered = 4096
	checked := map[string]bool{}
	for i := range total {
		if len(checked) > mostRemembered {
			clear(checked)
		}
		for dir := filepath.Dir(o.path(i)); !checked[dir]; dir = filepath.Dir(dir) {
			checked[dir] = true
			if other, taken := set.Find(dir); taken {
				return fmt.Errorf("%s would be written to %s, which %s needs as a folder", o.describe(other), o.path(other), o.describe(i))
			}
		}
	}
	return nil
}

// finder returns a function that finds the output, if any, that would replace a file.
func (o Outputs) finder(set *output.PathSet[int]) func(file string) (int, bool) {
	var folders []*outFolder // a new folder holds no inputs
	for _, folder := range o.Folders {
		if info := output.Stat(folder.Path); info != nil {
			folders = append(folders, &outFolder{path: folder.Path, info: info})
		}
	}
	record := output.Stat(o.Record)
	return func(file string) (int, bool) {
		if record != nil && output.SameFile(record, input.ParsePath(file).Stat()) {
			return o.Count * len(o.Folders), true
		}
		for _, folder := range folders {
			if writer, taken := set.Find(folder.respell(file)); taken {
				return writer, true
			}
		}
		return 0, false
	}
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
