package job

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// results are what a model made of a recorded job's outputs.
type results interface {
	// reads lists all the files, for the guard.
	reads(to Destination) iter.Seq[plan.Read]
	// files lists those that one input comes back from.
	files(record.Input) iter.Seq[input.Path]

	// open opens the result of a pad, which may be an archive.
	open(*work.Scope, record.Input) (*input.Input, error)
	// array opens the result of a pad, or that of the stack that holds an input.
	array(*work.Scope, record.Input) (*input.Array, error)
	// join joins the results for the tiles of an input.
	join(*work.Scope, restore.Options, record.Input) (restore.Restored, error)
}

// openResults takes a file or a folder as the results of a job, until the scope closes.
func openResults(scope *work.Scope, opener *input.Opener, job *record.Record, path input.Path) (results, error) {
	switch isFolder := path.IsFolder(); {
	case job.Folder && !isFolder:
		return nil, fmt.Errorf("%s: there is no such folder, and the recorded %s wrote one", path, job.Command)
	case job.Folder:
		return &resultFolder{opener: opener, record: job, dir: path.File()}, nil
	case isFolder:
		return nil, fmt.Errorf("%s: it is a folder, but the recorded %s wrote one file", path, job.Command)
	}
	file := &resultFile{opener: opener, record: job, path: path}
	if job.Command == record.Pad {
		return file, nil
	}
	return file, file.hold(scope)
}

// A resultFile is results that are one file.
type resultFile struct {
	opener *input.Opener
	record *record.Record
	path   input.Path
	held   *input.Array // if its first axis counts items or tiles
}

// hold has the file read in C order, in which each item or tile lies in one piece.
func (f *resultFile) hold(scope *work.Scope) error {
	in, err := f.opener.Open(scope, f.path)
	if err != nil {
		return err
	}
	f.held, err = in.HoldOnDemand(scope)
	if err == nil && f.held.Order != tensor.C {
		f.held.Array = transform.InOrder(f.held.Array, tensor.C).Shared(scope)
	}
	return err
}

func (f *resultFile) reads(to Destination) iter.Seq[plan.Read] {
	read := plan.Read{Path: f.path}
	if to.IsFolder {
		read.Role = plan.Protected
	}
	return slices.Values([]plan.Read{read})
}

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
	tiles, err := options.Tiles(f.record, in, f.held.Meta)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", f.held.Name, err)
	}
	joined, err := tiles.JoinStacked(f.held.Array)
	if err != nil {
		return joined, fmt.Errorf("%s: %w", f.held.Name, err)
	}
	return joined, nil
}

// A resultFolder is results that have the names of the outputs in a folder.
type resultFolder struct {
	opener     *input.Opener
	record     *record.Record
	dir        string
	transposer tile.Transposer
}

// path is that of an input's result, or of the folder of its tiles.
func (f *resultFolder) path(in record.Input) input.Path {
	return input.PlainOrGzipped(f.dir, filepath.FromSlash(in.Output))
}

func (f *resultFolder) reads(Destination) iter.Seq[plan.Read] {
	what := "one of the results"
	if f.record.Command == record.Tile {
		what = "one of the tiles"
	}
	return func(yield func(plan.Read) bool) {
		for i, in := range f.record.Inputs {
			if i > 0 && in.Output == f.record.Inputs[i-1].Output {
				continue
			}
			for path := range f.files(in) {
				if !yield(plan.Read{Path: path, Role: plan.Protected, What: what}) {
					return
				}
			}
		}
	}
}

func (f *resultFolder) files(in record.Input) iter.Seq[input.Path] {
	return func(yield func(input.Path) bool) {
		if f.record.Command != record.Tile {
			yield(f.path(in))
			return
		}
		dir, names := f.path(in).File(), plan.Numbered(restore.TileCount(in))
		for number := range int(names) {
			if !yield(input.PlainOrGzipped(dir, names.Name(number))) {
				return
			}
		}
	}
}

func (f *resultFolder) open(scope *work.Scope, in record.Input) (*input.Input, error) {
	return f.opener.Open(scope, f.path(in))
}

func (f *resultFolder) array(scope *work.Scope, in record.Input) (*input.Array, error) {
	return f.opener.OpenSingle(scope, f.path(in))
}

// join checks the header of every tile first. Afterwards only a few are open at a time,
// however many there are.
func (f *resultFolder) join(scope *work.Scope, options restore.Options, in record.Input) (restore.Restored, error) {
	dir, names := f.path(in).File(), plan.Numbered(restore.TileCount(in))
	path := func(number int) input.Path { return input.PlainOrGzipped(dir, names.Name(number)) }
	if !input.IsFolder(dir) {
		return restore.Restored{}, fmt.Errorf("%s: there is no such folder of tiles; the results must be laid out as tile's --out-dir was, with a folder for each input", dir)
	}
	first, err := f.opener.Describe(scope, path(0))
	if err != nil {
		return restore.Restored{}, err
	}
	tiles, err := options.Tiles(f.record, in, first)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", path(0), err)
	}
	var orders []tensor.Order
	for number := range int(names) {
		if err := scope.Err(); err != nil {
			return restore.Restored{}, err
		}
		meta, err := f.opener.Describe(scope, path(number))
		if err != nil {
			return restore.Restored{}, err
		}
		if err := tiles.Check(number, meta); err != nil {
			return restore.Restored{}, fmt.Errorf("%s: %w", path(number), err)
		}
		orders = append(orders, meta.Order)
	}

	joined, err := tiles.Join(func(scope *work.Scope) (tile.ReadFunc, error) {
		stayOpen := tiles.InUse() <= scope.Budget().OpenFiles()
		result := func(number int) tensor.Array {
			stored := f.opener.Reopened(path(number), tiles.Meta(number, orders[number]))
			if stayOpen { // or else it would be transposed again and again
				return f.transposer.InC(stored)
			}
			return stored
		}
		return newOpenTiles(scope, result).read, nil
	})
	if err != nil {
		return joined, fmt.Errorf("%s: %w", dir, err)
	}
	return joined, nil
}
