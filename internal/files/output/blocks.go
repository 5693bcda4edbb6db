package output

import (
	"os"

	"example.com/tpad.git/internal/work/buffer"
)

// blockSize is the alignment of writes to a file. The page cache takes aligned
// writes in large pieces, which is markedly faster.
const blockSize = 128 << 10

// longestWrite is the most that goes to a file in one call. Longer writes were measured to be
// slower: the kernel spends more time on getting pages for them.
const longestWrite = 2 * blockSize

// A blockWriter gathers small writes and, if aligned, ends all but the last on a
// block boundary. Large writes pass through uncopied but for their ends.
type blockWriter struct {
	w       *os.File
	aligned bool
	pending []byte         // the start of the next block
	memory  *buffer.Buffer // that holds it
	total   int            // bytes accepted
}

func (b *blockWriter) Write(p []byte) (int, error) {
	size := len(p)
	b.total += size
	for ready := len(b.pending) + len(p); ready >= blockSize; ready = len(p) {
		if b.aligned {
			ready = min(ready-ready%blockSize, longestWrite)
		}
		n := ready - len(b.pending)
		if err := writeBoth(b.w, b.pending, p[:n]); err != nil {
			return 0, err
		}
		b.pending, p = b.pending[:0], p[n:]
	}
	if b.memory == nil && len(p) > 0 {
		b.memory = buffer.Borrow(blockSize)
		b.pending = b.memory.Bytes()[:0]
	}
	b.pending = append(b.pending, p...)
	return size, nil
}

// writeBoth writes two slices, with one system call if it can.
func writeBoth(f *os.File, first, second []byte) error {
	done := writeGathered(f, first, second)
	for _, part := range [][]byte{first, second} {
		// What that call left is written the plain way, which explains any failure.
		if done < len(part) {
			if _, err := f.Write(part[done:]); err != nil {
				return err
			}
		}
		done = max(done-len(part), 0)
	}
	return nil
}

func (b *blockWriter) flush() error {
	if b.memory == nil {
		return nil
	}
	err := writeBoth(b.w, b.pending, nil)
	b.memory.Release()
	b.memory, b.pending = nil, nil
	return err
}
