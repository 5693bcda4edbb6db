package scratch

import (
	"errors"
	"io"
)

// A window reads a stream at any offset ahead, or a little way behind.
type window struct {
	stream io.Reader
	taken  int    // bytes read from the stream so far
	ring   []byte // the last of them: byte i is at i % len(ring)
}

func (w *window) ReadAt(p []byte, offset int64) (int, error) {
	from := int(offset)
	if from < w.taken-len(w.ring) {
		return 0, errors.New("internal error: a stream was read further back than planned")
	}
	if from > w.taken {
		if _, err := io.CopyN(w, w.stream, int64(from-w.taken)); err != nil {
			return 0, err
		}
	}
	remembered := min(len(p), w.taken-from)
	done := 0
	for done < remembered {
		done += copy(p[done:remembered], w.ring[(from+done)%len(w.ring):])
	}
	fresh, err := io.ReadFull(io.TeeReader(w.stream, w), p[remembered:])
	return remembered + fresh, err
}

// Write remembers bytes as they come off the stream.
func (w *window) Write(p []byte) (int, error) {
	done := max(0, len(p)-len(w.ring)) // earlier bytes would be overwritten at once
	for done < len(p) {
		done += copy(w.ring[(w.taken+done)%len(w.ring):], p[done:])
	}
	w.taken += len(p)
	return len(p), nil
}
