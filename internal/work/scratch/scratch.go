// Package scratch gives a job room for what it must come back to: memory while the
// budget lasts, then temporary files that have no name and so cannot be left behind.
// Everything that it gives lasts until the scope closes.
package scratch

import (
	"bytes"
	"errors"
	"io"

	"example.com/tpad.git/internal/work"
)

// A Store is a fixed number of bytes that can be written and read back.
type Store interface {
	io.ReaderAt
	io.WriterAt
}

// New returns a store of the given size.
func New(scope *work.Scope, size int) (Store, error) {
	if scope.TakeScratch(size) {
		return make(memory, size), nil
	}
	return newFile(scope)
}

// Spool keeps all of a stream of unknown length.
func Spool(scope *work.Scope, r io.Reader) (*io.SectionReader, error) {
	// A growing buffer takes several times its final size.
	mostInMemory := scope.Budget().StoreBytes() / 4
	var head bytes.Buffer
	_, err := io.CopyN(&head, r, int64(mostInMemory)+1)
	ended := errors.Is(err, io.EOF)
	if err != nil && !ended {
		return nil, err
	}
	if ended && scope.TakeScratch(head.Len()) {
		return io.NewSectionReader(memory(head.Bytes()), 0, int64(head.Len())), nil
	}
	f, err := newFile(scope)
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(f, io.MultiReader(&head, r))
	return io.NewSectionReader(f, 0, size), err
}

// Rewindable gives access by offset to the next size bytes of a stream. Its user
// promises never to go more than lookback bytes behind the furthest byte it has read.
// If that much fits in memory, only that much is kept, and the scope gets one worker.
func Rewindable(scope *work.Scope, r io.Reader, size, lookback int) (io.ReaderAt, error) {
	if lookback < size && scope.TakeScratch(lookback) && scope.UseOneWorker() {
		return &window{stream: r, ring: make([]byte, lookback)}, nil
	}
	store, err := New(scope, size)
	if err != nil {
		return nil, err
	}
	_, err = io.CopyN(io.NewOffsetWriter(store, 0), r, int64(size))
	return store, err
}

type memory []byte

func (m memory) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(m).ReadAt(p, offset)
}

func (m memory) WriteAt(p []byte, offset int64) (int, error) { return copy(m[offset:], p), nil }

// HeldFrom makes memory a blockio.Holder.
func (m memory) HeldFrom(offset int64) []byte { return m[offset:] }
