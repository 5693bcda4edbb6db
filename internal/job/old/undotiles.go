package old

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// joinTiles joins the results for the tiles of one input.
func (u *Undo) joinTiles(scope *work.Scope, in record.Input) (restore.Restored, error) {
	if u.record.Folder {
		return u.joinFolder(scope, in)
	}
	tiles, err := u.Options.Tiles(u.record, in, u.shared.Meta)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", u.shared.Name, err)
	}
	joined, err := tiles.JoinStacked(u.shared.Array)
	if err != nil {
		return joined, fmt.Errorf("%s: %w", u.shared.Name, err)
	}
	return joined, nil
}

// joinFolder checks the header of every tile first. Afterwards only a few are open at a
// time, however many there are.
func (u *Undo) joinFolder(scope *work.Scope, in record.Input) (restore.Restored, error) {
	dir, names := u.resultPath(in), batch.Numbered(restore.TileCount(in))
	path := func(number int) string { return input.PlainOrGzipped(dir, names.Name(number)).String() }
	if !input.IsFolder(dir) {
		return restore.Restored{}, fmt.Errorf("%s: there is no such folder of tiles; the results must be laid out as tile's --out-dir was, with a folder for each input", dir)
	}
	first, err := u.Opener.Describe(scope, input.ParsePath(path(0)))
	if err != nil {
		return restore.Restored{}, err
	}
	tiles, err := u.Options.Tiles(u.record, in, first)
	if err != nil {
		return restore.Restored{}, fmt.Errorf("%s: %w", path(0), err)
	}
	var orders []tensor.Order
	for number := range int(names) {
		if err := scope.Err(); err != nil {
			return restore.Restored{}, err
		}
		meta, err := u.Opener.Describe(scope, input.ParsePath(path(number)))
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
			stored := u.Opener.Reopened(input.ParsePath(path(number)), tiles.Meta(number, orders[number]))
			if stayOpen { // or else it would be transposed again and again
				return u.transposer.InC(stored)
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

// isTile reports whether path names the result for one of an input's tiles.
func (u *Undo) isTile(path string, in record.Input) bool {
	var id output.Identifier
	dir, name := filepath.Split(id.Key(path))
	_, isNumbered := batch.Numbered(restore.TileCount(in)).Number(strings.ToLower(name))
	return isNumbered && os.SameFile(output.Stat(dir), output.Stat(u.resultPath(in)))
}
