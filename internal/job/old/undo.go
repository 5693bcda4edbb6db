package old

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// Undo is the undo command.
type Undo struct {
	Opener *input.Opener
	Runner *batch.Runner

	Out, OutDir string // one of the two
	Options     restore.Options
	// DryRun is told of each array when the Runner writes nothing.
	DryRun func(path string, restored tensor.Meta)

	record  *record.Record
	results string
	shared  *input.Array // the one file of results, if it serves many originals

	transposer tile.Transposer
}

// Run gives back each original of a record, from the results that stand where its outputs stood.
func (u *Undo) Run(scope *work.Scope, recordPath, results string) error {
	job, err := readRecord(recordPath)
	if err != nil && filepath.Ext(results) == ".json" {
		return fmt.Errorf("%w; the record comes first, as in tpad undo RECORD RESULTS", err)
	}
	if err != nil {
		return err
	}
	u.record, u.results = job, results
	originals := job.Originals()
	if err := u.checkPaths(scope, recordPath, originals); err != nil {
		return err
	}
	if !job.Folder && job.Command != record.Pad {
		if err := u.holdResults(scope); err != nil {
			return err
		}
	}
	if err := u.Options.Check(job); err != nil {
		return err
	}
	if u.Options.Blend != "" && job.Command != record.Tile {
		scope.Reporter().Warn("--blend does nothing here: it joins tiles, and the record is of a " + string(job.Command))
	}

	return u.writeAll(scope, originals)
}

func (u *Undo) writeAll(scope *work.Scope, originals [][]record.Input) error {
	if u.OutDir == "" {
		return u.Runner.RunLast(scope, u.task(originals[0], u.Out))
	}
	u.Runner.Writer.SkipExisting = true // so that a file that appears from now on is not replaced either
	return u.Runner.Run(scope, len(originals), func(i int) batch.Task { return u.taskInFolder(originals[i]) })
}

// taskInFolder also leaves alone what the Writer would write through instead of skipping:
// a link to nothing, a pipe or a device.
func (u *Undo) taskInFolder(original []record.Input) batch.Task {
	path := u.outPath(original)
	task := u.task(original, path)
	write := task.Do
	task.Do = func(scope *work.Scope, files *output.Group) error {
		info, err := os.Lstat(path)
		if err != nil || info.IsDir() { // writing refuses a folder
			return write(scope, files)
		}
		if !info.Mode().IsRegular() {
			scope.Reporter().Warn(path + ": skipped, since a link or a special file has that name, and undo replaces nothing")
		}
		return nil
	}
	return task
}

// holdResults opens a file whose first axis counts items or tiles. It is read in C order,
// in which each of those lies in one piece.
func (u *Undo) holdResults(scope *work.Scope) error {
	scope.SetScratchDir(func() string { return output.ScratchDir(u.Out) })
	open := u.Opener.Open
	if u.Runner.DryRun {
		open = u.Opener.Skim
	}
	in, err := open(scope, input.ParsePath(u.results))
	if err != nil {
		return err
	}
	if u.Runner.DryRun {
		u.shared, err = in.Single(scope)
		return err
	}
	u.shared, err = in.Hold(scope)
	if err != nil || u.shared.Order == tensor.C {
		return err
	}
	inC := transform.InOrder(u.shared.Array, tensor.C)
	reader, err := inC.Open(scope, tensor.Access{Order: tensor.C, Random: true})
	u.shared.Array = tensor.FromReader(inC.Meta, reader)
	return err
}

func (u *Undo) task(original []record.Input, outPath string) batch.Task {
	resultPath := u.resultPath(original[0])
	return batch.Task{Inputs: []string{resultPath}, Outputs: []string{outPath}, Do: func(scope *work.Scope, files *output.Group) error {
		if original[0].Member != nil {
			return u.undoArchive(scope, files, original, outPath)
		}
		restored, err := u.restoreOriginal(scope, original[0])
		if err != nil {
			return err
		}
		if u.Runner.DryRun {
			u.DryRun(outPath, restored.Meta)
			return nil
		}
		return files.Save(scope, output.Array{Path: outPath, Array: restored})
	}}
}

func (u *Undo) restoreOriginal(scope *work.Scope, in record.Input) (tensor.Array, error) {
	if u.record.Command == record.Tile {
		joined, err := u.joinTiles(scope, in)
		if err != nil {
			return tensor.Array{}, err
		}
		u.warnOfHoles(scope, joined)
		return joined.Array, nil
	}
	result, err := u.openResult(scope, u.resultPath(in))
	if err != nil {
		return tensor.Array{}, err
	}
	return u.restore(scope, result, in)
}

func (u *Undo) openResult(scope *work.Scope, path string) (*input.Array, error) {
	if u.shared != nil {
		return u.shared, nil
	}
	in, err := u.Opener.Open(scope, input.ParsePath(path))
	if err != nil {
		return nil, err
	}
	return in.Single(scope)
}

func (u *Undo) restore(scope *work.Scope, result *input.Array, in record.Input) (tensor.Array, error) {
	restored, err := u.Options.Restore(u.record, in, result.Array)
	if err != nil {
		return tensor.Array{}, fmt.Errorf("%s: %w", result.Name, err)
	}
	u.warnOfHoles(scope, restored)
	return restored.Array, nil
}

func (u *Undo) warnOfHoles(scope *work.Scope, restored restore.Restored) {
	if u.Options.Value != nil {
		scope.Reporter().UnusedSoFar("--value", "it is for cells that no result covers, and this run met none")
	}
	if restored.HasHoles {
		scope.Reporter().Used("--value")
		scope.Reporter().Warn("some cells were cut off by the recorded " + string(u.record.Command) + ", so they hold --value, which is 0 unless it is given")
	}
}

// undoArchive restores the recorded members of an archive, and copies the rest.
func (u *Undo) undoArchive(scope *work.Scope, files *output.Group, members []record.Input, outPath string) error {
	in, err := u.Opener.Open(scope, input.ParsePath(u.resultPath(members[0])))
	if err != nil {
		return err
	}
	if in.Archive == nil {
		return fmt.Errorf("%s: it is a .npy file, but the recorded pad wrote a .npz", in.Name)
	}
	recorded := make(map[*npy.Member]record.Input, len(members))
	for _, member := range members {
		m, err := in.Archive.Member(*member.Member)
		if err != nil {
			return err
		}
		recorded[m] = member
	}
	withRestored := func(m *npy.Member, use func(*work.Scope, tensor.Array) error) error {
		return scope.Child().Run(func(scope *work.Scope) error {
			result, err := in.Of(m).Single(scope)
			if err != nil {
				return err
			}
			restored, err := u.restore(scope, result, recorded[m])
			if err != nil {
				return err
			}
			return use(scope, restored)
		})
	}

	changed := slices.DeleteFunc(slices.Clone(in.Archive.Members), func(m *npy.Member) bool { return recorded[m].Place == nil })
	if u.Runner.DryRun {
		for _, m := range changed {
			err := withRestored(m, func(_ *work.Scope, restored tensor.Array) error {
				u.DryRun(outPath+":"+m.Key(), restored.Meta)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
	archive := archiveOutput{path: outPath, members: in.Archive.Members, changed: changed}
	return archive.write(files, func(w io.Writer, m *npy.Member) error {
		return withRestored(m, func(scope *work.Scope, restored tensor.Array) error {
			scope.Meter().TotalBytes.Add(int64(restored.Bytes()))
			return npy.Write(scope, w, restored)
		})
	})
}
