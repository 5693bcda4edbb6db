package job

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/tensor"
)

// MaxJobs is the most files that are worked on at once. They share one allowance
// of memory, and more would get blocks too small to be fast.
const MaxJobs = 16

// A Batch is many inputs padded into one folder.
type Batch struct {
	Inputs        []string
	Dir           string
	Jobs          int
	Shard, Shards int
}

// A task is one input and where under the batch's folder it goes.
type task struct{ in, name string }

// PadAll pads every file of a batch. A bad one is reported, and the rest go on.
func (e Env) PadAll(p Padding, b Batch) error {
	if info := output.Stat(b.Dir); info != nil && !info.IsDir() {
		return fmt.Errorf("--out-dir %s: it is not a folder", b.Dir)
	}
	tasks, err := e.listTasks(b)
	if err != nil {
		return err
	}
	// All shards check the whole list, since a clash may lie across two of them.
	if err := checkTasks(tasks, b.Dir, p.Others); err != nil {
		return err
	}
	if p.DryRun == nil && len(tasks) > 0 {
		if err := os.MkdirAll(b.Dir, 0o777); err != nil {
			return fmt.Errorf("--out-dir %s: %w", b.Dir, err)
		}
	}
	count := (len(tasks) - b.Shard + b.Shards - 1) / b.Shards
	e.Meter.TotalFiles.Store(int64(count))
	jobs := max(1, min(b.Jobs, MaxJobs, count))
	if p.DryRun != nil {
		jobs = 1 // keeps the report in order
	}
	e = e.share(jobs)

	openers := make([]input.Opener, jobs)
	for i := range openers {
		defer openers[i].Close()
	}
	var folders sync.Map
	return tensor.InParallel(count, jobs, func(worker, i int) error {
		e, t := e, tasks[b.Shard+i*b.Shards]
		e.opener = &openers[worker]
		out := input.Join(b.Dir, t.name)
		dir, _ := filepath.Split(out)
		var err error
		if p.DryRun == nil {
			makeDir, _ := folders.LoadOrStore(dir, sync.OnceValue(func() error { return os.MkdirAll(dir, 0o777) }))
			err = makeDir.(func() error)()
		}
		if err == nil {
			err = e.padFile(p, t.in, out)
		}
		e.goOn(err)
		e.Meter.Files.Add(1)
		return nil
	})
}

func (e Env) listTasks(b Batch) ([]task, error) {
	var tasks []task
	for _, path := range b.Inputs {
		file, member, isMember := input.Split(path)
		switch {
		case file == input.Stdin:
			return nil, errors.New("--out-dir names each output after its input, so it cannot read standard input")
		case isMember: // escaped, so that it is never a path
			stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
			tasks = append(tasks, task{path, stem + "." + url.QueryEscape(strings.TrimSuffix(member, ".npy")) + ".npy"})
		case !input.IsFolder(path):
			tasks = append(tasks, task{path, filepath.Base(path)})
		default:
			files, errs := filesAt(path, output.Stat(b.Dir))
			e.goOn(errs...)
			for _, in := range files {
				tasks = append(tasks, task{in, strings.TrimPrefix(in, input.Join(path, ""))})
			}
		}
	}
	slices.SortFunc(tasks, func(a, b task) int { return strings.Compare(a.in, b.in) })
	return tasks, nil
}

// checkTasks refuses two inputs for one output, and an output that is another task's input,
// or one of the other files that all of them read.
func checkTasks(tasks []task, dir string, others []string) error {
	exists := output.Stat(dir) != nil
	var id output.Identifier
	writers := make(map[string]int32, len(tasks))
	for i, t := range tasks {
		key := t.name
		if exists { // it may hold symlinks
			key = id.Key(input.Join(dir, t.name))
		}
		if other, taken := writers[key]; taken {
			return fmt.Errorf("%s and %s would both be written to %s", tasks[other].in, t.in, input.Join(dir, t.name))
		}
		writers[key] = int32(i)
	}
	for _, path := range others {
		file, _, _ := input.Split(path)
		if writer, taken := writers[id.Key(file)]; taken {
			return fmt.Errorf("the output for %s would be written over %s, which a flag names", tasks[writer].in, file)
		}
	}
	for i := 0; exists && i < len(tasks); i++ {
		file, _, isMember := input.Split(tasks[i].in)
		if writer, taken := writers[id.Key(file)]; taken && (int(writer) != i || isMember) {
			return fmt.Errorf("the output for %s would be written over the input %s", tasks[writer].in, file)
		}
	}
	return nil
}
