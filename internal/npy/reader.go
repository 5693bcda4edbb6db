package npy

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
)

// A Reader reads the arrays that were saved one after another in a file or a
// stream. Its errors start with its name.
type Reader struct {
	Name string
	// Trailing counts the bytes after the last array, once Next has returned io.EOF.
	Trailing int
	// Headerless, if set, stands for the header of the first array, which then has none.
	Headerless *tensor.Meta

	file    *io.SectionReader // nil for a stream
	stream  io.Reader         // the file too, for reading headers
	head    []byte            // the first bytes of a file
	size    int               // of a stream, or unknownSize
	taken   int               // bytes read from a stream
	last    *Array
	drained Digest // of the bytes after a stream's last array
}

const unknownSize = -1

// NewFileReader reads from something that can seek.
func NewFileReader(name string, file *io.SectionReader) *Reader {
	return &Reader{Name: name, file: file, stream: file, size: int(file.Size())}
}

// NewStreamReader reads from a pipe.
func NewStreamReader(name string, stream io.Reader) *Reader {
	return &Reader{Name: name, stream: stream, size: unknownSize}
}

// Head is the first bytes of a file that OpenFile has opened.
func (r *Reader) Head() []byte { return r.head }

// Seekable reports whether arrays stay readable after the next call of Next.
func (r *Reader) Seekable() bool { return r.file != nil }

// Read takes bytes from the current position.
func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.stream.Read(p)
	r.taken += n
	return n, err
}

// An Array is one array of a Reader.
type Array struct {
	Header
	Name   string // the reader's, with [i] from the second array on
	Index  int
	reader *Reader
	start  int // of its data in the reader
}

// Next moves to the next array, checking that the previous one was whole. After
// the last it returns io.EOF; a file with no array at all is an error.
func (r *Reader) Next() (*Array, error) {
	a := &Array{Name: r.Name, reader: r}
	if r.last != nil {
		if err := r.last.Skip(); err != nil {
			return nil, err
		}
		a.Index = r.last.Index + 1
		a.Name = fmt.Sprintf("%s[%d]", r.Name, a.Index)
	}
	start := r.taken
	var err error
	var headerBytes bytes.Buffer
	a.Header, err = r.nextHeader(&headerBytes)
	switch {
	case r.last != nil && (err == io.EOF || err == errNoMagic):
		return nil, r.finish(start, &headerBytes)
	case err == io.EOF:
		return nil, fmt.Errorf("%s: it is empty, not a .npy file", a.Name)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", a.Name, err)
	}
	a.start, r.last = r.taken, a
	if r.size != unknownSize && r.size-a.start < a.Bytes() {
		return nil, a.truncated(r.size - a.start)
	}
	return a, nil
}

// nextHeader also copies the bytes that it reads to seen, since they may be no header.
func (r *Reader) nextHeader(seen io.Writer) (Header, error) {
	if r.Headerless != nil && r.last == nil {
		return Header{Meta: *r.Headerless, Declared: r.Headerless.Order}, nil
	}
	return ReadHeader(io.TeeReader(r, seen))
}

// finish notes the bytes after the last array, of which some have been read already. It
// reads a stream to its end, where an archive checks its CRC.
func (r *Reader) finish(end int, alreadyRead io.Reader) error {
	if r.file == nil {
		digest, err := digestOf(r.Name, io.MultiReader(alreadyRead, r))
		if err != nil {
			return err
		}
		r.drained = digest
	}
	r.Trailing = max(r.taken, r.size) - end
	return io.EOF
}

// EndsFile reports whether the array is known, without reading it, to end where its file does.
func (a *Array) EndsFile() bool { return a.start+a.Bytes() == a.reader.size }

// Skip passes over what is left of the array's data.
func (a *Array) Skip() error {
	r := a.reader
	left := a.Bytes() - (r.taken - a.start)
	if r.file == nil {
		_, err := io.CopyN(io.Discard, (*arrayData)(a), int64(left))
		return err
	}
	r.taken += left
	_, err := r.stream.(io.Seeker).Seek(int64(r.taken), io.SeekStart)
	return err
}

// Cells returns the array's values. Those of a stream can be opened once, and only
// before the reader moves on.
func (a *Array) Cells() tensor.Array {
	if a.reader.Seekable() {
		return blockio.FromFile(a.Meta, (*arrayData)(a))
	}
	return blockio.FromStream(a.Meta, (*arrayData)(a))
}

func (a *Array) truncated(have int) error {
	err := fmt.Errorf("%s: truncated: the header promises %d bytes of data, but there are %d", a.Name, a.Bytes(), have)
	if have == 0 && a.reader.size == unknownSize {
		// np.save fails on a buffered pipe once the header is out.
		return fmt.Errorf("%w; to write to a pipe from Python, use np.save(types.SimpleNamespace(write=sys.stdout.buffer.write), a)", err)
	}
	return err
}

// arrayData is an array's bytes, with errors that say what was being read.
type arrayData Array

func (d *arrayData) Read(p []byte) (int, error) {
	n, err := d.reader.Read(p)
	have := d.reader.taken - d.start
	if err == io.EOF && have == d.Bytes() {
		return n, nil
	}
	return n, d.explain(err, have)
}

func (d *arrayData) ReadAt(p []byte, offset int64) (int, error) {
	n, err := d.reader.file.ReadAt(p, int64(d.start)+offset)
	if n == len(p) {
		return n, nil
	}
	return n, d.explain(err, int(offset)+n)
}

func (d *arrayData) explain(err error, have int) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.EOF):
		return (*Array)(d).truncated(have)
	}
	return fmt.Errorf("%s: %w", d.Name, err)
}
