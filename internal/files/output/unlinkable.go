package output

import (
	"io"
	"io/fs"
	"os"
	"time"
)

// Some mounts and sandboxes make nameless files, but then refuse to link them.

// copyNameless gives each nameless file that waits for its place a temporary name, by
// copying it. It does them all at once, so that no more copying lies between the renames.
func (g *Group) copyNameless() error {
	for _, f := range g.files {
		if !f.isRenamed() || !f.isNameless() || f.placed {
			continue
		}
		if err := f.copyToNamed(); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) copyToNamed() error {
	finished, err := f.file.Stat()
	if err != nil {
		return err
	}
	named, err := f.createNamedTwin()
	if err != nil {
		return err
	}
	defer named.Close()
	if _, err := f.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(named, f.file); err != nil {
		return err
	}
	_ = os.Chtimes(f.temporary, time.Time{}, finished.ModTime()) // a mount that refuses keeps its own times
	if f.sync {
		if err := syncFile(named); err != nil {
			return err
		}
	}
	_ = f.file.Close() // this frees its room for the next copy
	return named.Close()
}

// createNamedTwin makes an empty file that gets its access as the nameless one did.
func (f *File) createNamedTwin() (*os.File, error) {
	f.chooseTemporaryName()
	create := func(mode fs.FileMode) (*os.File, error) {
		return os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if f.replaces == nil {
		return create(0o666) // less the umask
	}
	named, err := create(privateMode)
	if err != nil || keepAccess(named, f.target, f.replaces) != accessNeedsMode {
		return named, err
	}
	_ = named.Close()
	_ = os.Remove(f.temporary)
	named, err = create(f.replaces.Mode().Perm())
	if err == nil {
		keepAccess(named, f.target, f.replaces)
	}
	return named, err
}
