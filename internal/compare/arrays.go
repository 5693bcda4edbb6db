package compare

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// MaxListed is the most mismatches that are kept to be listed.
const MaxListed = 10_000

// Options are the rule and what to gather about mismatches.
type Options struct {
	Rule
	MaxReport int      // from 1 to MaxListed
	Border    [][2]int // for each axis; may be nil
}

// Arrays compares two arrays for which the rule sees no Obstacle.
func Arrays(scope *work.Scope, got, want tensor.Array, opt Options) (Result, error) {
	scope = scope.Child()
	defer scope.Close()
	scope.Meter().TotalBytes.Add(int64(got.Bytes()))
	item := max(got.DType.Size, want.DType.Size)
	var total Result
	switch {
	case item == 0 || got.Shape.Cells() == 0:
		total.Compared = got.Shape.Cells()
		return total, nil
	case item > dtype.MaxHeldItem:
		return total, fmt.Errorf("items of %s are over the limit of %s for comparing", words.Bytes(item), words.Bytes(dtype.MaxHeldItem))
	case item > scope.Budget().BlockBytes():
		scope.UseOneWorker()
	}
	access := tensor.Access{Order: got.Order, Random: got.Order != want.Order}
	gotReader, err := got.Open(scope, access)
	if err != nil {
		return total, err
	}
	wantReader, err := want.Open(scope, access)
	if err != nil {
		return total, err
	}
	parts := tensor.Consecutive(tensor.Whole(got.Shape), got.Order, scope.Budget().BlockBytes()/4/item)
	if access.Random {
		parts = tensor.ForTransposing(got.Shape, got.Order, scope.Budget().TransposeBytes()/item)
	}
	fields := pairFields(got.DType, want.DType)
	workers := make([]worker, scope.Budget().Workers())
	for i := range workers {
		workers[i] = worker{got: operand{got.Meta, gotReader}, want: operand{want.Meta, wantReader}, meter: scope.Meter(), opt: &opt, fields: fields, judge: judge{Rule: opt.Rule}}
		workers[i].bytesDecide = got.DType.Equal(want.DType) && !opt.NaNDiffers
	}
	if err := parts.Each(scope, func(i int, box tensor.Box) error { return workers[i].tile(box) }); err != nil {
		return total, err
	}
	for i := range workers {
		workers[i].found.Errors = workers[i].judge.Errors
		total.merge(&workers[i].found)
	}
	total.keepFirst(opt.MaxReport)
	if total.Compared = got.Shape.Cells(); total.Mismatched > 0 {
		total.Reason = Values
	}
	return total, scope.Finish()
}

type operand struct {
	tensor.Meta
	tensor.Reader
}

// A worker compares tiles and keeps its own findings.
type worker struct {
	got, want   operand
	meter       *work.Meter
	opt         *Options
	fields      []field
	bytesDecide bool // the same bytes are a match
	judge       judge
	found       Result

	errs   []Distance // for each cell of a chunk: its error, or passed
	cutoff []int      // no mismatch after this index is among the first
}

var passed = Distance{High: -1}

// chunkBytes are judged together, so that their widened values stay in the cache.
const chunkBytes = 8 << 10

func (w *worker) tile(box tensor.Box) error {
	a, b := w.got.DType.Size, w.want.DType.Size
	got, want := tensor.NewBlock(box, w.got.Order, a), tensor.NewBlock(box, w.got.Order, b)
	defer got.Release()
	defer want.Release()
	if err := w.got.Read(got.Block); err != nil {
		return err
	}
	if err := w.want.Read(want.Block); err != nil {
		return err
	}
	step := max(1, chunkBytes/max(a, b))
	for from, cells := 0, box.Shape.Cells(); from < cells; from += step {
		count := min(step, cells-from)
		g, x := got.Bytes()[from*a:][:count*a], want.Bytes()[from*b:][:count*b]
		if !(w.bytesDecide && bytes.Equal(g, x)) && w.chunk(g, x, count) {
			w.record(box, from, g, x)
		}
	}
	w.meter.Bytes.Add(int64(len(got.Bytes())))
	return nil
}

// chunk judges a run of items, and reports whether it has set errs for any mismatch.
func (w *worker) chunk(got, want []byte, count int) bool {
	w.errs = w.errs[:0]
	for i := range w.fields {
		f := &w.fields[i]
		perCell := f.got.Count()
		fail := func(i int, err Distance) {
			for len(w.errs) < count {
				w.errs = append(w.errs, passed)
			}
			if perCell > 1 {
				i /= perCell
			}
			if worst := &w.errs[i]; err.exceeds(*worst) {
				*worst = err
			}
		}
		if w.got.DType.Kind != dtype.Record && !w.got.DType.BigEndian && w.want.DType.Kind != dtype.Record && !w.want.DType.BigEndian {
			w.judge.values(f, got, want, count, fail)
			continue
		}
		g, x := extract(f.got, got, count), extract(f.want, want, count)
		for from := 0; from < count*perCell; from += chunkBytes { // a subarray may be huge
			n := min(chunkBytes, count*perCell-from)
			w.judge.values(f, g.Bytes()[from*f.got.Type.Size:][:n*f.got.Type.Size], x.Bytes()[from*f.want.Type.Size:][:n*f.want.Type.Size], n,
				func(i int, err Distance) { fail(from+i, err) })
		}
		g.Release()
		x.Release()
	}
	return len(w.errs) > 0
}

// record notes the mismatches of a chunk that starts at a position in a box.
func (w *worker) record(box tensor.Box, position int, got, want []byte) {
	r, axes := &w.found, w.got.Order.Axes(len(box.Shape))
	index := make([]int, len(axes))
	for _, axis := range axes {
		index[axis] = box.Start[axis] + position%box.Shape[axis]
		position /= box.Shape[axis]
	}
	describe := func(i int, index []int) Mismatch {
		a, b := w.got.DType.Size, w.want.DType.Size
		gotText, wantText := w.spell(got[i*a:][:a], want[i*b:][:b])
		return Mismatch{slices.Clone(index), gotText, wantText, w.errs[i]}
	}
	worst := -1
	for i, err := range w.errs {
		if err != passed {
			if r.Mismatched == 0 {
				r.Least, r.Most, r.Heat = slices.Clone(index), slices.Clone(index), NewHeat(w.got.Shape)
				r.Worst.Error = passed
			}
			w.locate(index, err.High)
			if r.Worst.beatenBy(err, index) { // spelled once, at the end of the chunk
				worst, r.Worst.Error, r.Worst.Index = i, err, append(r.Worst.Index[:0], index...)
			}
			if w.cutoff == nil || slices.Compare(index, w.cutoff) < 0 {
				if r.First = append(r.First, describe(i, index)); len(r.First) > w.opt.MaxReport*5/4 {
					r.keepFirst(w.opt.MaxReport)
					w.cutoff = r.First[len(r.First)-1].Index
				}
			}
		}
		for _, axis := range axes {
			if index[axis]++; index[axis] < box.Start[axis]+box.Shape[axis] {
				break
			}
			index[axis] = box.Start[axis]
		}
	}
	if worst >= 0 {
		r.Worst = describe(worst, r.Worst.Index)
	}
}

// locate adds a mismatch to what is known of where they lie.
func (w *worker) locate(index []int, err float64) {
	r := &w.found
	r.Mismatched++
	r.enclose(index)
	r.Heat.add(index, err)
	depth := math.MaxInt32
	for axis, n := range w.got.Shape {
		if n > channels {
			depth = min(depth, index[axis], n-1-index[axis])
		}
	}
	r.deepest = max(r.deepest, depth)
	if w.opt.Border != nil && w.got.Shape.InBorder(index, w.opt.Border) {
		r.InBorder++
	}
}
