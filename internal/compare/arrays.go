package compare

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// MaxListed is the most mismatches that are kept to be listed.
const MaxListed = 10_000

// Options are the rule and what to gather about mismatches.
type Options struct {
	Rule
	MaxReport int      // how many mismatches to keep; the first is always kept, and never over MaxListed
	Border    [][2]int // for each axis; may be nil

	Mask     *tensor.Array // if set, only its true cells are compared; it comes from FitMask
	Loose    *Loose        // may be nil
	Allow    Allowance
	OmitHeat bool // no map of the mismatches will be drawn
	Metrics  bool // work them out, if both arrays hold real numbers

	// Transpose, if set, is applied to got first. All else then follows want's axes.
	Transpose []int
	// StopEarly ends the comparison once it cannot pass. The result then describes only some cells.
	StopEarly bool
}

// Arrays compares two arrays. After an error the result is the zero Result.
func Arrays(scope *work.Scope, got, want tensor.Array, opt Options) (Result, error) {
	gotAxes := got.Order.LongAxes(got.Shape)
	if opt.Transpose != nil {
		gotAxes = transform.StoredAxes(got.Meta, opt.Transpose)
		got = transform.Transpose(got, opt.Transpose)
		got.Order = want.Order // so that only one side's blocks are rearranged
	}
	if reason := opt.Obstacle(got.Meta, want.Meta); reason != NoReason {
		return Result{Reason: reason}, nil
	}
	opt.MaxReport = min(max(opt.MaxReport, 1), MaxListed)
	opt.Metrics = opt.Metrics && isReal(got.DType) && isReal(want.DType)
	var workers []worker
	for _, pass := range opt.passes() {
		err := scope.Child().Run(func(scope *work.Scope) error {
			more, err := compareCells(scope, got, want, gotAxes, pass)
			workers = append(workers, more...)
			return err
		})
		if err != nil {
			return Result{}, err
		}
	}
	result := mergeFindings(workers, opt)
	result.equal = opt.Allow.covers(result.Mismatched, result.Compared)
	if !result.equal {
		result.Reason = Values
	}
	return result, nil
}

// compareCells shares the arrays' blocks among workers, and returns them with what they found.
// gotAxes lists got's long axes as they are stored, the fastest first.
func compareCells(scope *work.Scope, got, want tensor.Array, gotAxes []int, opt Options) ([]worker, error) {
	scope.Meter().TotalBytes.Add(int64(got.Bytes()))
	item := max(got.DType.Size, want.DType.Size)
	switch {
	case got.Shape.Cells() == 0:
		return nil, nil
	case item == 0 && opt.Mask == nil:
		return []worker{{compared: got.Shape.Cells()}}, nil
	case item > dtype.MaxHeldItem:
		return nil, fmt.Errorf("items of %s are over the limit of %s for comparing", words.Bytes(item), words.Bytes(dtype.MaxHeldItem))
	case item > scope.Budget().BlockBytes():
		scope.UseOneWorker() // each worker would hold whole items
	}
	blocks, access := planReads(got.Meta, gotAxes, want.Order.LongAxes(want.Shape), max(item, 1), scope.Budget())
	gotReader, err := got.Open(scope, access)
	if err != nil {
		return nil, err
	}
	wantReader, err := want.Open(scope, access)
	if err != nil {
		return nil, err
	}
	var maskReader tensor.Reader
	if opt.Mask != nil {
		maskReader, err = opt.Mask.Open(scope, access)
		if err != nil {
			return nil, err
		}
	}

	blank := newWorker(opt.Rule, got.DType, want.DType)
	blank.got = operand{got.Meta, gotReader}
	blank.want = operand{want.Meta, wantReader}
	blank.mask, blank.meter, blank.opt = maskReader, scope.Meter(), &opt
	if opt.StopEarly {
		blank.spare = new(atomic.Int64)
		blank.spare.Store(int64(opt.Allow.Most(got.Shape.Cells())))
	}
	workers := make([]worker, scope.Budget().Workers()) // opening a stream may have lowered the number
	for i := range workers {
		workers[i] = blank
		workers[i].fields = slices.Clone(blank.fields) // their screens change
		if opt.Metrics {
			workers[i].sums = new(metricSums)
		}
	}
	err = blocks.Each(scope, func(i int, box tensor.Box) error { return workers[i].compareBlock(box) })
	if errors.Is(err, errCannotPass) {
		err = nil
	}
	return workers, err
}

func mergeFindings(workers []worker, opt Options) Result {
	var total Result
	compared, read := 0, 0
	for i := range workers {
		compared += workers[i].compared
		read += workers[i].read
		workers[i].found.Errors = workers[i].judge.Errors
		if heat := workers[i].found.Heat; heat != nil {
			heat.restoreAxes()
		}
		total.merge(&workers[i].found)
	}
	total.keepFirst(opt.MaxReport)
	total.Compared, total.Read = compared, read
	if opt.Metrics {
		sums := new(metricSums)
		for i := range workers {
			sums.merge(workers[i].sums)
		}
		total.Metrics = sums.metrics(compared)
	}
	return total
}

// planReads chooses the blocks to compare. Arrays in one memory order are read in
// step, from start to end. In different orders, reads jump about in both.
func planReads(got tensor.Meta, gotAxes, wantAxes []int, item int, budget work.Budget) (tensor.Partition, tensor.Access) {
	if !slices.Equal(gotAxes, wantAxes) {
		return transposingBlocks(got, gotAxes, wantAxes, item, budget), tensor.Access{Order: got.Order, Random: true}
	}
	blockBytes := budget.BlockBytes() / 4 // so that both sides' blocks stay in the cache
	blocks := tensor.Consecutive(tensor.Whole(got.Shape), got.Order, blockBytes/item)
	return blocks, tensor.Access{Order: got.Order}
}

// transposingBlocks are no larger than long reads need, since small ones stay in the cache.
func transposingBlocks(got tensor.Meta, gotAxes, wantAxes []int, item int, budget work.Budget) tensor.Partition {
	const longRead = 16 << 10
	for size := tensor.CeilDiv(budget.BlockBytes(), 2); ; size *= 2 {
		blocks := tensor.ForLayouts(got.Shape, got.Order, size/item, gotAxes, wantAxes)
		shortest := min(blocks.Part.Stretch(got.Shape, gotAxes), blocks.Part.Stretch(got.Shape, wantAxes))
		if shortest*item >= longRead || 2*size > budget.TransposeBytes() {
			return blocks
		}
	}
}
