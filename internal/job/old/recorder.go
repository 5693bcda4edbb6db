package old

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"sync/atomic"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// A Recorder is --record. Without a Path it does nothing.
type Recorder struct {
	Path   string
	Stdout io.Writer // for the path "-"
}

func (r Recorder) isWanted() bool { return r.Path != "" }

// newRecord starts the record of a job.
func newRecord(scope *work.Scope, command record.Command, folder bool, s *spec.Spec) (*record.Record, error) {
	fill, err := s.Fill.Describe(scope)
	return &record.Record{Command: command, Folder: folder, Axis: s.TypedAxes(), Fill: fill}, err
}

func readRecord(path string) (*record.Record, error) {
	file, err := input.OpenText(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	r, err := record.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// check refuses a job that could not be undone, and one that would resume another job.
func (r Recorder) check(runner *batch.Runner, job *record.Record) error {
	if err := job.Check(); err != nil {
		return fmt.Errorf("--record %s: %w", r.Path, err)
	}
	if !runner.Writer.Skips(r.Path) {
		return nil
	}
	earlier, err := input.OpenText(r.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("--record %w", err)
	}
	defer func() { _ = earlier.Close() }()
	difference, err := record.Difference(earlier, job)
	if err != nil {
		return fmt.Errorf("--record %s: %w", r.Path, err)
	}
	if difference != "" {
		return fmt.Errorf("--record %s: it describes another job (%s), so --skip-existing would mix the two; drop that flag to start again",
			r.Path, difference)
	}
	return nil
}

// writeFirst writes the record of a job of many tasks. It comes before them, so that a
// run that is resumed can be checked against it.
func (r Recorder) writeFirst(scope *work.Scope, runner *batch.Runner, job *record.Record) error {
	if !r.isWanted() {
		return nil
	}
	if err := r.check(runner, job); err != nil {
		return err
	}
	if err := runner.MakeFolders(r.Path); err != nil {
		return fmt.Errorf("--record %s: %w", r.Path, err)
	}
	return runner.RunOne(scope, r.task(runner, job))
}

// runMany runs a job of many tasks, whose outputs go into the given folders, and writes its
// record. If it replaces another job, that one's record stays until all the work has
// succeeded, so that --skip-existing cannot take the old outputs for new ones.
func (r Recorder) runMany(scope *work.Scope, runner *batch.Runner, job *record.Record, dirs []string, run func() error) error {
	if !r.replacesAnotherJob(runner, job, dirs) {
		if err := r.writeFirst(scope, runner, job); err != nil {
			return err
		}
		return run()
	}
	if err := r.check(runner, job); err != nil {
		return err
	}
	// The file is written now, so that a refusal comes before the work. It takes its place after it.
	return runner.Writer.Together(scope, nil, func(inner *work.Scope, files *output.Group) error {
		if err := r.task(runner, job).Do(inner, files); err != nil {
			return err
		}
		failed, err := watchForFailures(runner, run)
		if err == nil && failed {
			return fmt.Errorf("--record %s: it still describes the earlier job, since not all outputs were replaced; run this again without --skip-existing", r.Path)
		}
		return err
	})
}

// replacesAnotherJob reports whether the file describes another job, and some of this one's outputs are there.
func (r Recorder) replacesAnotherJob(runner *batch.Runner, job *record.Record, dirs []string) bool {
	if !r.isWanted() || runner.DryRun || runner.Writer.SkipExisting || output.Dir(r.Path) == "" {
		return false
	}
	earlier, err := input.OpenText(r.Path)
	if err != nil {
		return false
	}
	defer func() { _ = earlier.Close() }()
	difference, err := record.Difference(earlier, job)
	if err != nil || difference == "" {
		return false
	}
	for _, dir := range dirs {
		exists := func(in record.Input) bool { return output.Stat(input.Join(dir, filepath.FromSlash(in.Output))) != nil }
		if dir != "" && slices.ContainsFunc(job.Inputs, exists) {
			return true
		}
	}
	return false
}

// watchForFailures calls run, and reports whether the runner went on after some task failed.
func watchForFailures(runner *batch.Runner, run func() error) (bool, error) {
	var failed atomic.Bool
	report := runner.Fail
	defer func() { runner.Fail = report }()
	runner.Fail = func(err error) {
		failed.Store(true)
		report(err)
	}
	err := run()
	return failed.Load(), err
}

// runWith runs the one task of a job. The record appears together with its outputs.
func (r Recorder) runWith(scope *work.Scope, runner *batch.Runner, job *record.Record, main batch.Task) error {
	if !r.isWanted() {
		return runner.RunLast(scope, main)
	}
	if err := r.check(runner, job); err != nil {
		return err
	}
	own := r.task(runner, job)
	return runner.RunLast(scope, batch.Task{
		Inputs:  main.Inputs,
		Outputs: slices.Concat(main.Outputs, own.Outputs),
		Do: func(scope *work.Scope, files *output.Group) error {
			for _, task := range []batch.Task{main, own} {
				if runner.Skips(task) {
					continue
				}
				if err := task.Do(scope, files); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

func (r Recorder) task(runner *batch.Runner, job *record.Record) batch.Task {
	return batch.Task{Outputs: []string{r.Path}, Do: func(_ *work.Scope, files *output.Group) error {
		if r.Path == output.Stdout {
			return job.Write(r.Stdout)
		}
		if runner.DryRun {
			return nil
		}
		file, err := files.Create(r.Path)
		if err != nil {
			return err
		}
		return job.Write(file)
	}}
}

// target is the record as an output to check. A dry run may print it where the array would go.
func (r Recorder) target(runner *batch.Runner) output.Target {
	if runner.DryRun && r.Path == output.Stdout {
		return output.Target{}
	}
	return output.Target{Flag: "--record", Path: r.Path}
}

// warnOfLeftovers warns of numbered files in a folder that this job does not write.
func warnOfLeftovers(warn func(string), dir string, files batch.Numbered) {
	if count, first := files.Leftovers(dir); dir != "" && count > 0 {
		warn(fmt.Sprintf("%s: %s left over from another job, such as %s", dir, words.Count(count, "numbered file is", "numbered files are"), first))
	}
}
