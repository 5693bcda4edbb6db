package job

import (
	"fmt"
	"path/filepath"
	"strings"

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
	Origins string
	Shard   plan.Shard // that will be cut, which decides how the input is best read
}

// Plan has a series for each input: of its tiles' files, or of one array of them all. The
// files of an --origins folder come last, so that they do not change which tiles a shard cuts.
func (t *Tile) Plan(scope *work.Scope) (*plan.Plan, error) {
	origins := t.sideTarget(originsKind(), t.Origins)
	headers, err := t.readHeaders(scope, origins)
	if err != nil {
		return nil, err
	}
	kept, job, err := t.checkAndRecord(scope, headers)
	if err != nil {
		return nil, err
	}
	series := plan.List[plan.Series]{Len: len(headers), At: func(i int) plan.Series {
		if i == len(headers) {
			return t.originFiles(headers, kept, origins)
		}
		return t.tileFiles(scope, headers[i], kept[i])
	}}
	if !t.Out.IsFolder {
		if err := t.checkOneArray(headers); err != nil {
			return nil, err
		}
		series = plan.ListOf(t.tileArray(headers[0], kept[0], origins))
	} else if t.Origins != "" {
		series.Len++
	}
	return &plan.Plan{
		Reads: t.tileReads(headers), Folders: t.Out.folders(t.Out.target(), origins), Series: series,
		Record: job, RecordPath: t.Record,
	}, nil
}

func (t *Tile) readHeaders(scope *work.Scope, origins plan.Target) ([]header, error) {
	if err := t.checkOneToOne(); err != nil {
		return nil, err
	}
	if err := t.checkNames(); err != nil {
		return nil, err
	}
	items, errs := t.list(t.Out.target(), origins)
	if len(errs) > 0 {
		return nil, errs[0]
	}
	headers, err := survey{opener: t.Opener, keys: t.Keys}.run(scope, items)
	t.warnOfUnkeyed(scope, headers)
	return headers, err
}

// checkAndRecord works out the tiles of every input, so that a refusal comes before any
// work. It returns which are kept of each, and the record, if one is wanted.
func (t *Tile) checkAndRecord(scope *work.Scope, headers []header) ([]*tile.Kept, *record.Record, error) {
	job, err := t.newRecord(scope, record.Tile, len(headers))
	if err != nil {
		return nil, nil, err
	}
	tiler, keptOfEach := tiler{Job: &t.Job}, make([]*tile.Kept, len(headers))
	for i, h := range headers {
		tiled, kept, err := tiler.tiles(scope, h)
		if err != nil {
			return nil, nil, err
		}
		keptOfEach[i] = kept
		if job == nil {
			continue
		}
		place := &record.Place{Shape: h.shape, Fortran: h.order == tensor.Fortran, Axes: append([]int{}, tiled.Axes...), Tiles: tiled.Rules, Kept: kept}
		in := record.Input{Name: filepath.ToSlash(h.ownName()), Place: place}
		if t.Out.IsFolder {
			in.Output = filepath.ToSlash(tileFolder(h))
		}
		job.Add(in)
	}
	return keptOfEach, job, nil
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

func (t *Tile) unit(h header, open func(*work.Scope) ([]plan.Content, error), outputs ...plan.Target) plan.Unit {
	return plan.Unit{Source: h.path(), Inputs: t.tileInputs(h), Outputs: outputs, Open: open}
}

// tileArray is the tiles of an input as one array, and their origins.
func (t *Tile) tileArray(h header, kept *tile.Kept, origins plan.Target) plan.Series {
	open := func(scope *work.Scope) ([]plan.Content, error) {
		tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
		if err != nil {
			return nil, err
		}
		tiles, err := tile.Cut(tiled.Padded, tiled.Grid, kept)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.Out.Path, err)
		}
		warnOfMisnamed(scope, t.Out.Path, t.Origins)
		describe := func(say func(string)) { say(describeTiles(h, tiled.Grid, kept)) }
		contents := []plan.Content{&plan.Array{Array: tiles, Describe: describe}}
		if t.Origins == "" {
			return contents, nil
		}
		rows, err := t.originsOf(h, kept)
		return append(contents, rows), err
	}
	return plan.Series{Units: plan.ListOf(t.unit(h, open, t.stackTarget(h), origins))}
}

// originFiles is a file for each input in the folder of --origins.
func (t *Tile) originFiles(headers []header, kept []*tile.Kept, folder plan.Target) plan.Series {
	return t.Out.series(len(headers), func(i int) plan.Unit {
		open := func(*work.Scope) ([]plan.Content, error) {
			rows, err := t.originsOf(headers[i], kept[i])
			return []plan.Content{rows}, err
		}
		// It has no Source, which it could replace in place.
		return plan.Unit{Inputs: t.tileInputs(headers[i]), Outputs: []plan.Target{folder.In(headers[i].ownName())}, Open: open}
	})
}

func (t *Tile) originsOf(h header, kept *tile.Kept) (plan.Content, error) {
	rows, err := tile.Origins(t.Spec.TileGrid(h.shape), kept)
	if err != nil {
		return nil, fmt.Errorf("--origins %s: %w", t.Origins, err)
	}
	return &plan.Array{Array: rows}, nil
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
func (t *Tile) tileFiles(scope *work.Scope, h header, kept *tile.Kept) plan.Series {
	const headerBytes = 128
	grid, shared := t.Spec.TileGrid(h.shape), scope.Child()
	tiles := t.onDemand(shared, h, kept)
	dir, names := t.Out.target().In(tileFolder(h)), plan.Numbered(kept.Count(grid))
	unit := func(number int) plan.Unit {
		open := func(*work.Scope) ([]plan.Content, error) {
			return []plan.Content{&plan.Array{Array: tiles.tile(number), Describe: tiles.describe}}, nil
		}
		return t.unit(h, open, dir.In(names.Name(number)))
	}
	return plan.Series{
		Units: plan.List[plan.Unit]{Len: kept.Count(grid), At: unit}, OnFailure: plan.StopSeries, Numbered: true, Shared: shared,
		FileBytes: grid.Cells()/float64(grid.Count())*float64(h.dtype.Size) + headerBytes,
	}
}
