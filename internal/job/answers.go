package job

import (
	"bufio"
	"errors"
	"fmt"
	"sync"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/model"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/work"
)

// answers are the results that a running model gives. Each can be read only for a while.
type answers struct {
	session *model.Session
	feed    *feed
	options restore.Options
	meter   *work.Meter

	checking sync.Mutex
	checked  int // batches of items

	mutex    sync.Mutex
	done     map[int]int // for each batch of items that is in use, how many have been written
	released int         // batches of items
}

// newAnswers starts sending the feed to the model, until the scope closes.
func newAnswers(scope *work.Scope, process *model.Process, f *feed, options restore.Options) *answers {
	send := func(scope *work.Scope, to *bufio.Writer, sent func(int)) error {
		_, err := plan.Runner{Sink: plan.Stream{To: to, Sent: sent}}.Execute(scope, f.plan)
		return err
	}
	session := model.Begin(scope, process, f.batches, options.LengthsFlag != "", send)
	return &answers{session: session, feed: f, options: options, meter: scope.Meter(), done: map[int]int{}}
}

// begin waits for the answer to a batch to begin, and has the result's description checked.
// That comes first, since the cells of a wrong one may never come.
func (a *answers) begin(batch int, check func(tensor.Meta) error) (model.Answer, error) {
	answer, err := a.session.Header(batch)
	if err != nil {
		return answer, err
	}
	meta := answer.Result().Meta
	if err := check(meta); err != nil {
		return answer, a.refuse(batch, meta, err)
	}
	return answer, nil
}

// refuse is the error for a result that does not go with its batch.
func (a *answers) refuse(batch int, result tensor.Meta, err error) error {
	failure := &model.Error{Batch: batch, Err: fmt.Errorf("the model's result: %w", err)}
	if _, isAboutShape := errors.AsType[restore.ShapeError](a.fit(batch, result)); !isAboutShape {
		return failure
	}
	for _, neighbour := range []int{batch + 1, batch - 1} {
		if 0 <= neighbour && neighbour < a.feed.batches && a.fit(neighbour, result) == nil {
			failure.IsSlip, failure.Err = true, fmt.Errorf("%w; it would fit batch %d", failure.Err, neighbour+1)
			break
		}
	}
	return failure
}

// fit checks a result against a batch, taken by itself.
func (a *answers) fit(batch int, result tensor.Meta) error {
	in := a.feed.record.Inputs[a.feed.inputAt(batch)]
	if a.feed.record.Command == record.Stack {
		return a.options.Fit(a.feed.record, in, result.Shape)
	}
	_, err := a.tiles(in, batch-firstBatch(in), result)
	return err
}

// tiles checks the result for one of an input's own batches, which are counted from 0.
func (a *answers) tiles(in record.Input, batch int, result tensor.Meta) (restore.Tiles, error) {
	first := batch * a.feed.size
	return a.options.Tiles(a.feed.record, in, first, tensor.Shape{a.feed.sentCount(in.TileCount() - first)}, result)
}

func (a *answers) array(scope *work.Scope, in record.Input) (*input.Array, error) {
	batch := firstBatch(in)
	if err := a.checkUpTo(batch); err != nil {
		return nil, err
	}
	answer, err := a.session.Answer(batch)
	if err != nil {
		return nil, err
	}
	scope.OnClose(func() { a.finishItem(batch) })
	return &input.Array{Array: answer.Result(), Name: a.feed.describe(batch) + ": the model's result"}, nil
}

// checkUpTo takes the batches of items in order. Items are written side by side, and none
// may come from behind a wrong result.
func (a *answers) checkUpTo(batch int) error {
	a.checking.Lock()
	defer a.checking.Unlock()
	for ; a.checked <= batch; a.checked++ {
		if _, err := a.begin(a.checked, func(result tensor.Meta) error { return a.fit(a.checked, result) }); err != nil {
			return err
		}
	}
	return nil
}

// lengths returns the second array of an answer whose first has been taken.
func (a *answers) lengths(_ *work.Scope, in record.Input) (*input.Array, error) {
	answer, err := a.session.Answer(firstBatch(in))
	if err != nil {
		return nil, err
	}
	return &input.Array{Array: answer.Lengths(), Name: "the model's second array for " + a.feed.describe(firstBatch(in))}, nil
}

// finishItem releases the batches whose items have all been written.
func (a *answers) finishItem(batch int) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.done[batch]++
	for a.released < a.feed.batches && a.done[a.released] == min(a.feed.size, len(a.feed.headers)-a.released*a.feed.size) {
		delete(a.done, a.released)
		a.released++
		a.session.Release(a.released)
		a.meter.Batches.Add(1)
	}
}

func (a *answers) join(scope *work.Scope, _ restore.Options, in record.Input) (restore.Restored, error) {
	first := firstBatch(in)
	answer, err := a.session.Header(first)
	if err != nil {
		return restore.Restored{}, err
	}
	meta := answer.Result().Meta
	tiles, err := a.tiles(in, 0, meta)
	if err != nil {
		return restore.Restored{}, a.refuse(first, meta, err)
	}
	arrival := &tileArrival{answers: a, scope: scope, in: in, tiles: tiles, first: first, isUniform: in.Grid().IsUniform()}
	scope.OnFinish(arrival.finish)
	open := func(*work.Scope) (tile.ReadFunc, error) { return arrival.read, nil }
	joined, err := tiles.Join(restore.Source{Open: open, Arrival: arrival})
	if err != nil {
		return joined, &model.Error{Batch: first, Err: fmt.Errorf("the model's result: %w", err)}
	}
	return joined, nil
}
