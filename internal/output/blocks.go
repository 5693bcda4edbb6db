package output

import (
	"io"

	"example.com/tpad.git/internal/buffer"
)

// blockSize is the alignment of writes to a file. The page cache takes aligned
// writes in large pieces, which is markedly faster.
const blockSize = 128 << 10

// A blockWriter gathers small writes and, if aligned, ends all but the last on a
// block boundary. Large writes pass through uncopied but for their ends.
type blockWriter struct {
	w       io.Writer
	aligned bool
	pending []byte         // the start of the next block
	memory  *buffer.Buffer // that holds it
	total   int            // bytes accepted
}

func (b *blockWriter) Write(p []byte) (int, error) {
	size := len(p)
	b.total += size
	if len(b.pending) > 0 {
		n := min(len(p), blockSize-len(b.pending))
		b.pending = append(b.pending, p[:n]...)
		p = p[n:]
		if len(b.pending) < blockSize {
			return size, nil
		}
		if err := b.flush(); err != nil {
			return 0, err
		}
	}
	if len(p) >= blockSize {
		n := len(p)
		if b.aligned {
			n -= n % blockSize
		}
		if _, err := b.w.Write(p[:n]); err != nil {
			return 0, err
		}
		p = p[n:]
	}
	if len(p) > 0 {
		b.memory = buffer.Borrow(blockSize)
		b.pending = append(b.memory.Bytes()[:0], p...)
	}
	return size, nil
}

func (b *blockWriter) flush() error {
	if len(b.pending) == 0 {
		return nil
	}
	_, err := b.w.Write(b.pending)
	b.memory.Release()
	b.pending = nil
	return err
}
