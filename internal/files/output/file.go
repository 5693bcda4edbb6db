package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"golang.org/x/term"

	"example.com/tpad.git/internal/tensor/blockio"
)

// A File is an output that is being written.
type File struct {
	name     string // as the user gave it
	group    *Group
	file     *os.File
	blocks   blockWriter
	sync     bool      // flush it to the disk before it takes its place
	keeps    bool      // whatever has its name, or gets it first, stays
	modified time.Time // if it is not to be the time of writing
	isText   bool      // so it may go to a terminal

	target    string      // where it goes when it is complete; empty if it is written directly
	dir       string      // where it lies meanwhile: empty, or ending in a separator
	temporary string      // its name meanwhile; empty while it has none
	replaces  fs.FileInfo // the file that is at the target now, if there is one
	held      *os.File    // that file, if it is kept open until this one is discarded
	byCopy    bool        // its bytes are copied into that file, which keeps its place
	placed    bool        // it has the target's name
	allocated int         // bytes, from its start
}

func (f *File) isDirect() bool { return f.target == "" }

func (f *File) isNameless() bool { return !f.isDirect() && f.temporary == "" }

func (f *File) open() error {
	target, old, err := inspect(f.name, f.keeps)
	switch {
	case err != nil:
		return err
	case target == Stdout:
		return f.openStdout()
	case isWrittenDirectly(target, old):
		file, err := os.OpenFile(f.name, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return f.useDirectly(file)
	case f.keeps:
		old = nil // one that has just appeared is left alone, like one that appears later
	}
	return f.openReplacement(target, old)
}

// inspect finds the file that a path leads to, and refuses one that cannot be written.
func inspect(path string, keeps bool) (target string, old fs.FileInfo, err error) {
	if path == Stdout {
		return Stdout, nil, nil
	}
	target, old, err = resolve(path)
	switch {
	case err != nil:
		return "", nil, err
	case old != nil && old.IsDir():
		return "", nil, errors.New("it is a folder")
	case isStdout(path, target):
		return Stdout, nil, nil
	case old != nil && !keeps && !isWrittenDirectly(target, old) && isReadOnly(target, old):
		return "", nil, errors.New("it is read-only")
	}
	return target, old, nil
}

func isWrittenDirectly(target string, old fs.FileInfo) bool {
	return target == Stdout || isDescriptor(target) || old != nil && !old.Mode().IsRegular()
}

func isReadOnly(path string, info fs.FileInfo) bool {
	const anyoneWrites = 0o222
	return info.Mode().Perm()&anyoneWrites == 0 || !mayWrite(path)
}

func (f *File) openStdout() error {
	f.name = "standard output"
	blockio.WidenPipe(os.Stdout)
	return f.useDirectly(os.Stdout)
}

func (f *File) useDirectly(file *os.File) error {
	f.file, f.blocks = file, blockWriter{w: file}
	if !f.isText && term.IsTerminal(int(file.Fd())) {
		return errors.New("it is a terminal; name an output file, or redirect or pipe the output")
	}
	return nil
}

func (f *File) explain(err error) error { return explain(f.name, err) }

// explain names the output as the user did, not by its temporary name.
func explain(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.blocks.Write(p)
	return n, f.explain(err)
}

// Flush hands on what has been written, if a reader may be waiting for it at a pipe.
func (f *File) Flush() error {
	if !f.isDirect() {
		return nil
	}
	return f.explain(f.blocks.flush())
}

// finish writes out the last of the file, but does not put it in place.
func (f *File) finish() error {
	if err := f.blocks.flush(); err != nil {
		return err
	}
	if !f.modified.IsZero() && f.isRenamed() {
		_ = os.Chtimes(f.pathMeanwhile(), time.Time{}, f.modified) // some mounts refuse, and then keep their own time
	}
	if f.sync && !f.byCopy && f.isRegular() {
		if err := syncFile(f.file); err != nil {
			return err
		}
	}
	if f.file == os.Stdout || f.isNameless() { // closing would lose a nameless file
		return nil
	}
	return f.file.Close()
}

// pathMeanwhile leads to the file before it takes its place.
func (f *File) pathMeanwhile() string {
	if f.isNameless() {
		return "/proc/self/fd/" + strconv.Itoa(int(f.file.Fd()))
	}
	return f.temporary
}

// syncFile is a variable so that tests can see what is flushed.
var syncFile = (*os.File).Sync

func (f *File) isRegular() bool {
	if !f.isDirect() {
		return true
	}
	info, err := f.file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// discard closes the file, and removes it unless it has taken its place.
func (f *File) discard() {
	if f.file != nil && f.file != os.Stdout {
		_ = f.file.Close()
	}
	if f.held != nil {
		_ = f.held.Close()
	}
	if _, unfinished := f.group.writer.unfinished.Load(f); unfinished {
		_ = os.Remove(f.temporary)
		f.group.writer.unfinished.Delete(f)
	}
}
