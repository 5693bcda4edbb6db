package old

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// Tile is the tile command.
type Tile struct {
	Opener *input.Opener
	Runner *batch.Runner

	Spec   *spec.Spec
	Keys   []string // of the members to cut; nil for all
	Record Recorder
	// DryRun is told of each input's tiles when the Runner writes nothing.
	DryRun func(name string, in tensor.Meta, grid tile.Grid)
}

// One writes the tiles of one array as one array.
func (t *Tile) One(scope *work.Scope, inPath, outPath string) error {
	if input.IsFolder(inPath) || input.IsFolder(outPath) {
		return fmt.Errorf("%s to %s: one is a folder; for folders, use --out-dir DIR", inPath, outPath)
	}
	inputs := append([]string{inPath}, texts(t.Spec.Paths())...)
	if err := output.CheckTargets(inputs, output.Target{Path: outPath}, t.Record.target(t.Runner)); err != nil {
		return err
	}
	scope.SetScratchDir(func() string { return output.ScratchDir(outPath) })
	headers, err := t.readHeaders(scope, []batch.Item{{Path: inPath, Name: batch.OutputName(inPath)}})
	switch {
	case err != nil:
		return err
	case len(headers) != 1:
		return fmt.Errorf("%s: it holds %d arrays, and -o takes one; name one as %[1]s:NAME, or use --out-dir DIR", inPath, len(headers))
	case headers[0].isMember && output.SameFile(output.Stat(outPath), input.ParsePath(inPath).Stat()):
		return output.OverArchiveError(outPath)
	}
	h := headers[0]
	grids, job, err := t.plan(scope, headers, false)
	if err != nil {
		return err
	}
	if !grids[0].IsUniform() {
		return fmt.Errorf("%s: its parts are from %v to %v, so they cannot be one array; use --out-dir DIR",
			h.path(), grids[0].Box(grids[0].Count()-1).Shape, grids[0].Box(0).Shape)
	}

	warnOfMisnamed(scope.Reporter().Warn, outPath)
	return t.Record.runWith(scope, t.Runner, job, batch.Task{Inputs: inputs, Outputs: []string{outPath}, Do: func(scope *work.Scope, files *output.Group) error {
		if t.Runner.DryRun {
			t.DryRun(h.path(), h.meta(), grids[0])
			return nil
		}
		tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
		if err != nil {
			return err
		}
		tiles, err := tile.Cut(tiled.Padded, tiled.Grid)
		if err != nil {
			return fmt.Errorf("%s: %w", outPath, err)
		}
		return files.Save(scope, output.Array{Path: outPath, Array: tiles})
	}})
}

func (t *Tile) readHeaders(scope *work.Scope, items []batch.Item) ([]header, error) {
	headers, err := survey{opener: t.Opener, keys: t.Keys}.run(scope, items)
	if t.Keys != nil && slices.ContainsFunc(headers, func(h header) bool { return h.member == nil }) {
		scope.Reporter().Warn("--key applies only to whole .npz files")
	}
	return headers, err
}

// plan works out the tiles of every input, so that a refusal comes before any work. It also
// returns the record, if one is wanted.
func (t *Tile) plan(scope *work.Scope, headers []header, toFolder bool) ([]tile.Grid, *record.Record, error) {
	var job *record.Record
	if t.Record.isWanted() {
		started, err := newRecord(scope, record.Tile, toFolder, t.Spec)
		if err != nil {
			return nil, nil, err
		}
		job = started
	}
	grids := make([]tile.Grid, len(headers))
	for i, h := range headers {
		tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", h.path(), err)
		}
		for _, warning := range tiled.Warnings {
			scope.Reporter().Warn(warning)
		}
		grids[i] = tiled.Grid
		if i > 0 && slices.Equal(grids[i], grids[i-1]) {
			grids[i] = grids[i-1] // one copy for many inputs of one shape
		}
		if job != nil {
			place := &record.Place{Shape: h.shape, Fortran: h.order == tensor.Fortran, Axes: append([]int{}, tiled.Axes...), Tiles: tiled.Rules}
			in := record.Input{Name: filepath.ToSlash(h.ownName()), Place: place}
			if toFolder {
				in.Output = filepath.ToSlash(tileFolder(h))
			}
			job.Add(in)
		}
	}
	return grids, job, nil
}

// tileFolder is the folder in --out-dir of an input's tiles: its name, less the suffix.
func tileFolder(h header) string {
	name := h.ownName()
	if stem := batch.Stem(filepath.Base(name)); strings.Trim(stem, ".") == "" {
		return name // as in ".npy" and "...npy", whose stems are no names
	}
	return batch.Stem(name)
}

// Many writes each input's tiles as numbered files in a folder of its own.
func (t *Tile) Many(scope *work.Scope, inputs batch.Inputs, dir string) error {
	existing, err := batch.ExistingFolders(output.Target{Flag: "--out-dir", Path: dir})
	if err != nil {
		return err
	}
	if err := inputs.CheckNames(); err != nil {
		return err
	}
	items, errs := inputs.List(existing...)
	if len(errs) > 0 {
		return errs[0]
	}
	batch.SortByPath(items)
	headers, err := t.readHeaders(scope, items)
	if err != nil {
		return err
	}
	grids, job, err := t.plan(scope, headers, true)
	if err != nil {
		return err
	}
	folders := tileFolders{dir, headers, grids}
	if err := folders.checkNothingIsLost(slices.Concat(batch.Paths(items), namedByFlags(t.Spec, inputs)), t.Record.Path); err != nil {
		return err
	}
	if err := folders.checkRoom(t.Runner); err != nil {
		return err
	}
	scope.SetScratchDir(func() string { return dir })
	return t.Record.runMany(scope, t.Runner, job, []string{dir}, func() error { return t.writeFolders(scope, folders) })
}

func (t *Tile) writeFolders(scope *work.Scope, folders tileFolders) error {
	headers, grids := folders.headers, folders.grids
	total := 0
	for _, grid := range grids {
		total += grid.Count()
	}
	scope.Meter().TotalFiles.Add(int64(t.Runner.Shard.Count(total)))
	shard := t.Runner.Shard
	for i, h := range headers {
		warnOfLeftovers(scope.Reporter().Warn, folders.path(i), batch.Numbered(grids[i].Count()))
		if t.Runner.DryRun {
			t.DryRun(h.path(), h.meta(), grids[i])
			continue
		}
		err := scope.Child().Run(func(scope *work.Scope) error { return t.writeTiles(scope, h, grids[i], folders.path(i), shard) })
		if cancelled := scope.Err(); cancelled != nil {
			return cancelled
		}
		t.Runner.Report(err)
		shard = shard.After(grids[i].Count())
	}
	return nil
}

// writeTiles writes a shard of one input's tiles. It stops at the first that fails, since
// the rest would fail in the same way.
func (t *Tile) writeTiles(scope *work.Scope, h header, grid tile.Grid, dir string, shard batch.Shard) error {
	var held *input.Array
	open := sync.OnceValues(func() (*tile.Cutter, error) { // only if some tile is not skipped
		in, err := t.Opener.Open(scope, input.ParsePath(h.path()))
		if err != nil {
			return nil, err
		}
		held, err = in.Hold(scope)
		if err != nil {
			return nil, err
		}
		if !held.Meta.Equal(h.meta()) {
			return nil, fmt.Errorf("%s: it changed after its header was first read", held.Name)
		}
		tiled, err := t.Spec.Tile(scope, held.Array)
		if err != nil {
			return nil, err
		}
		const fewShards = 2
		return tile.NewCutter(scope, tiled.Padded, grid, shard.Stride() <= fewShards)
	})
	names := batch.Numbered(grid.Count())
	return t.Runner.RunParts(scope, shard, grid.Count(), func(number int) batch.Task {
		path := input.Join(dir, names.Name(number))
		return batch.Task{Outputs: []string{path}, Do: func(scope *work.Scope, files *output.Group) error {
			cutter, err := open()
			if err != nil {
				return err
			}
			// Opening it again is free, and has the tile wait for a check that the file is unchanged.
			if _, err := held.Open(scope, tensor.Access{Random: true}); err != nil {
				return err
			}
			return files.Save(scope, output.Array{Path: path, Array: cutter.Tile(number)})
		}}
	})
}
