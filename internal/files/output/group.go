package output

import (
	"iter"
	"path/filepath"
	"time"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

// A Request is a file to be written.
type Request struct {
	Path      string
	LeastSize int  // bytes that it will reach
	Keep      bool // replace nothing: if a file has the name, or gets it first, that one stays
	IsText    bool // so it may go to a terminal
	// Inputs are what it is made from, or nil. If it replaces one, it is flushed to the disk first.
	Inputs   iter.Seq[input.Path]
	Modified time.Time // if it is not to be the time of writing
	Write    func(*work.Scope, *File) error
}

// Check refuses what writing the file would refuse at once. Its folder need not exist yet.
func (r Request) Check() error {
	target, old, err := inspect(r.Path, r.Keep)
	if err != nil || isWrittenDirectly(target, old) {
		return explain(r.Path, err)
	}
	dir := nearestFolder(filepath.Dir(target))
	if !mayWrite(dir) && !isMountPoint(target) {
		return explain(r.Path, errFolderIsReadOnly)
	}
	if r.LeastSize < largeBytes {
		return nil
	}
	return explain(r.Path, CheckRoomIn(dir, r.LeastSize))
}

// A Group is files that take their places together.
type Group struct {
	writer *Writer
	scope  *work.Scope
	files  []*File
}

// NewGroup starts a group, none of whose files is placed once the scope is cancelled. The
// caller commits it, and in any case discards it.
func (w *Writer) NewGroup(scope *work.Scope) *Group { return &Group{writer: w, scope: scope} }

// Write writes files, but does not put them in place. If one cannot fit on its disk, none is
// started. Those that go to pipes are written at the same time as each other.
func (g *Group) Write(scope *work.Scope, requests ...Request) error {
	var toFiles, toPipes []Request
	for _, r := range requests {
		if len(requests) > 1 && isPipe(r.Path) {
			toPipes = append(toPipes, r)
		} else {
			toFiles = append(toFiles, r)
		}
	}
	first := len(g.files)
	for _, r := range toFiles {
		if err := g.create(r); err != nil {
			return err
		}
	}
	for i, r := range toFiles {
		if err := r.writeTo(scope, g.files[first+i]); err != nil {
			return err
		}
	}
	return g.writeToPipes(scope, toPipes)
}

// create opens an output. What is not a regular file is written directly.
func (g *Group) create(r Request) error {
	f := &File{name: r.Path, keeps: r.Keep, isText: r.IsText}
	successor, isOpen := g.writer.successors.LoadAndDelete(r.Path)
	if isOpen {
		f = successor.(*File)
	}
	f.group, f.modified = g, r.Modified
	g.files = append(g.files, f)
	if !isOpen {
		if err := f.open(); err != nil {
			return f.explain(err)
		}
	}
	// A crash must not take the only copy of an input.
	f.sync = g.writer.Sync || f.replacesAny(r.Inputs)
	return f.Reserve(r.LeastSize)
}

func (f *File) replacesAny(inputs iter.Seq[input.Path]) bool {
	if f.replaces == nil || inputs == nil {
		return false
	}
	for path := range inputs {
		// Some mounts that ignore case give each spelling its own inode number.
		if SameFile(f.replaces, path.Stat()) || fold(path.File()) == fold(f.name) {
			return true
		}
	}
	return false
}

func (r Request) writeTo(scope *work.Scope, f *File) error {
	if err := r.Write(scope, f); err != nil {
		return err
	}
	return f.Flush()
}

// Discard removes the files that have not taken their places.
func (g *Group) Discard() {
	for _, f := range g.files {
		f.discard()
	}
}
