package scratch

import (
	"errors"
	"io"
)

// A window reads a stream at any offset ahead, or a little way behind.
type window struct {
	stream io.Reader
	head   int    // bytes taken from the stream
	ring   []byte // the last of them: byte i is at i % len(ring)
}

func (w *window) ReadAt(p []byte, offset int64) (int, error) {
	from := int(offset)
	if from < w.head-len(w.ring) {
		return 0, errors.New("internal error: a stream was read further back than planned")
	}
	if from > w.head {
		if _, err := io.CopyN(w, w.stream, int64(from-w.head)); err != nil {
			return 0, err
		}
	}
	done := 0
	for behind := min(len(p), w.head-from); done < behind; {
		done += copy(p[done:behind], w.ring[(from+done)%len(w.ring):])
	}
	n, err := io.ReadFull(io.TeeReader(w.stream, w), p[done:])
	return done + n, err
}

// Write remembers bytes as they come off the stream.
func (w *window) Write(p []byte) (int, error) {
	for done := max(0, len(p)-len(w.ring)); done < len(p); {
		done += copy(w.ring[(w.head+done)%len(w.ring):], p[done:])
	}
	w.head += len(p)
	return len(p), nil
}
