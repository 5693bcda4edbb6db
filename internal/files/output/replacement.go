package output

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// An access says how a new file's permissions compare with those of the file that it replaces.
type access int

const (
	accessKept      access = iota // they are the same, or as near as is safe
	accessNeedsMode               // chmod was refused, so the file must be made with its mode
	accessWider                   // the mount insists on admitting more people
)

var errFolderIsReadOnly = errors.New("permission denied in its folder, where the new file is made")

const privateMode fs.FileMode = 0o600

// openReplacement makes the file that will take the target's place.
func (f *File) openReplacement(target string, old fs.FileInfo) error {
	f.target, f.replaces = target, old
	f.dir, _ = filepath.Split(target)
	switch {
	case old == nil:
		return f.create(0o666) // less the umask
	case isMountPoint(target):
		return f.openForCopying()
	}
	if err := f.create(privateMode); err != nil {
		return err
	}
	result := keepAccess(f.file, target, old)
	if result == accessNeedsMode {
		f.discard()
		if err := f.create(old.Mode().Perm()); err != nil {
			return err
		}
		result = keepAccess(f.file, target, old)
	}
	f.byCopy = result == accessWider // then only the old file itself keeps them out
	return nil
}

// openForCopying makes a file whose bytes will be copied into the target. It need not
// lie beside the target, whose folder is often read-only in a container.
func (f *File) openForCopying() error {
	f.byCopy = true
	if f.create(privateMode) == nil {
		return nil
	}
	f.discard()
	f.dir = os.TempDir() + string(filepath.Separator)
	return f.create(privateMode)
}

func (f *File) create(mode fs.FileMode) error {
	f.temporary = ""
	f.file = openNameless(f.dir+".", mode)
	if f.file == nil {
		if err := f.openNamed(mode); err != nil {
			return err
		}
	}
	f.blocks = blockWriter{w: f.file, aligned: true}
	return nil
}

func (f *File) openNamed(mode fs.FileMode) (err error) {
	f.group.writer.naming.RLock()
	defer f.group.writer.naming.RUnlock()
	if err := f.group.scope.Err(); err != nil {
		return err
	}
	f.chooseTemporaryName()
	f.file, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrPermission) {
		return errFolderIsReadOnly
	}
	return err
}

// chooseTemporaryName also sees to it that the name is removed after a signal.
func (f *File) chooseTemporaryName() {
	f.group.writer.catchSignals()
	f.temporary = f.dir + ".tpad-" + strconv.FormatUint(rand.Uint64(), 36) + ".tmp"
	f.group.writer.unfinished.Store(f, nil)
}
