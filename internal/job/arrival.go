package job

import (
	"fmt"
	"slices"
	"sort"

	"example.com/tpad.git/internal/job/model"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A tileArrival is the tile.Arrival of one input's results.
type tileArrival struct {
	*answers
	scope     *work.Scope
	in        record.Input
	tiles     restore.Tiles
	first     int  // batch, among all
	isUniform bool // all its tiles have one shape

	taken int        // of its own batches, whose answers have begun
	spans []tileSpan // of those that are still needed
}

// A tileSpan is results that lie end to end, and are read as one array. A layer of small
// tiles may be too many batches to keep a reader for each.
type tileSpan struct {
	first, end int // tiles
	batch      tensor.Meta
	reader     tensor.Reader
}

func (t *tileArrival) Await(count int) error {
	batches := tensor.CeilDiv(count, t.feed.size)
	t.session.Want(t.first + batches)
	for t.taken < batches {
		answer, err := t.begin(t.first+t.taken, func(result tensor.Meta) error { return t.check(t.taken, result) })
		if err != nil {
			return err
		}
		taken := min(1+t.alikeAfter(), batches-t.taken)
		if err := t.add(answer, taken); err != nil {
			return err
		}
		t.taken += taken
		t.meter.Batches.Add(int64(taken))
	}
	if batches < t.taken || batches == 0 { // a later answer has begun, or none is needed
		return nil
	}
	return t.session.AwaitRows(t.first+batches-1, count-(batches-1)*t.feed.size)
}

// finish waits for all of every result, even one that gives no cell, and releases them.
func (t *tileArrival) finish() error {
	if err := t.Await(t.in.TileCount()); err != nil {
		return err
	}
	_, err := t.session.Answer(t.first + t.taken - 1)
	t.session.Release(t.first + t.taken)
	return err
}

// alikeAfter counts the answers that need no check, since they are like the one that has just passed.
func (t *tileArrival) alikeAfter() int {
	if !t.isUniform {
		return 0
	}
	fullBatchesLeft := max(t.in.TileCount()/t.feed.size-t.taken-1, 0)
	return min(t.session.AlikeAfter(t.first+t.taken), fullBatchesLeft)
}

// add takes some answers that are alike, given the first.
func (t *tileArrival) add(answer model.Answer, count int) error {
	first := t.taken * t.feed.size
	span := tileSpan{first: first, end: first + count*t.feed.size, batch: answer.Result().Meta}
	if last := len(t.spans) - 1; last >= 0 && t.spans[last].batch.Equal(span.batch) {
		t.spans[last].end = span.end
		return nil
	}
	results := answer.AndFollowing(t.in.TileCount() - first)
	var err error
	span.reader, err = results.Open(t.scope, tensor.Access{Order: tensor.C, Random: true})
	t.spans = append(t.spans, span)
	return err
}

// check refuses a result that does not go with the input's first.
func (t *tileArrival) check(batch int, result tensor.Meta) error {
	first := batch * t.feed.size
	row := t.tiles.Meta(first, result.Order)
	needed := slices.Concat(tensor.Shape{t.feed.sentCount(t.in.TileCount() - first)}, row.Shape)
	if !slices.Equal(result.Shape, needed) {
		return fmt.Errorf("its shape is %v, but %v is needed, to go with the input's first", result.Shape, needed)
	}
	row.DType = result.DType
	return t.tiles.Check(first, row)
}

func (t *tileArrival) Release(count int) {
	if t.taken == 0 {
		return
	}
	batches := min(count/t.feed.size, t.taken-1) // the last may still be coming
	for len(t.spans) > 0 && t.spans[0].end <= batches*t.feed.size {
		t.spans = t.spans[1:]
	}
	t.session.Release(t.first + batches)
	t.session.ReleaseRows(t.first+batches, min(count-batches*t.feed.size, t.feed.size))
}

// read is a tile.ReadFunc.
func (t *tileArrival) read(b tensor.Block) error {
	for from, end := b.Start[0], b.Start[0]+b.Shape[0]; from < end; {
		span := &t.spans[sort.Search(len(t.spans), func(i int) bool { return t.spans[i].end > from })]
		count := min(end, span.end) - from
		if err := span.reader.Read(b.Along(0, from, count).MovedTo(0, from-span.first)); err != nil {
			return err
		}
		from += count
	}
	return nil
}
