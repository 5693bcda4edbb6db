// Package job turns what each command is asked into arrays. A command that writes them
// only builds a plan, which package plan carries out. Nothing here prints.
package job

import (
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// A Job is what pad, stack and tile have in common.
type Job struct {
	Opener    *input.Opener
	Spec      *spec.Spec
	Args      []input.Path
	FilesFrom input.FilesFrom
	Keys      []string // of the members that matter; nil for all
	Out       Destination
	Record    string // its path; empty if none is wanted

	keepsRecord bool // in memory, for run
}

// checkOneToOne refuses a folder where one file is to become another.
func (j *Job) checkOneToOne() error {
	if j.Out.IsFolder {
		return nil
	}
	if in := j.Args[0]; in.IsFolder() || input.IsFolder(j.Out.Path) {
		return fmt.Errorf("%s to %s: one is a folder; for folders, use --out-dir DIR", in, j.Out.Path)
	}
	return nil
}

// list returns the input files in the order that shards divide. It lists what it can, and
// returns the errors of what it cannot.
func (j *Job) list(targets ...plan.Target) ([]input.Item, []error) {
	leaveOut := j.Out.existingFolders(targets...)
	items, errs := input.List(j.Args, leaveOut...)
	items, listErrs := j.FilesFrom.AppendItems(items, leaveOut...)
	input.SortByPath(items)
	return items, append(errs, listErrs...)
}

// checkNames refuses inputs that can have no name in a folder, if they need one.
func (j *Job) checkNames() error {
	if !j.Out.IsFolder && j.Record == "" {
		return nil
	}
	return j.FilesFrom.CheckNames()
}

// reads lists the files that flags name, and then the inputs.
func (j *Job) reads(inputs iter.Seq[input.Path], more ...plan.Read) iter.Seq[plan.Read] {
	for _, path := range j.Spec.Paths() {
		more = append(more, plan.Read{Path: path, Role: plan.Option})
	}
	if j.FilesFrom.File != "" {
		more = append(more, plan.Read{Path: input.FilePath(j.FilesFrom.File), Role: plan.Protected, What: "the list of --files-from"})
	}
	return func(yield func(plan.Read) bool) {
		for _, read := range more {
			if !yield(read) {
				return
			}
		}
		for path := range inputs {
			if !yield(plan.Read{Path: path}) {
				return
			}
		}
	}
}

// inputsOf lists all that a unit reads, given its own inputs.
func (j *Job) inputsOf(own iter.Seq[input.Path]) iter.Seq[input.Path] {
	return func(yield func(input.Path) bool) {
		for read := range j.reads(own) {
			if read.Role != plan.Protected && !yield(read.Path) {
				return
			}
		}
	}
}

// concat yields what some sequences yield, one after another.
func concat[T any](sequences ...iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, sequence := range sequences {
			for entry := range sequence {
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// mapped yields what a function makes of each entry of a list.
func mapped[T, U any](entries []T, change func(T) U) iter.Seq[U] {
	return func(yield func(U) bool) {
		for _, entry := range entries {
			if !yield(change(entry)) {
				return
			}
		}
	}
}

// newRecord starts the job's record, or returns nil if none is wanted.
func (j *Job) newRecord(scope *work.Scope, command record.Command, inputs int) (*record.Record, error) {
	if j.keepsRecord {
		return &record.Record{Command: command, Axis: j.Spec.TypedAxes(), Inputs: make([]record.Input, 0, inputs)}, nil
	}
	if j.Record == "" {
		return nil, nil
	}
	fill, err := j.Spec.Fill.Describe(scope)
	return &record.Record{Command: command, Folder: j.Out.IsFolder, Axis: j.Spec.TypedAxes(), Fill: fill, Inputs: make([]record.Input, 0, inputs)}, err
}

// warnOfMisnamed warns of each path that will hold a plain .npy file but is named otherwise.
func warnOfMisnamed(scope *work.Scope, paths ...string) {
	for _, path := range paths {
		if suffix := strings.ToLower(filepath.Ext(path)); suffix == ".npz" || suffix == ".gz" {
			scope.Reporter().Warn(path + " will be a .npy file despite its name")
		}
	}
}
