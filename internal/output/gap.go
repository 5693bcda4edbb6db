package output

import (
	"errors"
	"io"
	"slices"
	"sync"

	"example.com/tpad.git/internal/buffer"
)

// FillGap makes the file a blockio.GapFiller. Only a file that appears whole takes bytes
// out of order, since after a failure its holes would pass for zeros.
func (f *File) FillGap(size int, fill func(io.WriterAt) error) error {
	if f.isDirect() {
		return errors.ErrUnsupported
	}
	if err := f.blocks.flush(); err != nil {
		return f.explain(err)
	}
	g := &gap{file: f, start: int64(f.blocks.total)}
	f.blocks.total += size
	if _, err := f.file.Seek(int64(size), io.SeekCurrent); err != nil {
		return f.explain(err)
	}
	if err := fill(g); err != nil {
		return err
	}
	for _, waiting := range g.waiting {
		if err := g.writeOut(waiting); err != nil {
			return err
		}
	}
	return nil
}

// A gap takes each byte of a stretch of a file once, in any order and from any goroutine.
// The ends of a write wait for their neighbours, so that most writes are aligned.
type gap struct {
	file  *File
	start int64

	mutex   sync.Mutex
	waiting []*fragment // oldest first
}

// A fragment is a stretch of one aligned block of the file.
type fragment struct {
	from, to int64
	memory   *buffer.Buffer // for the whole block
}

func (g *gap) WriteAt(p []byte, offset int64) (int, error) {
	from := g.start + offset
	headSize := min(len(p), int((blockSize-from%blockSize)%blockSize))
	tailStart := len(p) - (len(p)-headSize)%blockSize
	if err := g.writeFragment(p[:headSize], from); err != nil {
		return 0, err
	}
	if _, err := g.file.file.WriteAt(p[headSize:tailStart], from+int64(headSize)); err != nil {
		return 0, g.file.explain(err)
	}
	return len(p), g.writeFragment(p[tailStart:], from+int64(tailStart))
}

func (g *gap) writeFragment(p []byte, from int64) error {
	if len(p) == 0 {
		return nil
	}
	f := g.fragmentFor(from, from+int64(len(p)))
	copy(f.memory.Bytes()[from%blockSize:], p)
	if f.to-f.from < blockSize {
		f = g.hold(f)
	}
	if f == nil {
		return nil
	}
	return g.writeOut(f)
}

// fragmentFor returns a fragment that covers a stretch: a waiting one that it continues,
// or else a new one.
func (g *gap) fragmentFor(from, to int64) *fragment {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for i, f := range g.waiting {
		if f.from/blockSize == from/blockSize && (f.to == from || f.from == to) {
			g.waiting = slices.Delete(g.waiting, i, i+1)
			f.from, f.to = min(f.from, from), max(f.to, to)
			return f
		}
	}
	return &fragment{from, to, buffer.Borrow(blockSize)}
}

// hold keeps a fragment. If that makes too many, it returns the oldest.
func (g *gap) hold(f *fragment) *fragment {
	const mostWaiting = 4
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.waiting = append(g.waiting, f)
	if len(g.waiting) <= mostWaiting {
		return nil
	}
	oldest := g.waiting[0]
	g.waiting = slices.Delete(g.waiting, 0, 1)
	return oldest
}

func (g *gap) writeOut(f *fragment) error {
	defer f.memory.Release()
	_, err := g.file.file.WriteAt(f.memory.Bytes()[f.from%blockSize:][:f.to-f.from], f.from)
	return g.file.explain(err)
}
