package transform

import (
	"slices"
	"sync"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// Items are arrays of one dtype and shape. They are asked for one by one, so that a
// long list takes no memory.
type Items struct {
	Count int
	DType dtype.Type
	Shape tensor.Shape
	At    func(i int) (tensor.Array, error)
	// Streamed says that some come from streams. They are then read by one worker,
	// which saves copying each to scratch room.
	Streamed bool
	// AreFortran says that all are in that order.
	AreFortran bool
}

// Stack puts arrays side by side along a new first axis, in C order. Each is open
// only while it is being read.
func Stack(items Items) (tensor.Array, error) {
	meta := tensor.Meta{DType: items.DType, Shape: slices.Concat(tensor.Shape{items.Count}, items.Shape)}
	if _, err := meta.Shape.Bytes(items.DType.Size); err != nil {
		return tensor.Array{}, err
	}
	stacked := tensor.New(meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		return newStackReader(scope, items, !access.IsSinglePass() || access.Order != tensor.C), nil
	})
	return stacked.WithProducer(func(budget work.Budget) tensor.Producer { return items.inThickBlocks(meta, budget) }), nil
}

// inThickBlocks transposes each item in a few passes, which is faster than through scratch room.
// It is nil for items that would take many, and for those that fit an ordinary block.
func (items Items) inThickBlocks(stacked tensor.Meta, budget work.Budget) tensor.Producer {
	const mostPasses = 8
	item := items.DType.Size
	itemBytes := items.Shape.Cells() * item
	blockBytes := min(itemBytes, budget.TransposeBytes())
	isMiddling := budget.BlockBytes() < itemBytes && itemBytes <= mostPasses*blockBytes
	if !items.AreFortran || items.Streamed || !isMiddling || item > blockBytes {
		return nil
	}
	return func(scope *work.Scope, put func(tensor.Block) error) error {
		reader := newStackReader(scope, items, true)
		reader.keepsOrder = true
		return tensor.Consecutive(tensor.Whole(stacked.Shape), tensor.C, blockBytes/item).Produce(scope, reader, item, put)
	}
}

func newStackReader(scope *work.Scope, items Items, isRandom bool) *stackReader {
	s := &stackReader{Items: items, scope: scope, shared: map[int]*sharedItem{}}
	s.access = tensor.Access{Order: tensor.C, Random: isRandom}
	s.inOrder = items.Streamed && scope.UseOneWorker()
	scope.OnFinish(s.finish)
	scope.OnClose(s.close)
	return s
}

type stackReader struct {
	Items
	scope      *work.Scope
	access     tensor.Access // to the items
	inOrder    bool          // one goroutine makes all the reads
	keepsOrder bool          // no item is transposed into scratch room

	mutex  sync.Mutex
	shared map[int]*sharedItem
}

// A sharedItem is an item that spans several blocks, and stays open between them.
type sharedItem struct {
	tensor.Reader
	scope   *work.Scope
	readers int // that are using it now
	unread  int // bytes
}

func (s *stackReader) Read(b tensor.Block) error {
	for i := b.Start[0]; i < b.Start[0]+b.Shape[0]; i++ {
		part := DropAxis(b.Along(0, i, 1), 0)
		read := s.readPart
		if slices.Equal(part.Shape, s.Shape) && part.Item == s.DType.Size {
			read = s.readWhole
		}
		if err := read(i, part); err != nil {
			return err
		}
	}
	return nil
}

func (s *stackReader) open(scope *work.Scope, i int) (tensor.Reader, error) {
	item, err := s.At(i)
	if err != nil {
		return nil, err
	}
	if !s.keepsOrder {
		item = InOrder(item, tensor.C)
	}
	return item.Open(scope, s.access)
}

func (s *stackReader) readWhole(i int, b tensor.Block) error {
	return s.scope.Child().Run(func(scope *work.Scope) error {
		scope.UseOneWorker() // the other workers have items of their own
		reader, err := s.open(scope, i)
		if err != nil {
			return err
		}
		return reader.Read(b)
	})
}

func (s *stackReader) readPart(i int, b tensor.Block) error {
	item, err := s.acquire(i)
	if err != nil {
		return err
	}
	readErr := item.Read(b)
	finishErr := s.release(i, b.Shape.Cells()*b.Item)
	if readErr != nil {
		return readErr
	}
	return finishErr
}

// acquire opens an item, unless it is open. Opening may take a pass over the item
// with all the workers' memory, so only one is opened at a time.
func (s *stackReader) acquire(i int) (*sharedItem, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.shared[i] == nil && s.scope.IsSampling() { // no item is ever read to its end, and one goroutine reads
		s.close()
		clear(s.shared)
	}
	if s.shared[i] == nil {
		scope := s.scope.Child()
		if !s.inOrder {
			scope.AllowConcurrentReads()
		}
		reader, err := s.open(scope, i)
		if err != nil {
			scope.Close()
			return nil, err
		}
		s.shared[i] = &sharedItem{Reader: reader, scope: scope, unread: s.Shape.Cells() * s.DType.Size}
	}
	s.shared[i].readers++
	return s.shared[i], nil
}

// release finishes an item once all of it has been read.
func (s *stackReader) release(i, bytesRead int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	item := s.shared[i]
	item.readers--
	item.unread -= bytesRead
	if item.unread > 0 || item.readers > 0 {
		return nil
	}
	delete(s.shared, i)
	return item.scope.Finish()
}

// finish and close see to the items that were read only in part.

func (s *stackReader) finish() error {
	for _, item := range s.shared {
		if err := item.scope.Finish(); err != nil {
			return err
		}
	}
	return nil
}

func (s *stackReader) close() {
	for _, item := range s.shared {
		item.scope.Close()
	}
}
