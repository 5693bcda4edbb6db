// Package batch runs a command over its inputs: it lists them, takes a shard, skips
// what is done, and goes on after errors.
package batch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A Task is the unit of a batch. Its outputs appear together or not at all.
type Task struct {
	Inputs  []string // the paths that it reads
	Outputs []string // the paths that it writes, the main one first; empty ones are not wanted
	Do      func(*work.Scope, *output.Group) error
}

// A Runner runs tasks. With only Writer and Fail set, it runs all of them, one at a time.
type Runner struct {
	Writer *output.Writer
	Fail   func(error) // is told of each input that fails; it may be called from several goroutines
	Jobs   int         // how many tasks may run at once
	Shard  Shard
	DryRun bool // make no folders, and run the tasks in order

	folders sync.Map // that have been made
}

// RunOne runs a task, unless all its outputs are to be skipped.
func (r *Runner) RunOne(scope *work.Scope, task Task) error {
	if r.Skips(task) {
		return nil
	}
	return r.Writer.Together(scope, task.Inputs, func(scope *work.Scope, files *output.Group) error {
		if len(task.Outputs) > 0 { // the system's temporary folder may be memory
			scope.SetScratchDir(func() string { return output.ScratchDir(task.Outputs[0]) })
		}
		return task.Do(scope, files)
	})
}

// RunLast is RunOne for the last work of a scope, which it finishes before the outputs take
// their places. The files that flags name are then checked and closed too, as they must be
// for Windows to replace one.
func (r *Runner) RunLast(scope *work.Scope, task Task) error {
	do := task.Do
	task.Do = func(inner *work.Scope, files *output.Group) error {
		if err := inner.Child().Run(func(reading *work.Scope) error { return do(reading, files) }); err != nil {
			return err
		}
		return scope.Finish()
	}
	return r.RunOne(scope, task)
}

// Skips reports whether a task has outputs, all of which are there and to be left alone.
func (r *Runner) Skips(task Task) bool {
	isWanted := func(path string) bool { return path != "" && !r.Writer.Skips(path) }
	return r.Writer.SkipExisting && cmp.Or(task.Outputs...) != "" && !slices.ContainsFunc(task.Outputs, isWanted)
}

// Run runs the shard's tasks out of count, making folders for their outputs. A task that
// fails is reported and the rest go on, so it returns an error only when it is cancelled.
func (r *Runner) Run(scope *work.Scope, count int, task func(i int) Task) error {
	scope.Meter().TotalFiles.Add(int64(r.Shard.Count(count)))
	var failures failureSet
	return r.run(scope, r.Shard, count, task, func(err error) error {
		if err != nil && failures.add(err) {
			r.Fail(err)
		}
		return nil
	})
}

// RunParts is Run for the tasks that make the parts of one input's output. It stops at the
// first that fails, and leaves it to the caller to add them to the meter's total.
func (r *Runner) RunParts(scope *work.Scope, shard Shard, count int, task func(i int) Task) error {
	return r.run(scope, shard, count, task, func(err error) error { return err })
}

// run stops if handle, which is given each task's error or nil, returns an error.
func (r *Runner) run(scope *work.Scope, shard Shard, count int, task func(i int) Task, handle func(error) error) error {
	mine := shard.Count(count)
	jobs := max(1, min(r.Jobs, work.MaxJobs, mine))
	if r.DryRun {
		jobs = 1
	}
	return scope.EachOn(jobs, mine, func(_, i int) error {
		defer scope.Meter().Files.Add(1)
		t := task(shard.Nth(i))
		err := r.MakeFolders(t.Outputs...)
		if err == nil {
			err = r.RunOne(scope.Share(jobs), t)
		}
		if cancelled := scope.Err(); cancelled != nil {
			return cancelled
		}
		return handle(err)
	})
}

// A failureSet remembers errors by their text, so that a bad file that many tasks read is
// reported once. Several goroutines may use it at once.
type failureSet struct {
	mutex sync.Mutex
	seen  map[string]bool
}

// add reports whether the error is a new one.
func (f *failureSet) add(err error) bool {
	const mostRemembered = 1024 // tasks that read one file are neighbours
	text := err.Error()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.seen[text] {
		return false
	}
	if f.seen == nil || len(f.seen) == mostRemembered {
		f.seen = map[string]bool{}
	}
	f.seen[text] = true
	return true
}

// Report passes on the errors, if there are any, of some inputs among many.
func (r *Runner) Report(errs ...error) {
	for _, err := range errs {
		if err != nil {
			r.Fail(err)
		}
	}
}

// MakeFolders makes the folders that files go into, each only once, unless this is a dry run.
func (r *Runner) MakeFolders(paths ...string) error {
	for _, path := range paths {
		dir, _ := filepath.Split(path)
		if _, made := r.folders.Load(dir); made || dir == "" || r.DryRun {
			continue
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		r.folders.Store(dir, nil)
	}
	return nil
}

// A Shard is every Nth task, starting at one of the first N. The zero Shard is all of them.
type Shard struct{ first, stride int }

// ParseShard reads K/N.
func ParseShard(text string) (Shard, error) {
	const bits = 31
	k, n, _ := strings.Cut(text, "/")
	first, firstErr := strconv.ParseUint(strings.TrimSpace(k), 10, bits)
	stride, strideErr := strconv.ParseUint(strings.TrimSpace(n), 10, bits)
	if firstErr != nil || strideErr != nil || first >= stride {
		return Shard{}, errors.New("write it as K/N, with K from 0 to N-1")
	}
	return Shard{int(first), int(stride)}, nil
}

// Count is how many out of a number of tasks belong to the shard.
func (s Shard) Count(tasks int) int { return tensor.CeilDiv(max(tasks-s.first, 0), s.Stride()) }

// Nth is the number, among all tasks, of the shard's task i.
func (s Shard) Nth(i int) int { return s.first + i*s.Stride() }

// Stride is the number of shards.
func (s Shard) Stride() int { return max(s.stride, 1) }

// After is the same shard of the tasks that follow a number of others, counted from 0 again.
func (s Shard) After(tasks int) Shard {
	s.first = (s.first + s.Stride() - tasks%s.Stride()) % s.Stride()
	return s
}
