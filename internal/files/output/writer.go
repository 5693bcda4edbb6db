// Package output writes files that appear whole or not at all. Each is written in
// its own folder with no name, or where that cannot be done with a temporary one,
// and is given its real name when it is complete.
package output

import (
	"io"
	"slices"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// A Writer makes a command's outputs. Several goroutines may use it at once, and the
// zero value is ready to use.
type Writer struct {
	Sync         bool // flush every file to the disk before it takes its place
	SkipExisting bool
	// CatchSignals, if set, is called before anything that an uncaught signal could spoil.
	CatchSignals func()

	naming     sync.RWMutex // held for reading while files get or change names
	unfinished sync.Map     // of the *File that have a temporary name
}

func (w *Writer) catchSignals() {
	if w.CatchSignals != nil {
		w.CatchSignals()
	}
}

// Skips reports whether the file at a path exists and is to be left alone.
func (w *Writer) Skips(path string) bool {
	return w.SkipExisting && Stat(path) != nil && Dir(path) != ""
}

// Abandon removes every unfinished file. It is for work that has been cancelled but
// cannot return, because it is blocked in a read or write.
func (w *Writer) Abandon() {
	w.naming.Lock()
	defer w.naming.Unlock()
	w.unfinished.Range(func(f, _ any) bool {
		f.(*File).discard()
		return true
	})
}

// A Group is the files of one task, which take their places together.
type Group struct {
	writer *Writer
	scope  *work.Scope
	inputs []string
	files  []*File
}

// Together calls write, and if that succeeds puts the files that it made in place.
// The scope given to write is finished first, so every input has been checked and closed.
// The inputs are the paths that write reads.
func (w *Writer) Together(scope *work.Scope, inputs []string, write func(*work.Scope, *Group) error) error {
	g := &Group{writer: w, scope: scope, inputs: inputs}
	defer g.Discard()
	err := scope.Child().Run(func(scope *work.Scope) error { return write(scope, g) })
	if err != nil {
		return err
	}
	return g.Commit()
}

// WriteFile makes one file that is not an array.
func (w *Writer) WriteFile(scope *work.Scope, path string, write func(io.Writer) error) error {
	return w.Together(scope, nil, func(_ *work.Scope, g *Group) error {
		f, err := g.Create(path)
		if err != nil {
			return err
		}
		return write(f)
	})
}

// Create opens an output. What is not a regular file is written directly.
func (g *Group) Create(path string) (*File, error) {
	f := &File{name: path, group: g, keeps: g.writer.SkipExisting}
	g.files = append(g.files, f)
	if err := f.open(); err != nil {
		return nil, f.explain(err)
	}
	// A crash must not take the only copy of an input.
	f.sync = g.writer.Sync || g.replacesInput(f)
	return f, nil
}

func (g *Group) replacesInput(f *File) bool {
	return f.replaces != nil && slices.ContainsFunc(g.inputs, func(path string) bool {
		// Some mounts that ignore case give each spelling its own inode number.
		return SameFile(f.replaces, input.ParsePath(path).Stat()) || fold(path) == fold(f.name)
	})
}

// An Array is an array and the path that it goes to.
type Array struct {
	Path string
	tensor.Array
	Raw bool // write the data alone, in C order
}

// Save writes each array to its own file. It leaves out those with no path, and those
// that the Writer skips. If one cannot fit on its disk, none is started. Arrays that go to
// pipes are read at the same time as each other, so they must not share an input.
func (g *Group) Save(scope *work.Scope, arrays ...Array) error {
	arrays = slices.DeleteFunc(arrays, func(a Array) bool { return a.Path == "" || g.writer.Skips(a.Path) })
	var toFiles, toPipes []Array
	for _, a := range arrays {
		if len(arrays) > 1 && isPipe(a.Path) {
			toPipes = append(toPipes, a)
		} else {
			toFiles = append(toFiles, a)
		}
	}
	files := make([]*File, len(toFiles))
	for i, a := range toFiles {
		f, err := g.Create(a.Path)
		if err != nil {
			return err
		}
		if err := f.announce(a.Meta); err != nil {
			return err
		}
		files[i] = f
	}
	for i, a := range toFiles {
		if err := files[i].writeArray(scope, a); err != nil {
			return err
		}
	}
	return g.writeToPipes(scope, pipeRequests(toPipes))
}

func pipeRequests(arrays []Array) (requests []Request) {
	for _, a := range arrays {
		requests = append(requests, Request{Path: a.Path, Write: func(scope *work.Scope, f *File) error { return f.add(scope, a) }})
	}
	return requests
}
