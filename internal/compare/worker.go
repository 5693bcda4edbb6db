package compare

import (
	"bytes"
	"errors"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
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
	hasShorts      bool // see judgeShorts
	hasRecords     bool
	judge          judge
	found          Result
	compared, read int
	spare          *atomic.Int64 // under StopEarly, how many more mismatches all workers together may find
	sums           *metricSums   // nil unless metrics are wanted

	errs      failures  // of the cells of a chunk
	valueErrs failures  // of some values of a record's field
	swapped   [2][]byte // for big-endian values of each side
	cutoff    []int     // no mismatch after this index is among the first
}

// newWorker returns a worker that can judge cells, but has nothing to read yet.
func newWorker(rule Rule, got, want dtype.Type) worker {
	return worker{
		fields:         pairFields(rule, got, want),
		sameBytesMatch: got.Equal(want) && !rule.NaNDiffers,
		hasRecords:     got.Kind == dtype.Record,
		hasShorts:      areShorts(rule, got, want),
		judge:          judge{Rule: rule},
	}
}

// errCannotPass stops the workers under StopEarly.
var errCannotPass = errors.New("more cells differ than are allowed")

// valuesAtOnce is how many are judged together: few enough to stay in the cache as float64s.
const valuesAtOnce = 1 << 10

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
	w.read += box.Shape.Cells()
	c := chunk{axes: w.got.Order.Axes(len(box.Shape))}
	const errorBytes = 8
	chunkCells := max(1, chunkBytes/max(gotSize, wantSize, errorBytes))
	for from, part := range chunks(box, c.axes, chunkCells) {
		count := part.Shape.Cells()
		c.Box = part
		c.got = itemRange(got.Bytes(), gotSize, from, count)
		c.want = itemRange(want.Bytes(), wantSize, from, count)
		before := w.found.Mismatched
		if mask == nil {
			w.compareChunk(&c, nil)
		} else {
			w.compareChunk(&c, mask[from:][:count])
		}
		if more := w.found.Mismatched - before; more > 0 && w.spare != nil && w.spare.Add(int64(-more)) < 0 {
			return errCannotPass
		}
	}
	w.meter.Bytes.Add(int64(len(got.Bytes())))
	return nil
}

// compareChunk compares the cells where the mask is true, or all if it is nil.
func (w *worker) compareChunk(c *chunk, mask []byte) {
	got, want, count := c.got, c.want, c.Shape.Cells()
	if mask != nil {
		count = countTrue(mask)
	}
	w.compared += count
	identical := w.areIdentical(got, want)
	if count == 0 || identical && w.sums == nil {
		return
	}
	if count < len(mask) {
		gotKept, wantKept := buffer.Borrow(len(got)), buffer.Borrow(len(want))
		defer gotKept.Release()
		defer wantKept.Release()
		got = keepTrue(gotKept.Bytes(), got, w.got.DType.Size, mask)
		want = keepTrue(wantKept.Bytes(), want, w.want.DType.Size, mask)
	}
	if w.sums != nil {
		w.sums.add(&w.fields[0], got, want, count)
	}
	if identical {
		return
	}
	if w.hasShorts && count >= len(mask) {
		errs, memory := buffer.BorrowOf[uint16](count)
		defer memory.Release()
		w.judgeShorts(errs, got, want)
		locator[uint16]{w}.noteMismatches(c, errs)
		return
	}
	w.judgeCells(got, want, count)
	if count < len(mask) {
		w.errs.spread(mask)
	}
	locator[int64]{w}.noteMismatches(c, w.errs.ranks())
}

// areIdentical reports whether cells match with no need of judging.
func (w *worker) areIdentical(got, want []byte) bool {
	return w.sameBytesMatch && bytes.Equal(got, want)
}

// judgeCells sets errs.
func (w *worker) judgeCells(got, want []byte, cells int) {
	w.errs.reset(cells)
	if w.hasRecords || len(w.fields) == 0 {
		w.errs.pass(0, cells)
		for i := range w.fields {
			w.judgeField(&w.fields[i], got, want, cells)
		}
		return
	}
	f := &w.fields[0]
	for from := 0; from < cells; from += valuesAtOnce {
		count := min(valuesAtOnce, cells-from)
		gotPart := itemRange(got, f.got.Type.Size, from, count)
		wantPart := itemRange(want, f.want.Type.Size, from, count)
		if w.areIdentical(gotPart, wantPart) {
			w.errs.pass(from, count)
			continue
		}
		gotPart = inNativeOrder(&w.swapped[0], gotPart, f.got.Type)
		wantPart = inNativeOrder(&w.swapped[1], wantPart, f.want.Type)
		w.judge.values(f, gotPart, wantPart, &w.errs, from, count)
	}
}

// inNativeOrder returns plain items in the machine's byte order, in the room if they must change.
func inNativeOrder(room *[]byte, items []byte, d *dtype.Type) []byte {
	if !d.BigEndian {
		return items
	}
	*room = append((*room)[:0], items...)
	d.Swap(*room)
	return *room
}

// judgeField raises the errors of records to those of one of their fields.
func (w *worker) judgeField(f *field, got, want []byte, cells int) {
	perCell := f.got.Count()
	gotValues := extract(f.got, got, cells)
	defer gotValues.Release()
	wantValues := extract(f.want, want, cells)
	defer wantValues.Release()
	for from := 0; from < cells*perCell; from += valuesAtOnce {
		count := min(valuesAtOnce, cells*perCell-from)
		gotPart := itemRange(gotValues.Bytes(), f.got.Type.Size, from, count)
		wantPart := itemRange(wantValues.Bytes(), f.want.Type.Size, from, count)
		w.valueErrs.reset(count)
		w.judge.values(f, gotPart, wantPart, &w.valueErrs, 0, count)
		for i, rank := range w.valueErrs.ranks() {
			if rank < 0 {
				continue
			}
			cell, err := (from+i)/perCell, w.valueErrs.at(i)
			if err.exceeds(w.errs.at(cell)) {
				w.errs.set(cell, err)
			}
		}
	}
}
