package compare

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// An operand is one of the two arrays, open for reading.
type operand struct {
	tensor.Meta
	tensor.Reader
}

// A worker compares blocks and keeps its own findings.
type worker struct {
	got, want      operand
	mask           tensor.Reader // nil if there is none
	meter          *work.Meter
	opt            *Options
	fields         []field
	sameBytesMatch bool // so identical chunks need no judging
	needsExtract   bool // values must be unpacked or byte-swapped before they are judged
	judge          judge
	found          Result
	compared, read int
	spare          *atomic.Int64 // under StopEarly, how many more mismatches all workers together may find
	sums           *metricSums   // nil unless metrics are wanted

	failures       // of the compared cells of a chunk
	cutoff   []int // no mismatch after this index is among the first
}

// newWorker returns a worker that can judge cells, but has nothing to read yet.
func newWorker(rule Rule, got, want dtype.Type) worker {
	return worker{
		fields:         pairFields(got, want),
		sameBytesMatch: got.Equal(want) && !rule.NaNDiffers,
		needsExtract:   !isPlainNative(got) || !isPlainNative(want),
		judge:          judge{Rule: rule},
	}
}

// errCannotPass stops the workers under StopEarly.
var errCannotPass = errors.New("more cells differ than are allowed")

// chunkBytes is how much is judged at once: little enough to stay in the cache as float64s.
const chunkBytes = 8 << 10

// itemRange returns count packed items of a size, starting at item number from.
func itemRange(items []byte, size, from, count int) []byte { return items[from*size:][:count*size] }

func (w *worker) compareBlock(box tensor.Box) error {
	gotSize, wantSize := w.got.DType.Size, w.want.DType.Size
	// Both blocks are in one memory order, so that their cells line up.
	got := tensor.NewBlock(box, w.got.Order, gotSize)
	defer got.Release()
	want := tensor.NewBlock(box, w.got.Order, wantSize)
	defer want.Release()
	if err := w.got.Read(got.Block); err != nil {
		return err
	}
	if err := w.want.Read(want.Block); err != nil {
		return err
	}
	var mask []byte
	if w.mask != nil {
		block := tensor.NewBlock(box, w.got.Order, 1)
		defer block.Release()
		if err := w.mask.Read(block.Block); err != nil {
			return err
		}
		mask = block.Bytes()
	}
	cells := box.Shape.Cells()
	w.read += cells
	chunkCells := max(1, chunkBytes/max(gotSize, wantSize, 1))
	for from := 0; from < cells; from += chunkCells {
		count := min(chunkCells, cells-from)
		c := chunk{
			position: from,
			count:    count,
			got:      itemRange(got.Bytes(), gotSize, from, count),
			want:     itemRange(want.Bytes(), wantSize, from, count),
		}
		if mask != nil {
			c.mask = mask[from:][:count]
			c.count = countTrue(c.mask)
		}
		before := w.found.Mismatched
		w.compareChunk(box, &c)
		if more := w.found.Mismatched - before; more > 0 && w.spare != nil && w.spare.Add(int64(-more)) < 0 {
			return errCannotPass
		}
	}
	w.meter.Bytes.Add(int64(len(got.Bytes())))
	return nil
}

// A chunk is a run of a block's cells.
type chunk struct {
	position  int // of its first cell in the block
	count     int // of the cells that are to be compared
	got, want []byte
	mask      []byte // nil if there is none
}

func (w *worker) compareChunk(box tensor.Box, c *chunk) {
	w.compared += c.count
	identical := w.areIdentical(c.got, c.want)
	if c.count == 0 || identical && w.sums == nil {
		return
	}
	if c.count < len(c.mask) {
		c.got = keepTrue(c.got, w.got.DType.Size, c.mask)
		c.want = keepTrue(c.want, w.want.DType.Size, c.mask)
	}
	if w.sums != nil {
		w.sums.add(&w.fields[0], c.got, c.want, c.count)
	}
	if identical {
		return
	}
	w.judgeCells(c.got, c.want, c.count)
	if len(w.errs) > 0 {
		w.noteMismatches(box, c)
	}
}

// areIdentical reports whether cells match with no need of judging.
func (w *worker) areIdentical(got, want []byte) bool {
	return w.sameBytesMatch && bytes.Equal(got, want)
}

// judgeCells sets errs.
func (w *worker) judgeCells(got, want []byte, cells int) {
	w.errs = w.errs[:0]
	for i := range w.fields {
		w.judgeField(&w.fields[i], got, want, cells)
	}
}

// judgeField judges one field of a chunk's cells.
func (w *worker) judgeField(f *field, got, want []byte, cells int) {
	perCell := f.got.Count()
	w.failures.perCell, w.failures.first = perCell, 0
	if !w.needsExtract {
		w.judge.values(f, got, want, cells, &w.failures)
		return
	}
	gotValues := extract(f.got, got, cells)
	defer gotValues.Release()
	wantValues := extract(f.want, want, cells)
	defer wantValues.Release()
	const valuesAtOnce = 8 << 10 // a subarray may be huge
	for from := 0; from < cells*perCell; from += valuesAtOnce {
		count := min(valuesAtOnce, cells*perCell-from)
		gotPart := itemRange(gotValues.Bytes(), f.got.Type.Size, from, count)
		wantPart := itemRange(wantValues.Bytes(), f.want.Type.Size, from, count)
		w.failures.first = from
		w.judge.values(f, gotPart, wantPart, count, &w.failures)
	}
}

// noteMismatches adds errs to the findings.
func (w *worker) noteMismatches(box tensor.Box, c *chunk) {
	found, position, mask := &w.found, c.position, c.mask
	axes := w.got.Order.Axes(len(box.Shape))
	index := make([]int, len(axes))
	for _, axis := range axes {
		index[axis] = box.Start[axis] + position%box.Shape[axis]
		position /= box.Shape[axis]
	}
	describe := func(cell int, index []int) Mismatch {
		gotItem := itemRange(c.got, w.got.DType.Size, cell, 1)
		wantItem := itemRange(c.want, w.want.DType.Size, cell, 1)
		gotText, wantText := w.spell(gotItem, wantItem)
		return Mismatch{slices.Clone(index), gotText, wantText, w.errs[cell]}
	}
	worstCell := -1 // spelling is slow, so it waits for the end of the chunk
	for cell := 0; cell < len(w.errs); cell++ {
		err := w.errs[cell]
		if len(mask) > 0 {
			for mask[0] == 0 {
				advance(index, box, axes)
				mask = mask[1:]
			}
			mask = mask[1:]
		}
		if err != passed {
			if found.Mismatched == 0 {
				found.beginMismatches(index, w.got.Shape)
			}
			if c.mask == nil && len(axes) > 0 && w.cutoff != nil && slices.Compare(index, w.cutoff) > 0 {
				axis := axes[0]
				restOfRow := box.Start[axis] + box.Shape[axis] - index[axis]
				run := leadingMismatches(w.errs[cell:min(cell+restOfRow, len(w.errs))])
				if len(run) >= shortestRun {
					if worst := w.noteRun(index, axis, run); worst >= 0 {
						worstCell = cell + worst
					}
					cell += len(run) - 1
					advance(index, box, axes)
					continue
				}
			}
			w.locate(index, err.High)
			if found.Worst.beatenBy(err, index) {
				worstCell = cell
				found.Worst.Error = err
				found.Worst.Index = append(found.Worst.Index[:0], index...)
			}
			if w.cutoff == nil || slices.Compare(index, w.cutoff) < 0 {
				w.list(describe(cell, index))
			}
		}
		advance(index, box, axes)
	}
	if worstCell >= 0 {
		found.Worst = describe(worstCell, found.Worst.Index)
	}
}

// advance moves an index to the next cell of a box. The axes are listed fastest first.
func advance(index []int, box tensor.Box, axes []int) {
	for _, axis := range axes {
		index[axis]++
		if index[axis] < box.Start[axis]+box.Shape[axis] {
			return
		}
		index[axis] = box.Start[axis]
	}
}

// list keeps a mismatch that may be among the first. The list may grow a quarter too
// long, so that it is seldom sorted.
func (w *worker) list(m Mismatch) {
	found, limit := &w.found, w.opt.MaxReport
	found.First = append(found.First, m)
	if len(found.First) > limit+limit/4 {
		found.keepFirst(limit)
		w.cutoff = found.First[limit-1].Index
	}
}

// locate adds a mismatch to what is known of where they lie.
func (w *worker) locate(index []int, err float64) {
	r := &w.found
	r.Mismatched++
	r.enclose(index)
	r.Heat.add(index, err)
	r.deepest = max(r.deepest, w.depth(index))
	if w.opt.Border != nil && w.got.Shape.InBorder(index, w.opt.Border) {
		r.InBorder++
	}
}

// depth is how far a cell is from the nearest edge. Channel axes have no edges.
func (w *worker) depth(index []int) int {
	depth := math.MaxInt32
	for axis, n := range w.got.Shape {
		if n > maxChannels {
			depth = min(depth, index[axis], n-1-index[axis])
		}
	}
	return depth
}
