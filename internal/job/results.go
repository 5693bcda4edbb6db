package job

import (
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"sync"
	"time"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// results are what a model made of a recorded job's outputs.
type results interface {
	// array opens the result of a pad, or that of the stack that holds an input.
	array(*work.Scope, record.Input) (*input.Array, error)
	// join joins the results for the tiles of an input.
	join(*work.Scope, restore.Options, record.Input) (restore.Restored, error)
}

// storedResults are results in files.
type storedResults interface {
	results
	// reads lists all the files, for the guard.
	reads(to Destination) iter.Seq[plan.Read]
	// files lists those that one input comes back from.
	files(record.Input) iter.Seq[input.Path]
	// check refuses, before any work, results that as a whole are not those of the record.
	check(*work.Scope, restore.Options) error
	// open opens the result of a pad, which may be an archive.
	open(*work.Scope, record.Input) (*input.Input, error)
}

// openResults takes a file or a folder as the results of a job, until the scope closes.
func openResults(scope *work.Scope, opener *input.Opener, job *record.Record, age *ageCheck, path input.Path) (storedResults, error) {
	switch isFolder := path.IsFolder(); {
	case job.Folder && !isFolder:
		return nil, fmt.Errorf("%s: there is no such folder, and the recorded %s wrote one", path, job.Command)
	case job.Folder:
		folder := &resultFolder{opener: opener, record: job, age: age, dir: path.File()}
		scope.OnClose(folder.batches.close)
		return folder, nil
	case isFolder:
		return nil, fmt.Errorf("%s: it is a folder, but the recorded %s wrote one file", path, job.Command)
	}
	age.check(scope, path.String(), path.Stat())
	file := &resultFile{opener: opener, record: job, path: path}
	if job.Command == record.Pad {
		return file, nil
	}
	in, err := opener.Open(scope, path)
	if err != nil {
		return nil, err
	}
	if job.Command == record.Stack {
		file.held, err = holdInC(scope, in)
	} else {
		file.held, err = in.HoldOnDemand(scope) // restore.Stacked chooses whether to transpose tiles
	}
	return file, err
}

// holdInC has a result read in C order, in which each item or tile lies in one piece.
func holdInC(scope *work.Scope, in *input.Input) (*input.Array, error) {
	held, err := in.HoldOnDemand(scope)
	if err == nil && held.Order != tensor.C {
		held.Array = transform.ItemsInC(held.Array).Shared(scope)
	}
	return held, err
}

// A resultFile is results that are one file.
type resultFile struct {
	opener *input.Opener
	record *record.Record
	path   input.Path
	held   *input.Array // if its first axis counts items or tiles
}

func (f *resultFile) reads(to Destination) iter.Seq[plan.Read] {
	read := plan.Read{Path: f.path}
	if to.IsFolder {
		read.Role = plan.Protected
	}
	return slices.Values([]plan.Read{read})
}

func (f *resultFile) check(*work.Scope, restore.Options) error { return nil }

func (f *resultFile) files(record.Input) iter.Seq[input.Path] {
	return slices.Values([]input.Path{f.path})
}

func (f *resultFile) open(scope *work.Scope, _ record.Input) (*input.Input, error) {
	return f.opener.Open(scope, f.path)
}

func (f *resultFile) array(scope *work.Scope, _ record.Input) (*input.Array, error) {
	if f.held != nil {
		return f.held, nil
	}
	return f.opener.OpenSingle(scope, f.path)
}

func (f *resultFile) join(_ *work.Scope, options restore.Options, in record.Input) (restore.Restored, error) {
	inC := tensor.Meta{DType: f.held.DType, Shape: f.held.Shape} // as restore.Stacked gives the tiles
	tiles, err := options.Tiles(f.record, in, 0, tensor.Shape{in.TileCount()}, inC)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", f.held.Name, err)
	}
	joined, err := tiles.Join(restore.Stacked(f.held.Array))
	if err != nil {
		return joined, fmt.Errorf("%s: %w", f.held.Name, err)
	}
	return joined, nil
}

// An ageCheck warns, once, of a result that is older than its record.
type ageCheck struct {
	record fs.FileInfo // nil if it has no time
	once   sync.Once
}

func (c *ageCheck) check(scope *work.Scope, name string, result fs.FileInfo) {
	const slack = 2 * time.Second // some file systems keep times no finer
	hasTimes := c.record != nil && result != nil && c.record.Mode().IsRegular() && result.Mode().IsRegular()
	if hasTimes && c.record.ModTime().Sub(result.ModTime()) > slack {
		c.once.Do(func() {
			scope.Reporter().Warn(name + ": it is older than the record, so it may be the result of an earlier job; if so, run the model again")
		})
	}
}
