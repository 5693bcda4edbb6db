package job

import (
	"fmt"
	"iter"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// A tiler works out the tiles of a job's inputs, for one goroutine.
type tiler struct {
	*Job

	// The last choice of tiles is remembered, since one mask often serves many inputs of one shape.
	mask  input.Path
	shape tensor.Shape
	kept  *tile.Kept

	archive input.Path // the last that held several masks; its members are not listed again for each
}

// tiles returns an input's padded array and grid, and which tiles are kept. It reads the
// input's mask, but none of its own cells, and gives the warnings.
func (t *tiler) tiles(scope *work.Scope, h header) (spec.Tiled, *tile.Kept, error) {
	tiled, err := t.Spec.Tile(scope, h.array(t.Opener))
	if err != nil {
		return tiled, nil, fmt.Errorf("%s: %w", h.path(), err)
	}
	for _, warning := range tiled.Warnings {
		scope.Reporter().Warn(warning)
	}
	file, hasMask := t.Spec.Where.MaskFor(h.Name)
	if !hasMask {
		return tiled, nil, nil
	}
	if err := t.choose(scope, h, tiled.Grid, file); err != nil {
		return tiled, nil, fmt.Errorf("%s: --where %w", h.path(), err)
	}
	if t.kept.Count(tiled.Grid) == 0 {
		if !t.Out.IsFolder {
			return tiled, nil, fmt.Errorf("%s: --where %s keeps none of its tiles, so there is nothing to write; check the mask, and any --cover", h.path(), t.mask)
		}
		scope.Reporter().Warn(fmt.Sprintf("%s: no tile is kept", h.path()))
	}
	return tiled, t.kept, nil
}

// choose finds the tiles that a file's mask keeps, unless they are known.
func (t *tiler) choose(scope *work.Scope, h header, grid tile.Grid, file input.Path) error {
	if err := t.Opener.Keep(scope, file); err != nil {
		return err
	}
	path, err := t.maskIn(scope, file, h)
	if err != nil || path == t.mask && slices.Equal(h.shape, t.shape) {
		return err
	}
	return scope.Child().Run(func(scope *work.Scope) error {
		mask, err := t.Opener.OpenSingle(scope, path)
		if err != nil {
			return err
		}
		kept, err := tile.Where(scope, grid, h.shape, mask.Array, t.Spec.Where.Cover)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		t.mask, t.shape, t.kept = path, h.shape, kept
		return nil
	})
}

// maskIn names an input's mask in a file. Of an archive of several, a member takes the one with its name.
func (t *tiler) maskIn(scope *work.Scope, file input.Path, h header) (input.Path, error) {
	if !h.path().IsMember() {
		return file, nil
	}
	if file != t.archive {
		glance := scope.Child()
		defer glance.Close()
		in, err := t.Opener.Skim(glance, file)
		if err != nil || in.Archive == nil || len(in.Archive.Arrays()) < 2 {
			return file, err
		}
		t.archive = file
	}
	return file.WithKey(h.path().Key()), nil
}

// tileReads lists all that is read for the tiles of some inputs, with the files of a --where folder.
func (j *Job) tileReads(headers []header) iter.Seq[plan.Read] {
	return func(yield func(plan.Read) bool) {
		for _, h := range headers {
			if mask, isOwn := j.ownMask(h); isOwn && !yield(plan.Read{Path: mask, Role: plan.Option}) {
				return
			}
		}
		j.reads(mapped(headers, header.path))(yield)
	}
}

// tileInputs lists the files on which an input's tiles depend.
func (j *Job) tileInputs(h header) iter.Seq[input.Path] {
	return func(yield func(input.Path) bool) {
		if mask, isOwn := j.ownMask(h); !isOwn || yield(mask) {
			j.inputsOf(slices.Values([]input.Path{h.path()}))(yield)
		}
	}
}

// ownMask is an input's file in a --where folder. A mask for all inputs is among the spec's paths.
func (j *Job) ownMask(h header) (input.Path, bool) {
	mask, _ := j.Spec.Where.MaskFor(h.Name)
	return mask, j.Spec.Where.Folder != ""
}
