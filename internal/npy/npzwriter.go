package npy

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
)

// An ArchiveWriter writes a .npz file. Where it can go back to a header, stored
// members give the very bytes of np.savez, which has no real date in them.
type ArchiveWriter struct {
	out      countingWriter
	patch    io.WriterAt
	deflater *flate.Writer // large, so the members take turns with one; nil to store them
	entries  []entry
}

// NewArchiveWriter starts an archive whose members are stored or deflated. patch
// overwrites what w has taken. If it is nil, sizes and CRCs follow the members instead.
func NewArchiveWriter(w io.Writer, patch io.WriterAt, compress bool) *ArchiveWriter {
	a := &ArchiveWriter{out: countingWriter{w: w}, patch: patch}
	if compress {
		a.deflater, _ = flate.NewWriter(nil, flate.DefaultCompression) // only a bad level fails
	}
	return a
}

// Add adds a member with the name of m, and has write supply its content. An array's
// header must come in one piece.
func (a *ArchiveWriter) Add(m *Member, write func(io.Writer) error) error {
	e, err := a.newEntry(m)
	if err != nil {
		return err
	}
	content := &memberWriter{archive: a, entry: e, likelySize: m.size}
	if err := write(content); err != nil {
		return err
	}
	return content.finish()
}

// Copy adds m unchanged, checking its CRC if tpad can decompress it. One that is compressed
// stays so, and one that is not is deflated if the archive's members are.
func (a *ArchiveWriter) Copy(m *Member) error {
	stream, err := m.open()
	if errors.Is(err, errNoDecompressor) {
		stream, err = bufio.NewReader(strings.NewReader("")), nil // there is nothing to check
	}
	if err != nil {
		return err
	}
	if m.method == methodStore && a.deflater != nil && !m.isFolder() {
		err = a.Add(m, func(w io.Writer) error {
			_, err := io.Copy(w, stream)
			return err
		})
	} else {
		err = a.copyAsStored(m, stream)
	}
	if err != nil {
		return fmt.Errorf("copying %s: %w", m.Name(), err)
	}
	return nil
}

// copyAsStored copies the bytes that m has in its archive. content is m, inflated.
func (a *ArchiveWriter) copyAsStored(m *Member, content io.Reader) error {
	e, err := a.newEntry(m)
	if err != nil {
		return err
	}
	e.method, e.crc, e.size, e.stored = m.method, m.crc, m.size, m.stored
	stored := content
	if m.method != methodStore {
		e.flags |= m.flags & methodFlags
		if _, err := io.Copy(io.Discard, content); err != nil {
			return err
		}
		stored, err = m.data()
		if err != nil {
			return err
		}
	}
	if _, err := a.out.Write(e.localHeader()); err != nil {
		return err
	}
	a.entries = append(a.entries, e)
	n, err := io.Copy(&a.out, stored)
	if err == nil && n != e.stored {
		return io.ErrUnexpectedEOF
	}
	return err
}

// newEntry starts the entry of a member that is named like m. The name is written in
// UTF-8, which every reader takes, and so that NumPy reads it as before.
func (a *ArchiveWriter) newEntry(m *Member) (entry, error) {
	e := entry{name: m.name, offset: a.out.count}
	if isASCII(m.name) {
		return e, nil
	}
	if raw := m.rawName(); m.flags&utf8Flag == 0 && utf8.ValidString(raw) {
		e.name = raw // UTF-8 already, though not marked so
		return e, nil
	}
	if len(e.name) > math.MaxUint16 {
		return e, fmt.Errorf("%s: a member's name is too long to be written in UTF-8", m.archive.Name)
	}
	e.flags = utf8Flag
	return e, nil
}

// Close writes the archive's directory.
func (a *ArchiveWriter) Close() error {
	start := a.out.count
	for _, e := range a.entries {
		if _, err := a.out.Write(e.directoryEntry()); err != nil {
			return err
		}
	}
	_, err := a.out.Write(endRecords(len(a.entries), start, a.out.count-start))
	return err
}

type countingWriter struct {
	w     io.Writer
	count int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.w.Write(p)
	c.count += int64(n)
	return n, err
}
