package job

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/record"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// An Extra is an array that is sent to the model after each batch.
type Extra string

const (
	Names   Extra = "names"
	Mask    Extra = "mask"
	Lengths Extra = "lengths"
)

// A feed is the batches for a model.
type feed struct {
	plan    *plan.Plan
	batches int
	size    int  // of a batch
	isFull  bool // a short batch is filled up

	// In the record, an input's output is the number of its first batch.
	record  *record.Record
	headers []header // of the record's inputs
}

func (r *Run) newFeed(scope *work.Scope, headers []header) (*feed, error) {
	f := &feed{size: r.BatchSize, isFull: r.FullBatches, plan: &plan.Plan{IsUnnamed: true}}
	if r.IsTiled {
		return f, r.feedTiles(scope, f, headers)
	}
	return f, r.feedItems(scope, f, headers)
}

func firstBatch(in record.Input) int {
	batch, _ := strconv.Atoi(in.Output)
	return batch
}

// inputAt returns the number of the first input that has a part in a batch.
func (f *feed) inputAt(batch int) int {
	inputs := f.record.Inputs
	i := sort.Search(len(inputs), func(i int) bool { return firstBatch(inputs[i]) >= batch })
	if i == len(inputs) || firstBatch(inputs[i]) > batch {
		return i - 1
	}
	return i
}

// describe names a batch and its input, for messages.
func (f *feed) describe(batch int) string {
	i := f.inputAt(batch)
	others := ""
	if i+1 < len(f.headers) && firstBatch(f.record.Inputs[i+1]) == batch {
		others = " and others"
	}
	return fmt.Sprintf("%s%s, batch %d of %d", f.headers[i].path(), others, batch+1, f.batches)
}

// sentCount is the length of a batch that has some items or tiles of its own.
func (f *feed) sentCount(own int) int {
	if f.isFull {
		return f.size
	}
	return min(own, f.size)
}

// batchUnit is the unit that starts with a batch.
func batchUnit(batch int, open func(*work.Scope) (*plan.Batches, error)) plan.Unit {
	contents := func(scope *work.Scope) ([]plan.Content, error) {
		batches, err := open(scope)
		return []plan.Content{batches}, err
	}
	return plan.Unit{Outputs: []plan.Target{{Path: fmt.Sprint("batch ", batch+1)}}, Open: contents}
}

func (r *Run) feedItems(scope *work.Scope, f *feed, items []header) (err error) {
	s := &Stack{Job: r.Job, Sort: r.Sort, Compact: true}
	s.sort(items)
	batches := slices.Collect(slices.Chunk(items, f.size))
	f.headers, f.batches = items, len(batches)
	f.record, err = s.checkAndRecord(scope, batches)
	if err != nil {
		return err
	}
	for i := range f.record.Inputs {
		in := &f.record.Inputs[i]
		in.Output, in.Items = strconv.Itoa(i/f.size), f.sentCount(in.Items)
	}
	unit := func(batch int) plan.Unit {
		return batchUnit(batch, func(scope *work.Scope) (*plan.Batches, error) {
			own := batches[batch]
			items := slices.Concat(own, slices.Repeat(own[len(own)-1:], f.sentCount(len(own))-len(own)))
			stack, err := s.newStacked(scope, items)
			if err != nil {
				return nil, err
			}
			extras := r.extras(items, map[Extra]tensor.Array{Mask: stack.mask, Lengths: stack.lengths})
			return &plan.Batches{Array: s.content(stack, fmt.Sprint("batch ", batch+1)), Count: 1, Extras: extras}, nil
		})
	}
	f.plan.Series = plan.ListOf(plan.Series{Units: plan.List[plan.Unit]{Len: len(batches), At: unit}})
	return nil
}

func (r *Run) feedTiles(scope *work.Scope, f *feed, headers []header) error {
	t := &Tile{Job: r.Job}
	_, all, err := t.checkAndRecord(scope, headers)
	if err != nil {
		return err
	}
	f.record = all
	inputs := all.Inputs
	all.Inputs = inputs[:0]
	for i, in := range inputs {
		if in.TileCount() == 0 {
			continue
		}
		if !in.Grid().IsUniform() && f.size > 1 {
			return fmt.Errorf("%s: its parts are not all of one shape, so they cannot share a batch; use --batch-size 1", headers[i].path())
		}
		in.Output = strconv.Itoa(f.batches)
		all.Inputs, f.headers = append(all.Inputs, in), append(f.headers, headers[i])
		f.batches += tensor.CeilDiv(in.TileCount(), f.size)
	}
	f.plan.Series = plan.List[plan.Series]{Len: len(f.headers), At: func(i int) plan.Series { return r.tileBatches(scope, t, f, i) }}
	return nil
}

// tileBatches is the batches of one input.
func (r *Run) tileBatches(scope *work.Scope, t *Tile, f *feed, i int) plan.Series {
	const sharers = 2 // the results are being joined meanwhile
	h, in, shared := f.headers[i], f.record.Inputs[i], scope.Share(sharers)
	tiles := t.onDemand(shared, h, in.Kept)
	count := in.TileCount()
	last, together := tensor.CeilDiv(count, f.size)-1, f.batchesTogether(tiles, shared.Budget())
	unit := func(number int) plan.Unit {
		batch := min(number*together, last)
		batches := max(min(together, last-batch), 1) // the last may be short, so it goes alone
		return batchUnit(firstBatch(in)+batch, func(*work.Scope) (*plan.Batches, error) {
			first := batch * f.size
			sent := f.sentCount(count - first)
			data, err := tiles.batch(first, batches*sent)
			if err != nil {
				return nil, fmt.Errorf("--batch-size %d: %w", f.size, err)
			}
			extras := r.extras(slices.Repeat([]header{h}, sent), nil)
			return &plan.Batches{Array: &plan.Array{Array: data, Describe: tiles.describe}, Count: batches, Extras: extras}, nil
		})
	}
	return plan.Series{Units: plan.List[plan.Unit]{Len: tensor.CeilDiv(last, together) + 1, At: unit}, Shared: shared}
}

// batchesTogether is how many batches of tiles are cut at once. They fit one block, so none
// waits to be sent while another is read.
func (f *feed) batchesTogether(tiles *tilesOnDemand, budget work.Budget) int {
	tileBytes := tiles.meta(0).Bytes()
	if tileBytes == 0 || !tiles.grid.IsUniform() {
		return 1
	}
	return max(budget.BlockBytes()/tileBytes/f.size, 1)
}

// extras lists what is sent after a batch, in the order of --send. Rows has the input of each
// row of the batch, from which the names are made. Known has the other arrays.
func (r *Run) extras(rows []header, known map[Extra]tensor.Array) []tensor.Array {
	var arrays []tensor.Array
	for _, extra := range r.Send {
		array := known[extra]
		if extra == Names {
			array = namesOf(rows)
		}
		arrays = append(arrays, array)
	}
	return arrays
}

// namesOf is the paths of some inputs, as np.array makes an array of strings.
func namesOf(inputs []header) tensor.Array {
	names, longest := make([][]rune, len(inputs)), 1
	for i, h := range inputs {
		names[i] = pythonText(h.path().String())
		longest = max(longest, len(names[i]))
	}
	cells := make([]rune, longest*len(names))
	for i, name := range names {
		copy(cells[i*longest:], name)
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Unicode, Size: 4 * longest}, Shape: tensor.Shape{len(names)}}
	return tensor.FromBytes(meta, buffer.BytesOf(cells))
}

// pythonText decodes a path as os.fsdecode does, so that Python can open one that is not UTF-8.
func pythonText(path string) []rune {
	const escapes = 0xDC00
	var text []rune
	for len(path) > 0 {
		r, size := utf8.DecodeRuneInString(path)
		if r == utf8.RuneError && size == 1 {
			r = escapes + rune(path[0])
		}
		text, path = append(text, r), path[size:]
	}
	return text
}
