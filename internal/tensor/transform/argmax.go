package transform

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// Cutter cuts a box into parts of at most some cells, which an array is best read in.
type Cutter func(box tensor.Box, cells int) tensor.Partition

// Argmax is np.argmax over an axis that is not empty, in C order and as unsigned integers of
// some size. Cut may be nil, if the scores are best read in that order too.
func Argmax(scores tensor.Array, axis, size int, cut Cutter) (tensor.Array, error) {
	d, classes := scores.DType, scores.Shape[axis]
	if !d.IsNumber() || d.Kind == dtype.Complex {
		return tensor.Array{}, fmt.Errorf("scores are real numbers, not %v", d)
	}
	if classes > math.MaxUint32 {
		return tensor.Array{}, fmt.Errorf("%d scores for a cell are over the limit of 2^32-1", classes)
	}
	isInOrder := cut == nil && scores.Order == tensor.C && axis == len(scores.Shape)-1
	if cut == nil {
		cut = func(box tensor.Box, cells int) tensor.Partition { return tensor.Consecutive(box, tensor.C, cells) }
	}
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: size}, Shape: without(scores.Shape, axis)}
	return tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := scores.Open(scope, tensor.Access{Order: tensor.C, Random: !isInOrder || !access.IsSinglePass()})
		r := &argmaxReader{scores: reader, dtype: d, axis: axis, classes: classes, cut: cut}
		r.scoresAtOnce = max(scope.Budget().JoinBytes()/max(d.Size, 4), 1)
		return r, err
	}), nil
}

type argmaxReader struct {
	scores        tensor.Reader
	dtype         dtype.Type
	axis, classes int
	cut           Cutter
	scoresAtOnce  int
}

func (r *argmaxReader) Read(b tensor.Block) error {
	for part := range r.cut(b.Box(), max(r.scoresAtOnce/r.classes, 1)).All() {
		if err := r.readPart(b.Sub(part)); err != nil {
			return err
		}
	}
	return nil
}

// readPart compares scores in a type that holds them all exactly.
func (r *argmaxReader) readPart(b tensor.Block) error {
	indices, memory := buffer.BorrowOf[uint32](b.Shape.Cells())
	defer memory.Release()
	var err error
	switch d := r.dtype; {
	case d.Size == 8 && d.Kind == dtype.Int:
		err = findBest[int64](r, b.Box(), indices)
	case d.Size == 8 && d.Kind == dtype.Uint:
		err = findBest[uint64](r, b.Box(), indices)
	case d.Size == 8:
		err = findBest[float64](r, b.Box(), indices)
	case d.Size == 4 && d.Kind == dtype.Int:
		err = findBest[int32](r, b.Box(), indices)
	case d.Size == 4 && d.Kind == dtype.Uint:
		err = findBest[uint32](r, b.Box(), indices)
	default:
		err = findBest[float32](r, b.Box(), indices)
	}
	if err != nil {
		return err
	}
	// An index is its low bytes, with zeros above them.
	const indexSize = 4
	layout := tensor.Packed(b.Shape, tensor.C, indexSize)
	if b.Item > indexSize {
		_ = tensor.Constant{}.Read(b) // a constant cannot fail
		b.Item = indexSize
	}
	layout.Item = b.Item
	tensor.Copy(b.View, tensor.NewView(layout, memory.Bytes()))
	return nil
}

// findBest stores the index of the best score for each cell of a box.
func findBest[T cmp.Ordered](r *argmaxReader, box tensor.Box, indices []uint32) error {
	best, memory := buffer.BorrowOf[T](len(indices))
	defer memory.Release()
	inner := box.Shape[r.axis:].Cells()
	for first := 0; first < r.classes; first += r.scoresAtOnce {
		count := min(r.scoresAtOnce, r.classes-first)
		scores, owner, err := readScores[T](r, tensor.Box{
			Start: slices.Insert(slices.Clone(box.Start), r.axis, first),
			Shape: slices.Insert(slices.Clone(box.Shape), r.axis, count),
		})
		if err != nil {
			return err
		}
		for from := 0; from < len(best); from += inner {
			rows := scores[from*count:][:inner*count]
			if first == 0 {
				copy(best[from:], rows[:inner])
				clear(indices[from:][:inner])
			}
			keepGreater(best[from:][:inner], indices[from:][:inner], rows, uint32(first))
		}
		owner.Release()
	}
	return nil
}

// readScores returns a box of scores in C order, with the memory to release.
func readScores[T any](r *argmaxReader, box tensor.Box) ([]T, interface{ Release() }, error) {
	block := tensor.NewBlock(box, tensor.C, r.dtype.Size)
	if err := r.scores.Read(block.Block); err != nil {
		block.Release()
		return nil, nil, err
	}
	r.dtype.Swap(block.Bytes())
	if r.dtype.Size >= 4 {
		return buffer.Cast[T](block.Bytes()), block, nil
	}
	defer block.Release()
	floats, memory := buffer.BorrowOf[float32](box.Shape.Cells())
	dtype.Widen(floats, block.Bytes(), r.dtype)
	return buffer.Cast[T](memory.Bytes()), memory, nil
}

// keepGreater goes through rows of scores, which have the indices from first on. The first
// of equal scores wins, and so does the first NaN.
func keepGreater[T cmp.Ordered](best []T, indices []uint32, rows []T, first uint32) {
	if len(best) == 1 {
		for i, score := range rows {
			if beats(score, best[0]) {
				best[0], indices[0] = score, first+uint32(i)
			}
		}
		return
	}
	index := first
	for row := range slices.Chunk(rows, len(best)) {
		done := 0
		if floats, ok := any(row).([]float32); ok {
			done = simd.KeepGreater(any(best).([]float32), indices, floats, index)
		}
		for i := done; i < len(row); i++ {
			if beats(row[i], best[i]) {
				best[i], indices[i] = row[i], index
			}
		}
		index++
	}
}

func beats[T cmp.Ordered](score, best T) bool { return !(score <= best) && best == best }
