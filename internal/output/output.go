// Package output writes files that appear whole or not at all. Each is written in
// its own folder with no name, or where that cannot be done with a temporary one,
// and is given its real name when it is complete.
package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"golang.org/x/term"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// A Keeper knows every unfinished file of the process, so that a signal can
// remove them. The zero value is ready to use.
type Keeper struct {
	// Guard, if set, is called before doing anything that an uncaught signal could spoil.
	Guard func()

	gate       sync.RWMutex // held to create or rename; Abandon takes it for good
	unfinished sync.Map     // of *File
}

func (k *Keeper) guard() {
	if k.Guard != nil {
		k.Guard()
	}
}

// Abandon removes every unfinished file and blocks all further work. The process
// is about to exit.
func (k *Keeper) Abandon() {
	k.gate.Lock()
	k.unfinished.Range(func(f, _ any) bool {
		f.(*File).Discard()
		return true
	})
}

// A File is an output that is being written.
type File struct {
	Sync bool // flush it to the disk before it takes its place
	// Replaces describes the file that is at the path now, if there is one.
	Replaces fs.FileInfo

	name      string // as the user gave it
	keeper    *Keeper
	file      *os.File
	target    string // where the temporary file goes; empty when writing directly
	temporary string // its name meanwhile; empty while it has none
	blocks    blockWriter
}

// Create opens an output. What is not a regular file is written directly.
func (k *Keeper) Create(path string) (*File, error) {
	f := &File{name: path, keeper: k}
	err := f.open(path)
	if err == nil && f.target == "" && term.IsTerminal(int(f.file.Fd())) {
		err = errors.New("it is a terminal; name an output file, or redirect or pipe the output")
	}
	if err != nil {
		f.Discard()
		return nil, f.explain(err)
	}
	if f.target == "" {
		k.guard()
	}
	f.blocks = blockWriter{w: f.file, aligned: f.target != ""}
	return f, nil
}

func (f *File) open(path string) error {
	if path == Stdout {
		f.name, f.file = "standard output", os.Stdout
		WidenPipe(f.file)
		return nil
	}
	target, old, err := resolve(path)
	switch {
	case err != nil:
		return err
	case old != nil && old.IsDir():
		return errors.New("it is a folder")
	case isStdout(path, target):
		return f.open(Stdout)
	case isDescriptor(target) || old != nil && !old.Mode().IsRegular():
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	case old != nil && (old.Mode().Perm()&0o222 == 0 || !mayWrite(target)):
		return errors.New("it is read-only")
	}
	return f.openTemporary(target, old)
}

func (f *File) openTemporary(target string, old fs.FileInfo) (err error) {
	f.keeper.gate.RLock()
	defer f.keeper.gate.RUnlock()
	mode := fs.FileMode(0o666) // less the umask
	if old != nil {
		mode = 0o600 // private until it has the old file's permissions
	}
	f.target, f.Replaces = target, old
	dir, _ := filepath.Split(target)
	if f.file = openNameless(dir+".", mode); f.file == nil {
		f.track()
		f.file, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if errors.Is(err, fs.ErrPermission) {
			return errors.New("permission denied in its folder, where the new file is made")
		}
		if err != nil {
			return err
		}
	}
	if old == nil {
		return nil
	}
	keepOwner(f.file, old)
	return f.file.Chmod(old.Mode())
}

// track chooses a temporary name, and sees to it that a signal removes it.
func (f *File) track() {
	f.keeper.guard()
	dir, _ := filepath.Split(f.target)
	f.temporary = dir + ".tpad-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	f.keeper.unfinished.Store(f, nil)
}

// explain names the output as the user did, not by its temporary name.
func (f *File) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", f.name, err)
}

func (f *File) Write(p []byte) (int, error) {
	n, err := f.blocks.Write(p)
	return n, f.explain(err)
}

// Flush passes on what was written, for a reader that is waiting at a pipe.
func (f *File) Flush() error {
	if f.target != "" {
		return nil
	}
	return f.explain(f.blocks.flush())
}

// Commit puts files in place, none before all are written in full.
func Commit(files ...*File) error {
	if len(files) == 0 {
		return nil
	}
	for _, f := range files {
		if err := f.finish(); err != nil {
			return f.explain(err)
		}
	}
	if len(files) > 1 {
		files[0].keeper.guard()
	}
	gate := &files[0].keeper.gate
	gate.RLock()
	defer gate.RUnlock()
	for _, f := range files {
		if err := f.place(); err != nil {
			return f.explain(err)
		}
	}
	return nil
}

func (f *File) finish() error {
	if err := f.blocks.flush(); err != nil {
		return err
	}
	if f.Sync && f.isRegular() {
		if err := f.file.Sync(); err != nil {
			return err
		}
	}
	if f.file == os.Stdout || f.target != "" && f.temporary == "" { // closing would lose a nameless file
		return nil
	}
	return f.file.Close()
}

func (f *File) isRegular() bool {
	if f.target != "" {
		return true
	}
	info, err := f.file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func (f *File) place() error {
	if f.target == "" {
		return nil
	}
	err := f.takeName()
	if err == nil && f.Sync {
		syncDir(Dir(f.target))
	}
	return err
}

func (f *File) takeName() error {
	if f.temporary == "" {
		if f.Replaces == nil && link(f.file, f.target) == nil {
			return nil
		}
		// A link cannot replace a file, but a rename can.
		f.track()
		if err := link(f.file, f.temporary); err != nil {
			return err
		}
	}
	err := os.Rename(f.temporary, f.target)
	if err == nil {
		f.keeper.unfinished.Delete(f)
	}
	return err
}

// syncDir makes a rename last, where the system can flush a folder at all.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// Discard closes the file, and removes it unless it was committed.
func (f *File) Discard() {
	if f.file != nil && f.file != os.Stdout {
		_ = f.file.Close()
	}
	if _, unfinished := f.keeper.unfinished.Load(f); unfinished {
		_ = os.Remove(f.temporary)
		f.keeper.unfinished.Delete(f)
	}
}
