package plan

import (
	"errors"
	"io"
	"slices"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/work"
)

// A Promise stands for an array that cannot be known beforehand, as a model's cannot. A file
// counts as holding it unless it is cut off, or older than one of its sources.
type Promise struct {
	Unit    int // what the Choice notes
	Sources []input.Path
}

func (Promise) announce(*work.Scope) (int, error) { return 0, nil }

func (Promise) write(*work.Scope, io.Writer) error { return errors.ErrUnsupported }

func (Promise) EachArray(*work.Scope, func(*Array) error) error { return nil }

func (p Promise) match(_ *work.Scope, file oldFile) error {
	if _, err := npy.NewFileReader("", file.SectionReader).Next(); err != nil {
		return mismatch("it is cut off, or is no array")
	}
	for _, source := range p.Sources {
		if info := source.Stat(); info != nil && info.ModTime().After(file.modified) {
			return mismatch("it is older than " + source.File())
		}
	}
	return nil
}

// A Choice is the sink of a plan of promises. It notes those that the runner has not
// skipped, and refuses the files that could not be written.
type Choice struct {
	mutex sync.Mutex
	units []int
}

func (c *Choice) Put(_ *work.Scope, files []File) error {
	if err := (output.Request{Path: files[0].Path, Keep: files[0].keep}).Check(); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.units = append(c.units, files[0].Content.(Promise).Unit)
	return nil
}

func (c *Choice) Remove(*work.Scope, output.Removal) error { return nil }

// Units lists those that were chosen, in order.
func (c *Choice) Units() []int { return slices.Sorted(slices.Values(c.units)) }

// OnceChosen is what becomes of the files of the units that a Choice has noted.
func (e Existing) OnceChosen() Existing {
	if e.replacesNothing() {
		return Refuse
	}
	return Replace
}
