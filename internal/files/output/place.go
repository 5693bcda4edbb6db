package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Commit puts the files in place, none before all are written in full. Each step is done
// for every file before the next begins, so that nothing slow lies between the first
// temporary name and the last rename, where SIGKILL would leave the work half done.
func (g *Group) Commit() error {
	if err := g.each((*File).finish); err != nil {
		return err
	}
	if len(g.files) > 1 || len(g.files) == 1 && g.files[0].byCopy {
		g.writer.catchSignals()
	}
	g.writer.naming.RLock()
	defer g.writer.naming.RUnlock()
	if err := g.scope.Err(); err != nil {
		return err
	}
	if g.writer.beforeCommit != nil {
		if err := g.writer.beforeCommit(); err != nil {
			return err
		}
	}
	steps := []func(*File) error{(*File).prepare, (*File).nameTemporarily, (*File).takeName, (*File).syncName}
	for _, step := range steps {
		if err := g.each(step); err != nil {
			return err
		}
	}
	return nil
}

func (g *Group) each(step func(*File) error) error {
	for _, f := range g.files {
		if err := step(f); err != nil {
			return f.explain(err)
		}
	}
	return nil
}

func (f *File) isRenamed() bool { return !f.isDirect() && !f.byCopy }

// prepare does whatever is slow in replacing a file.
func (f *File) prepare() error {
	if f.byCopy {
		return f.copyIntoTarget()
	}
	if f.replaces == nil || !f.isNameless() {
		return nil
	}
	// A rename frees the old file's blocks unless it is open, and on ext4 it first finds
	// blocks for the new one.
	if f.replaces.Size() >= largeBytes {
		f.held = hold(f.target)
	}
	if f.blocks.total-f.allocated >= largeBytes {
		startWriteback(f.file)
	}
	return nil
}

// nameTemporarily names a file that is to replace another, as a link cannot but a rename can.
func (f *File) nameTemporarily() error {
	if !f.isRenamed() || !f.isNameless() || f.replaces == nil {
		return nil
	}
	return f.linkTemporarily()
}

func (f *File) linkTemporarily() error {
	f.chooseTemporaryName()
	if linkNameless(f.file, f.temporary) == nil {
		return nil
	}
	f.temporary = ""
	return f.group.copyNameless()
}

func (f *File) takeName() error {
	if !f.isRenamed() {
		return nil
	}
	if f.replaces != nil {
		return f.replaceTarget()
	}
	err := f.takeFreeName()
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	// A file has appeared at the target since this one was opened.
	if other := f.group.placedAt(f.target); other != nil {
		return fmt.Errorf("that is also the output %s; give each its own file", other.name)
	}
	if f.keeps {
		return nil
	}
	if f.isNameless() {
		if err := f.linkTemporarily(); err != nil {
			return err
		}
	}
	return f.replaceTarget()
}

// placedAt returns the file of the group that has been put at a path, by whatever name, or nil.
func (g *Group) placedAt(path string) *File {
	for _, f := range g.files {
		if f.placed && SameFile(Stat(f.target), Stat(path)) {
			return f
		}
	}
	return nil
}

// takeFreeName fails with fs.ErrExist if the target exists.
func (f *File) takeFreeName() error {
	var err error
	if f.isNameless() {
		err = f.linkToFreeName()
	} else {
		err = renameToFreeName(f.temporary, f.target)
	}
	if err == nil {
		f.markPlaced()
	}
	return err
}

func (f *File) linkToFreeName() error {
	err := linkNameless(f.file, f.target)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := f.group.copyNameless(); err != nil {
		return err
	}
	return renameToFreeName(f.temporary, f.target)
}

// renameToFreeName uses the best means that the file system has of replacing nothing.
func renameToFreeName(from, to string) error {
	err := renameExclusive(from, to)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if hardLink(from, to) == nil {
		return os.Remove(from)
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return rename(from, to)
}

func (f *File) replaceTarget() error {
	err := rename(f.temporary, f.target)
	if errors.Is(err, syscall.EBUSY) { // a mount point that the kernel did not own up to
		return f.copyIntoTarget()
	}
	if err == nil {
		f.markPlaced()
	}
	return err
}

func (f *File) markPlaced() {
	f.placed = true
	f.group.writer.unfinished.Delete(f)
}

// These are variables so that tests can be other mounts, and see the order of events.
var (
	rename          = os.Rename
	renameExclusive = renameNoReplace
	hardLink        = os.Link
	linkNameless    = link
	isMountPoint    = isMountRoot
)

// copyIntoTarget overwrites a target that cannot be replaced. It is not atomic.
func (f *File) copyIntoTarget() error {
	from := f.file
	if !f.isNameless() {
		reopened, err := os.Open(f.temporary)
		if err != nil {
			return err
		}
		defer reopened.Close()
		from = reopened
	}
	to, err := os.OpenFile(f.target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer to.Close()
	if err := overwrite(to, from); err != nil {
		return err
	}
	if f.sync {
		if err := syncFile(to); err != nil {
			return err
		}
	}
	return to.Close()
}

// overwrite keeps the old file's blocks, and touches none unless there is room for the rest.
func overwrite(to, from *os.File) error {
	oldSize, err := sizeOf(to)
	if err != nil {
		return err
	}
	size, err := sizeOf(from)
	if err != nil {
		return err
	}
	if err := describeDisk(to).checkRoom(int(size - oldSize)); err != nil {
		return err
	}
	if _, err := from.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		return err
	}
	return to.Truncate(size)
}

func sizeOf(f *os.File) (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// syncName makes a rename last, on the systems that can flush a folder.
func (f *File) syncName() error {
	if !f.sync || !f.placed {
		return nil
	}
	if dir, err := os.Open(f.dir + "."); err == nil {
		_ = syncFile(dir)
		_ = dir.Close()
	}
	return nil
}
