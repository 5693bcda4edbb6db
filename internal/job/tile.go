package job

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// Tile is the tile command.
type Tile struct {
	Job
	Shard plan.Shard // that will be cut, which decides how the input is best read
}

// Plan has a series for each input: of its tiles' files, or of one array of them all.
func (t *Tile) Plan(scope *work.Scope) (*plan.Plan, error) {
	headers, err := t.readHeaders(scope)
	if err != nil {
		return nil, err
	}
	job, err := t.checkAndRecord(scope, headers)
	if err != nil {
		return nil, err
	}
	series := func(i int) plan.Series { return t.tileFiles(scope, headers[i]) }
	if !t.Out.IsFolder {
		series = func(i int) plan.Series { return t.tileArray(headers[i]) }
		if err := t.checkOneArray(headers); err != nil {
			return nil, err
		}
	}
	return &plan.Plan{
		Reads: t.reads(mapped(headers, header.path)), Folders: t.Out.folders(t.Out.target()),
		Series: plan.List[plan.Series]{Len: len(headers), At: series},
		Record: job, RecordPath: t.Record,
	}, nil
}

func (t *Tile) readHeaders(scope *work.Scope) ([]header, error) {
	if err := t.checkOneToOne(); err != nil {
		return nil, err
	}
	if err := t.checkNames(); err != nil {
		return nil, err
	}
	items, errs := t.list(t.Out.target())
	if len(errs) > 0 {
		return nil, errs[0]
	}
	headers, err := survey{opener: t.Opener, keys: t.Keys}.run(scope, items)
	if t.Keys != nil && slices.ContainsFunc(headers, func(h header) bool { return h.member == nil }) {
		scope.Reporter().Warn("--key applies only to whole .npz files")
	}
	return headers, err
}

// checkAndRecord works out the tiles of every input, so that a refusal comes before any
// work. It returns the record, if one is wanted.
func (t *Tile) checkAndRecord(scope *work.Scope, headers []header) (*record.Record, error) {
	job, err := t.newRecord(scope, record.Tile, len(headers))
	if err != nil {
		return nil, err
	}
	for _, h := range headers {
		tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", h.path(), err)
		}
		for _, warning := range tiled.Warnings {
			scope.Reporter().Warn(warning)
		}
		if job == nil {
			continue
		}
		place := &record.Place{Shape: h.shape, Fortran: h.order == tensor.Fortran, Axes: append([]int{}, tiled.Axes...), Tiles: tiled.Rules}
		in := record.Input{Name: filepath.ToSlash(h.ownName()), Place: place}
		if t.Out.IsFolder {
			in.Output = filepath.ToSlash(tileFolder(h))
		}
		job.Add(in)
	}
	return job, nil
}

func (t *Tile) checkOneArray(headers []header) error {
	if len(headers) != 1 {
		return fmt.Errorf("%s: it holds %d arrays, and -o takes one; name one as %[1]s:NAME, or use --out-dir DIR", t.Args[0], len(headers))
	}
	if grid := t.Spec.TileGrid(headers[0].shape); !grid.IsUniform() {
		return fmt.Errorf("%s: its parts are from %v to %v, so they cannot be one array; use --out-dir DIR",
			headers[0].path(), grid.Box(grid.Count()-1).Shape, grid.Box(0).Shape)
	}
	return nil
}

func (t *Tile) unit(h header, target plan.Target, open func(*work.Scope) ([]plan.Content, error)) plan.Unit {
	path := h.path()
	return plan.Unit{Source: path, Inputs: t.inputsOf(slices.Values([]input.Path{path})), Outputs: []plan.Target{target}, Open: open}
}

// tileArray is the tiles of an input as one array.
func (t *Tile) tileArray(h header) plan.Series {
	open := func(scope *work.Scope) ([]plan.Content, error) {
		tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
		if err != nil {
			return nil, err
		}
		tiles, err := tile.Cut(tiled.Padded, tiled.Grid)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Out.Path, err)
		}
		warnOfMisnamed(scope, t.Out.Path)
		describe := func(say func(string)) { say(describeTiles(h, tiled.Grid)) }
		return []plan.Content{&plan.Array{Array: tiles, Describe: describe}}, nil
	}
	return plan.Series{Units: plan.ListOf(t.unit(h, t.stackTarget(h), open))}
}

// tileFolder is the folder in --out-dir of an input's tiles: its name, less the suffix.
func tileFolder(h header) string {
	name := h.ownName()
	if stem := input.Stem(filepath.Base(name)); strings.Trim(stem, ".") == "" {
		return name // as in ".npy" and "...npy", whose stems are no names
	}
	return input.Stem(name)
}

// tileFiles is the tiles of an input as numbered files in a folder of its own.
func (t *Tile) tileFiles(scope *work.Scope, h header) plan.Series {
	const headerBytes = 128
	grid, shared := t.Spec.TileGrid(h.shape), scope.Child()
	open := sync.OnceValues(func() (openInput, error) { return t.open(shared, h, grid) }) // only if some tile is read
	var described sync.Once
	describe := func(say func(string)) { described.Do(func() { say(describeTiles(h, grid)) }) }
	dir, names := t.Out.target().In(tileFolder(h)), plan.Numbered(grid.Count())
	unit := func(number int) plan.Unit {
		return t.unit(h, dir.In(names.Name(number)), func(*work.Scope) ([]plan.Content, error) {
			meta := tensor.Meta{DType: *h.dtype, Shape: grid.Box(number).Shape}
			cells := tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
				in, err := open()
				if err != nil {
					return nil, err
				}
				return in.openTile(scope, number, access)
			})
			return []plan.Content{&plan.Array{Array: cells, Describe: describe}}, nil
		})
	}
	return plan.Series{
		Units: plan.List[plan.Unit]{Len: grid.Count(), At: unit}, OnFailure: plan.StopSeries, Numbered: true, Shared: shared,
		FileBytes: grid.Cells()/float64(grid.Count())*float64(h.dtype.Size) + headerBytes,
	}
}

// An openInput serves all the tiles of one input.
type openInput struct {
	held   *input.Array
	cutter *tile.Cutter
}

func (t *Tile) open(scope *work.Scope, h header, grid tile.Grid) (openInput, error) {
	held, err := t.Opener.HoldAgain(scope, h.path(), h.meta())
	if err != nil {
		return openInput{}, err
	}
	tiled, err := t.Spec.Tile(scope, held.Array)
	if err != nil {
		return openInput{}, err
	}
	const fewShards = 2
	cutter, err := tile.NewCutter(scope, tiled.Padded, grid, t.Shard.Stride() <= fewShards)
	return openInput{held, cutter}, err
}

func (in openInput) openTile(scope *work.Scope, number int, access tensor.Access) (tensor.Reader, error) {
	// Opening the input again is free, and has the tile wait for a check that the file is unchanged.
	if _, err := in.held.Open(scope, tensor.Access{Random: true}); err != nil {
		return nil, err
	}
	return in.cutter.Tile(number).Open(scope, access)
}
