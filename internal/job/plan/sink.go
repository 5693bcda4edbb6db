package plan

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"sync"
	"time"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

// A Sink is where a plan's outputs go.
type Sink interface {
	// Put takes the files of one unit. It finishes the scope, and so checks what they were made from.
	Put(scope *work.Scope, files []File) error
	// Remove is told, before the first Put, of the old files that must go before a new one appears.
	Remove(*work.Scope, output.Removal) error
}

// A File is an output together with its content.
type File struct {
	Path    string
	Content Content

	keep      bool // whatever has its name, or gets it meanwhile, stays
	inputs    iter.Seq[input.Path]
	isUnnamed bool
	modified  time.Time // if it is not to be the time of writing
}

func (f File) request(scope *work.Scope) (output.Request, error) {
	size, err := f.Content.announce(scope)
	_, isText := f.Content.(Text)
	write := func(scope *work.Scope, file *output.File) error { return f.Content.write(scope, file) }
	return output.Request{Path: f.Path, LeastSize: size, Keep: f.keep, IsText: isText, Inputs: f.inputs, Modified: f.modified, Write: write}, err
}

// writeInto adds files to a group.
func writeInto(scope *work.Scope, group *output.Group, files []File) error {
	requests := make([]output.Request, len(files))
	for i, f := range files {
		request, err := f.request(scope)
		if err != nil {
			return err
		}
		requests[i] = request
	}
	if err := group.Write(scope, requests...); err != nil {
		return err
	}
	return scope.Finish()
}

// Files is the sink for outputs that are named one by one. It only writes them: they all
// take their places when the caller commits the group.
type Files struct {
	Writer *output.Writer
	Group  *output.Group
}

func (s Files) Put(scope *work.Scope, files []File) error { return writeInto(scope, s.Group, files) }

func (s Files) Remove(scope *work.Scope, r output.Removal) error {
	return s.Writer.RemoveBeforeCommit(scope, r)
}

// Folders is the sink for outputs in folders, which it makes. The files of each unit take
// their places as soon as they are written. Several goroutines may use it at once.
type Folders struct {
	Writer *output.Writer

	lastMade sync.Map // for each of a unit's outputs, by its number, the folder of the last one
}

func (s *Folders) Put(scope *work.Scope, files []File) error {
	for i, f := range files {
		dir, _ := filepath.Split(f.Path)
		if last, _ := s.lastMade.Load(i); dir == "" || last == dir {
			continue
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		s.lastMade.Store(i, dir)
	}
	group := s.Writer.NewGroup(scope)
	defer group.Discard()
	if err := writeInto(scope, group, files); err != nil {
		return err
	}
	return group.Commit()
}

func (s *Folders) Remove(scope *work.Scope, r output.Removal) error {
	return s.Writer.RemoveBeforeCommit(scope, r)
}

// DryRun is the sink that writes nothing. It says what the others would do, and refuses
// what they would refuse before they read a cell.
type DryRun struct {
	Say    func(line string)
	Stdout io.Writer // for a Text that would go there
}

func (s DryRun) Put(scope *work.Scope, files []File) error {
	for _, f := range files {
		if text, isText := f.Content.(Text); isText && f.Path == output.Stdout {
			return text(s.Stdout)
		}
		request, err := f.request(scope)
		if err != nil {
			return err
		}
		if err := f.Content.EachArray(scope, s.describe); err != nil {
			return err
		}
		if err := request.Check(); err != nil && !f.isUnnamed {
			return err
		}
	}
	return scope.Finish()
}

func (s DryRun) describe(a *Array) error {
	if a.Describe != nil {
		a.Describe(s.Say)
	}
	return nil
}

func (s DryRun) Remove(_ *work.Scope, r output.Removal) error {
	for path := range r.Obsolete {
		s.Say("would remove " + path)
	}
	return nil
}
