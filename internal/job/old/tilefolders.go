package old

import (
	"fmt"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
)

// tileFolders are the folders that tiles go into, one for each input. Their checks take
// memory for each folder, not for each tile.
type tileFolders struct {
	dir     string
	headers []header
	grids   []tile.Grid
}

func (f tileFolders) path(i int) string { return input.Join(f.dir, tileFolder(f.headers[i])) }

// checkNothingIsLost refuses two inputs for one folder, a tile that would land on an input
// or on the record, and a record that would land on an input.
func (f tileFolders) checkNothingIsLost(inputs []string, recordPath string) error {
	folders := output.NewPathSet(len(f.headers), f.path)
	for i, h := range f.headers {
		if other, taken := folders.Add(i); taken {
			return fmt.Errorf("the tiles of %s and %s would both be written to %s", f.headers[other].path(), h.path(), f.path(i))
		}
	}
	if output.Stat(recordPath) != nil {
		if err := output.CheckTargets(inputs, output.Target{Flag: "--record", Path: recordPath}); err != nil {
			return err
		}
	}
	if recordPath != "" {
		inputs = append(inputs, recordPath)
	}
	var id output.Identifier
	for _, path := range inputs {
		file := input.ParsePath(path).File()
		dir, name := filepath.Split(id.Key(file))
		i, isInFolder := folders.Find(filepath.Clean(dir))
		if !isInFolder {
			continue
		}
		if _, isTile := batch.Numbered(f.grids[i].Count()).Number(strings.ToLower(name)); isTile {
			return fmt.Errorf("a tile of %s would be written over %s", f.headers[i].path(), file)
		}
	}
	return nil
}

// checkRoom refuses a shard whose tiles cannot fit on the disk.
func (f tileFolders) checkRoom(runner *batch.Runner) error {
	const headerBytes = 128
	count, bytes, shard := 0, 0.0, runner.Shard
	for i, grid := range f.grids {
		mine := shard.Count(grid.Count())
		if runner.Writer.SkipExisting {
			mine -= batch.Numbered(grid.Count()).Present(f.path(i), shard)
		}
		each := grid.Cells()/float64(grid.Count())*float64(f.headers[i].dtype.Size) + headerBytes
		count += mine
		bytes += float64(mine) * each
		shard = shard.After(grid.Count())
	}
	if runner.DryRun {
		return nil
	}
	if err := output.CheckRoomIn(f.dir, int(min(bytes, 1<<62))); err != nil {
		return fmt.Errorf("cannot write %s to %s: %w", words.Count(count, "tile", "tiles"), f.dir, err)
	}
	return nil
}
