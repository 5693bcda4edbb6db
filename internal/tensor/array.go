// Package tensor defines the array value that every step takes and gives, and the
// geometry that it rests on: shapes, boxes, strided layouts and the copy between them.
package tensor

import (
	"slices"
	"sync"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// Meta is all there is to know about an array but its values.
type Meta struct {
	DType dtype.Type
	Shape Shape
	Order Order // in which the cells are best read, and in which they are written
}

// Bytes is the size of the array's data.
func (m Meta) Bytes() int { return m.Shape.Cells() * m.DType.Size }

// Equal reports whether two descriptions are the same.
func (m Meta) Equal(other Meta) bool {
	return m.DType.Equal(other.DType) && slices.Equal(m.Shape, other.Shape) && m.Order == other.Order
}

// Layout is where the cells lie when they are packed.
func (m Meta) Layout() Layout { return Packed(m.Shape, m.Order, m.DType.Size) }

// An Array is a description and a way to read any box. Making one costs nothing:
// no cell is read or computed until it is opened.
type Array struct {
	Meta
	open     func(*work.Scope, Access) (Reader, error)
	producer func(work.Budget) Producer // may be nil
}

// A Reader is an open array. Several goroutines may use it at once, unless opening
// it has limited its scope to one worker.
type Reader interface {
	// Read fills the block's memory with the cells that the block stands for.
	Read(Block) error
}

// Access is a promise about how an array will be read. It decides how much of a
// stream is remembered and which results are worth keeping, but never a value.
type Access struct {
	Order Order // blocks follow each other in this memory order
	// Lookback gives, for each axis, how many cells a read may go back from the
	// furthest one read so far. It is nil if reads never go back.
	Lookback []int
	Random   bool // blocks may come in any order after all
}

// IsSinglePass reports whether reads only go forwards.
func (a Access) IsSinglePass() bool { return !a.Random && a.Lookback == nil }

// New makes an array from the function that opens it.
func New(m Meta, open func(*work.Scope, Access) (Reader, error)) Array {
	return Array{Meta: m, open: open}
}

// A Producer makes each cell of an array once, in an order of its own, and hands them to
// put in blocks. It may call put from several goroutines at once.
type Producer func(scope *work.Scope, put func(Block) error) error

// WithProducer adds a way to make the whole array that is cheaper than reading it from
// start to end. Choose returns nil if there is none within a budget.
func (a Array) WithProducer(choose func(work.Budget) Producer) Array {
	a.producer = choose
	return a
}

// Producer returns that cheaper way, or nil.
func (a Array) Producer(budget work.Budget) Producer {
	if a.producer == nil {
		return nil
	}
	return a.producer(budget)
}

// FromReader makes an array that is always open.
func FromReader(m Meta, r Reader) Array {
	return New(m, func(*work.Scope, Access) (Reader, error) { return r, nil })
}

// FromBytes makes an array of packed cells in memory.
func FromBytes(m Meta, cells []byte) Array {
	return FromReader(m, inMemory{NewView(m.Layout(), cells)})
}

// Open prepares the array for reading. The reader lasts until the scope closes.
func (a Array) Open(scope *work.Scope, access Access) (Reader, error) {
	if a.Bytes() == 0 {
		return Constant(nil), nil
	}
	return a.open(scope, access)
}

// Shared returns the array for many readers to use in any order. It is opened once, when the
// first of them needs it, and stays open until the scope closes.
func (a Array) Shared(scope *work.Scope) Array {
	open := sync.OnceValues(func() (Reader, error) { return a.Open(scope, Access{Order: a.Order, Random: true}) })
	return New(a.Meta, func(*work.Scope, Access) (Reader, error) { return open() })
}

// ReadAll returns the packed cells of an array that is small enough to hold.
func (a Array) ReadAll(scope *work.Scope) ([]byte, error) {
	cells := make([]byte, a.Bytes())
	err := scope.Child().Run(func(scope *work.Scope) error {
		reader, err := a.Open(scope, Access{Order: a.Order})
		if err != nil {
			return err
		}
		return reader.Read(Block{View: NewView(a.Layout(), cells), Start: make([]int, len(a.Shape))})
	})
	return cells, err
}

// A ReaderFunc is a function that serves as a Reader.
type ReaderFunc func(Block) error

func (read ReaderFunc) Read(b Block) error { return read(b) }

// Constant reads as an array of any shape whose items are all the same. Each starts
// with these bytes and goes on with zeros.
type Constant []byte

func (c Constant) Read(b Block) error {
	memory := buffer.Borrow(b.Item)
	defer memory.Release()
	item := memory.Bytes()
	given := copy(item, c[min(b.Skip, len(c)):])
	clear(item[given:])
	repeated := Layout{Shape: b.Shape, Strides: make([]int, len(b.Shape)), Item: b.Item}
	Copy(b.View, NewView(repeated, item))
	return nil
}

type inMemory struct{ View }

func (m inMemory) Read(b Block) error {
	Copy(b.View, m.With(b.Within(m.Layout)))
	return nil
}

// Within is where the block's cells lie in a layout of its whole array.
func (b Block) Within(whole Layout) Layout {
	place := whole.Box(b.Start, b.Shape)
	place.Offset += b.Skip
	place.Item = b.Item
	return place
}
