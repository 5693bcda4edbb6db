package npy

import (
	"fmt"
	"hash/maphash"
	"io"
	"sync"

	"example.com/tpad.git/internal/work/buffer"
)

// A Digest stands for bytes that are not an array, so that they can be compared without
// being kept. Within one process, equal digests mean equal bytes but for one chance in 2^64.
type Digest struct {
	Size int
	hash uint64
}

var digestSeed = sync.OnceValue(maphash.MakeSeed)

func digestOf(name string, r io.Reader) (Digest, error) {
	var hash maphash.Hash
	hash.SetSeed(digestSeed())
	memory := buffer.Borrow(32 << 10)
	defer memory.Release()
	size, err := io.CopyBuffer(&hash, struct{ io.Reader }{r}, memory.Bytes()) // hiding WriteTo makes it use this buffer
	if err != nil {
		return Digest{}, fmt.Errorf("%s: %w", name, err)
	}
	return Digest{int(size), hash.Sum64()}, nil
}

// Digest reads all of a member.
func (m *Member) Digest() (Digest, error) {
	stream, err := m.open()
	if err != nil {
		return Digest{}, err
	}
	return digestOf(m.Name(), stream)
}

// TrailingDigest is that of the bytes after the last array, once Next has returned io.EOF.
func (r *Reader) TrailingDigest() (Digest, error) {
	if r.file == nil {
		return r.drained, nil
	}
	return digestOf(r.Name, io.NewSectionReader(r.file, r.file.Size()-int64(r.Trailing), int64(r.Trailing)))
}
