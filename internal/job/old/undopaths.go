package old

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/work"
)

// This file says where undo reads and writes, and refuses paths at which something would be lost.

func (u *Undo) outPath(original []record.Input) string {
	return input.Join(u.OutDir, filepath.FromSlash(original[0].Name))
}

func (u *Undo) resultPath(in record.Input) string {
	if !u.record.Folder {
		return u.results
	}
	return input.PlainOrGzipped(u.results, filepath.FromSlash(in.Output)).String()
}

func (u *Undo) checkPaths(scope *work.Scope, recordPath string, originals [][]record.Input) error {
	switch isFolder := input.IsFolder(u.results); {
	case u.record.Folder && !isFolder:
		return fmt.Errorf("%s: there is no such folder, and the recorded %s wrote one", u.results, u.record.Command)
	case !u.record.Folder && isFolder:
		return fmt.Errorf("%s: it is a folder, but the recorded %s wrote one file", u.results, u.record.Command)
	case u.OutDir != "":
		return u.checkNothingIsReplaced(originals)
	case len(originals) > 1:
		return fmt.Errorf("%s: it has %d originals, and -o writes one; use --out-dir DIR", recordPath, len(originals))
	case output.SameFile(output.Stat(u.Out), input.ParsePath(recordPath).Stat()):
		return fmt.Errorf("-o %s: that is the record, which would be lost", u.Out)
	}
	if u.record.Command == record.Tile && u.record.Folder && u.isTile(u.Out, originals[0][0]) {
		return fmt.Errorf("-o %s: that is one of the tiles, which would be lost", u.Out)
	}
	if originals[0][0].Member == nil {
		warnOfMisnamed(scope.Reporter().Warn, u.Out)
	}
	return output.CheckTargets([]string{u.resultPath(originals[0][0])}, output.Target{Path: u.Out})
}

// checkNothingIsReplaced guards the originals themselves, whose names the outputs have.
func (u *Undo) checkNothingIsReplaced(originals [][]record.Input) error {
	folder := output.Target{Flag: "--out-dir", Path: u.OutDir}
	existing, err := batch.ExistingFolders(folder)
	if err != nil {
		return err
	}
	name := func(i int) string { return filepath.FromSlash(originals[i][0].Name) }
	outputs := batch.Outputs{Folders: []output.Target{folder}, Count: len(originals), Name: name, Source: name}
	if err := outputs.Check(nil, slices.Values([]string{})); err != nil {
		return err
	}
	if len(existing) == 0 {
		return nil
	}
	var id output.Identifier
	for i := range u.Runner.Shard.Count(len(originals)) {
		path := u.outPath(originals[u.Runner.Shard.Nth(i)])
		if err := u.checkStaysInside(&id, path); err != nil {
			return err
		}
		if u.Runner.Writer.SkipExisting {
			continue
		}
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s: it is there already, and undo replaces no file; choose another --out-dir, or resume with --skip-existing", path)
		}
	}
	return nil
}

// checkStaysInside refuses an output whose folder is a link that leads out of --out-dir.
func (u *Undo) checkStaysInside(id *output.Identifier, path string) error {
	dir, _ := filepath.Split(path)
	root, _ := filepath.Split(input.Join(u.OutDir, "name")) // spelled as dir is
	if dir == root {
		return nil
	}
	realDir := id.Key(dir)
	relative, err := filepath.Rel(id.Key(root), realDir)
	if err != nil || !filepath.IsLocal(relative) {
		return fmt.Errorf("%s: a link leads its folder out of --out-dir, to %s; remove the link, or choose another --out-dir", path, realDir)
	}
	return nil
}
