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
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// A resultFolder is results that have the names of the outputs in a folder.
type resultFolder struct {
	opener     *input.Opener
	record     *record.Record
	age        *ageCheck
	dir        string
	transposer tile.Transposer
	batches    lastBatch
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
		dir, names := f.path(in).File(), plan.Numbered(in.TileCount())
		for number := range int(names) {
			if !yield(input.PlainOrGzipped(dir, names.Name(number))) {
				return
			}
		}
	}
}

func (f *resultFolder) check(scope *work.Scope, options restore.Options) error {
	switch f.record.Command {
	case record.Tile: // each input has a folder of its own, which join checks
		return nil
	case record.Stack:
		batches := 0
		for _, in := range f.record.Inputs {
			if in.Item == 0 {
				batches++
			}
		}
		if err := checkNoSurplus(f.dir, plan.Numbered(batches)); err != nil {
			return err
		}
	}
	return f.checkNotPooled(scope.Quiet(), options)
}

func checkNoSurplus(dir string, names plan.Numbered) error {
	if name := names.FirstLeftover(dir); name != "" {
		return fmt.Errorf("%s: the record has only %s to %s there, so these may be the results of another job; use that job's record, or remove the old files",
			input.Join(dir, name), names.Name(0), names.Name(int(names)-1))
	}
	return nil
}

// checkNotPooled refuses results that all have one shape, although their outputs had several.
// Those that happen to fit would otherwise be cut short.
func (f *resultFolder) checkNotPooled(scope *work.Scope, options restore.Options) error {
	hasOtherLengths := func(in record.Input) bool { return !slices.Equal(in.Padded, f.record.Inputs[0].Padded) }
	if options.Pooled || options.LengthsFlag != "" || !slices.ContainsFunc(f.record.Inputs, hasOtherLengths) {
		return nil
	}
	var row tensor.Shape
	seen, misfits := 0, 0
	for _, in := range f.record.Inputs {
		if in.Item > 0 || in.Member != nil {
			continue
		}
		result, err := f.opener.Describe(scope, f.path(in))
		if err != nil { // it is reported in its turn
			continue
		}
		shape := result.Shape
		if f.record.Command == record.Stack && len(shape) > 0 {
			shape = shape[1:]
		}
		if seen > 0 && !slices.Equal(shape, row) || scope.Err() != nil {
			return scope.Err()
		}
		row = shape
		seen++
		if options.Fit(f.record, in, result.Shape) != nil {
			misfits++
		}
	}
	if seen < 2 || misfits == 0 {
		return nil
	}
	hint := ""
	if f.record.Command == record.Stack {
		hint = "; if so, add --pooled"
	}
	return fmt.Errorf("%s: every item's result has the shape %v, whatever its length was, so these look pooled, as embeddings are%s", f.dir, row, hint)
}

func (f *resultFolder) open(scope *work.Scope, in record.Input) (*input.Input, error) {
	result, err := f.opener.Open(scope, f.path(in))
	if err == nil {
		f.age.check(scope, result.Name, result.Info)
	}
	return result, err
}

func (f *resultFolder) array(scope *work.Scope, in record.Input) (*input.Array, error) {
	if in.Items > 1 {
		return f.batches.array(scope, in.Output, func(scope *work.Scope) (*input.Array, error) {
			result, err := f.open(scope, in)
			if err != nil {
				return nil, err
			}
			return holdInC(scope, result)
		})
	}
	result, err := f.open(scope, in)
	if err != nil {
		return nil, err
	}
	return result.Single(scope)
}

// join checks the header of every tile first. Afterwards only a few are open at a time,
// however many there are.
func (f *resultFolder) join(scope *work.Scope, options restore.Options, in record.Input) (restore.Restored, error) {
	dir, names := f.path(in).File(), plan.Numbered(in.TileCount())
	path := func(number int) input.Path { return input.PlainOrGzipped(dir, names.Name(number)) }
	if !input.IsFolder(dir) {
		return restore.Restored{}, fmt.Errorf("%s: there is no such folder of tiles; the results must be laid out as tile's --out-dir was, with a folder for each input", dir)
	}
	if err := checkNoSurplus(dir, names); err != nil {
		return restore.Restored{}, err
	}
	first, err := f.opener.Describe(scope, path(0))
	if err != nil {
		return restore.Restored{}, err
	}
	tiles, err := options.Tiles(f.record, in, 0, nil, first.Meta)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", path(0), err)
	}
	var orders []tensor.Order
	for number := range int(names) {
		if err := scope.Err(); err != nil {
			return restore.Restored{}, err
		}
		result, err := f.opener.Describe(scope, path(number))
		if err != nil {
			return restore.Restored{}, err
		}
		if err := tiles.Check(number, result.Meta); err != nil {
			return restore.Restored{}, fmt.Errorf("%s: %w", path(number), err)
		}
		f.age.check(scope, result.Name, result.File)
		orders = append(orders, result.Order)
	}

	open := func(scope *work.Scope) (tile.ReadFunc, error) {
		stayOpen := tiles.InUse() <= scope.Budget().OpenFiles()
		result := func(number int) tensor.Array {
			stored := f.opener.Reopened(path(number), tiles.Meta(number, orders[number]))
			if stayOpen { // or else it would be transposed again and again
				return f.transposer.InC(stored)
			}
			return stored
		}
		return tile.OneByOne(newOpenTiles(scope, result).read), nil
	}
	joined, err := tiles.Join(restore.Source{Open: open, AreFiles: true})
	if err != nil {
		return joined, fmt.Errorf("%s: %w", dir, err)
	}
	return joined, nil
}
