// Package scratch lends a job room for what it must come back to: memory while
// that lasts, then temporary files that have no name and so cannot be left behind.
package scratch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/tpad.git/internal/tensor"
)

// A Space is one job's room. It is not safe for concurrent use; its stores are.
type Space struct {
	Dir    func() string // where files go; nil or empty means the system's temporary folder
	Memory int           // bytes still to lend
	files  []*os.File
}

// New returns a store that lasts until the space is closed.
func (s *Space) New(size int) (tensor.Store, error) {
	if s.take(size) {
		return make(memory, size), nil
	}
	return s.newFile()
}

func (s *Space) take(size int) bool {
	if size > s.Memory {
		return false
	}
	s.Memory -= size
	return true
}

func (s *Space) newFile() (*os.File, error) {
	dir := ""
	if s.Dir != nil {
		dir = s.Dir()
	}
	f, err := os.CreateTemp(dir, ".tpad-*.tmp")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file: %w", err)
	}
	_ = os.Remove(f.Name()) // Windows refuses while it is open, so Close tries again
	s.files = append(s.files, f)
	return f, nil
}

// Close frees every store.
func (s *Space) Close() {
	for _, f := range s.files {
		_ = f.Close()
		_ = os.Remove(f.Name())
	}
	s.files = nil
}

// Spool keeps all of a stream of unknown length.
func (s *Space) Spool(r io.Reader) (*io.SectionReader, error) {
	var head bytes.Buffer
	_, err := io.CopyN(&head, r, int64(s.Memory/4)+1) // the buffer grows by doubling
	if errors.Is(err, io.EOF) && s.take(head.Len()) {
		return io.NewSectionReader(memory(head.Bytes()), 0, int64(head.Len())), nil
	}
	if err != nil {
		return nil, err
	}
	f, err := s.newFile()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(f, io.MultiReader(&head, r))
	return io.NewSectionReader(f, 0, size), err
}

// Rewindable gives random access to the next size bytes of a stream, for a reader
// that never goes more than lookback bytes behind the furthest it has read. If
// that fits in memory the result is sequential: a window that slides along.
func (s *Space) Rewindable(r io.Reader, size, lookback int) (file io.ReaderAt, sequential bool, err error) {
	if lookback < size && s.take(lookback) {
		return &window{stream: r, ring: make([]byte, lookback)}, true, nil
	}
	store, err := s.New(size)
	if err != nil {
		return nil, false, err
	}
	_, err = io.CopyN(io.NewOffsetWriter(store, 0), r, int64(size))
	return store, false, err
}

type memory []byte

func (m memory) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(m).ReadAt(p, offset)
}

func (m memory) WriteAt(p []byte, offset int64) (int, error) { return copy(m[offset:], p), nil }
