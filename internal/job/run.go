package job

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/model"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// Run is the run command: tile or stack, then a model, then undo.
type Run struct {
	Job
	IsTiled     bool
	BatchSize   int
	Sort        Sort
	FullBatches bool
	Send        []Extra
	Options     restore.Options

	// StartModel is called at most once. It is nil for a dry run, whose sink is told of the batches.
	StartModel func() (*model.Process, error)
}

// Execute takes three plans through the runner. The first chooses the inputs that are still
// to do. The second sends their batches to the model, while the third writes the originals.
func (r *Run) Execute(scope *work.Scope, runner plan.Runner) (plan.Summary, error) {
	r.keepsRecord = true
	headers, reads, err := r.findInputs(scope)
	if err != nil {
		return plan.Summary{}, err
	}
	headers, summary, err := r.choose(scope, runner, headers, reads)
	if err != nil || len(headers) == 0 {
		return summary, err
	}
	feed, err := r.newFeed(scope, headers)
	if err != nil || feed.batches == 0 {
		return summary, err
	}
	if err := r.Options.Check(feed.record); err != nil {
		return summary, err
	}
	if r.StartModel == nil {
		return plan.Runner{Sink: runner.Sink}.Execute(scope, feed.plan)
	}
	return r.throughModel(scope, runner, feed)
}

// findInputs reads every header, and lists all that is read. None of it may be replaced.
func (r *Run) findInputs(scope *work.Scope) ([]header, iter.Seq[plan.Read], error) {
	var headers []header
	var passedOver []plan.Read
	var err error
	if r.IsTiled {
		headers, err = (&Tile{Job: r.Job}).readHeaders(scope, plan.Target{})
	} else {
		headers, passedOver, err = (&Stack{Job: r.Job}).findItems(scope, []plan.Target{r.Out.target()})
	}
	if err == nil && !r.Out.IsFolder && len(headers) != 1 {
		err = fmt.Errorf("there are %s, and -o writes one; use --out-dir DIR", words.Count(len(headers), "input array", "input arrays"))
	}
	all := concat(slices.Values(passedOver), r.tileReads(headers))
	reads := func(yield func(plan.Read) bool) {
		for read := range all {
			read.Role = plan.Protected
			if !yield(read) {
				return
			}
		}
	}
	return headers, reads, err
}

// choose has the guard check every original's place, and returns the inputs that the shard
// has and does not skip.
func (r *Run) choose(scope *work.Scope, runner plan.Runner, headers []header, reads iter.Seq[plan.Read]) ([]header, plan.Summary, error) {
	units := r.Out.series(len(headers), func(i int) plan.Unit {
		sources := []input.Path{headers[i].path()}
		if mask, hasMask := r.Spec.Where.MaskFor(headers[i].Name); hasMask {
			sources = append(sources, mask)
		}
		open := func(*work.Scope) ([]plan.Content, error) {
			return []plan.Content{plan.Promise{Unit: i, Sources: sources}}, nil
		}
		return plan.Unit{Source: sources[0], Outputs: r.Out.outputs(headers[i].ownName(), r.Out.target()), Open: open}
	})
	choice := new(plan.Choice)
	runner.Sink = choice
	p := &plan.Plan{Reads: reads, Folders: r.Out.folders(r.Out.target()), Series: plan.ListOf(units), StaysInside: r.Out.IsFolder}
	summary, err := runner.Execute(scope, p)
	var chosen []header
	for _, i := range choice.Units() {
		chosen = append(chosen, headers[i])
	}
	return chosen, summary, err
}

// throughModel writes the originals from the model's answers, and waits for it to exit.
func (r *Run) throughModel(scope *work.Scope, runner plan.Runner, feed *feed) (summary plan.Summary, err error) {
	finished := &finishedSink{Sink: runner.Sink}
	runner.Sink, runner.Shard = finished, plan.Shard{}
	runner.Existing = runner.Existing.OnceChosen()
	if r.IsTiled {
		runner.Jobs = 1 // the tiles of one input come after those of the one before
	}
	err = scope.Child().Run(func(scope *work.Scope) error {
		scope.Meter().TotalBatches.Store(int64(feed.batches))
		process, err := r.StartModel()
		if err != nil {
			return &model.Error{Err: err}
		}
		answers := newAnswers(scope, process, feed, r.Options)
		originals := &restorer{options: r.Options, record: feed.record, results: answers, out: r.Out, stopsAtFailure: true}
		originals.inputs = func(record.Input) iter.Seq[input.Path] { return nil }
		if r.Options.LengthsFlag != "" {
			originals.lengths = &batchLengths{open: answers.lengths}
		}
		p, err := originals.plan(scope, feed.record.Originals())
		if err != nil {
			return err
		}
		summary, err = runner.Execute(scope, p)
		if err != nil {
			return answers.session.Explain(err)
		}
		return answers.session.Finish()
	})
	failure, isModels := errors.AsType[*model.Error](err)
	if !isModels || scope.Err() != nil {
		return summary, err
	}
	err = fmt.Errorf("%s: %w", feed.describe(failure.Batch), failure)
	if failure.IsSlip {
		err = fmt.Errorf("%w; results may have slipped onto the wrong inputs%s", err, r.setAside(scope, finished.paths))
	}
	return summary, err
}

// setAside renames the originals that may hold another input's results, and says so.
func (r *Run) setAside(scope *work.Scope, paths []string) string {
	if !r.Out.IsFolder || len(paths) == 0 {
		return ", so nothing is written"
	}
	for _, path := range paths {
		scope.Reporter().Fail(output.Rename(path, path+".suspect"))
	}
	return fmt.Sprintf(", so .suspect is added to the %s that this run finished in %s", words.Count(len(paths), "file", "files"), filepath.Clean(r.Out.Path))
}

// A finishedSink notes the files that have been put.
type finishedSink struct {
	plan.Sink
	mutex sync.Mutex
	paths []string
}

func (s *finishedSink) Put(scope *work.Scope, files []plan.File) error {
	if err := s.Sink.Put(scope, files); err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.paths = append(s.paths, files[0].Path)
	return nil
}
