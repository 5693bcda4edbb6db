package npy

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// A decompressor of bzip2 or Zstandard takes megabytes, so not every open member can have
// one. Nor can a member wait for another to end, as a comparison reads two at once. So two
// members at a time keep one, and all others borrow a third for as long as one call takes.
const (
	mostKept      = 2
	largestWindow = 8 << 20  // of Zstandard, which is that of its level 19
	headBytes     = 64 << 10 // enough for a caller that wants only a header
)

var (
	kept      = make(chan struct{}, mostKept)
	borrowing sync.Mutex
	borrowed  decompressor

	errNoDecompressor = errors.New("tpad cannot decompress it")
)

type decompressor struct{ zstd *zstd.Decoder }

// start reads data from its beginning, and ends any earlier reading.
func (d *decompressor) start(method uint16, data *io.SectionReader) io.Reader {
	compressed := bufio.NewReaderSize(io.NewSectionReader(data, 0, data.Size()), 32<<10)
	if method == methodBzip2 {
		return bzip2.NewReader(compressed)
	}
	if d.zstd == nil { // only bad options fail
		d.zstd, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(largestWindow))
	}
	_ = d.zstd.Reset(compressed) // only a closed decoder fails
	return d.zstd
}

// A heavyReader decompresses a member: first its head alone, and the rest if that is asked for.
type heavyReader struct {
	method uint16
	data   *io.SectionReader
	size   int64

	head    *bytes.Reader
	rest    io.Reader
	release func() // frees what rest holds
}

// newHeavyReader fails only with errNoDecompressor.
func newHeavyReader(method uint16, data *io.SectionReader, size int64) (*heavyReader, error) {
	switch {
	case method != methodBzip2 && method != methodZstd:
		return nil, fmt.Errorf("%w: its zip method is %d, not deflate, bzip2 or Zstandard", errNoDecompressor, method)
	case method == methodZstd && zstdWindow(data) > largestWindow:
		return nil, fmt.Errorf("%w: its Zstandard window is over %d MiB", errNoDecompressor, largestWindow>>20)
	}
	return &heavyReader{method: method, data: data, size: size, release: func() {}}, nil
}

// zstdWindow is how far back the first frame may refer. Damage is left for decompression to find.
func zstdWindow(data *io.SectionReader) uint64 {
	var lead [zstd.HeaderMaxSize]byte
	n, _ := data.ReadAt(lead[:], 0)
	var header zstd.Header
	_ = header.Decode(lead[:n])
	if header.SingleSegment {
		return header.FrameContentSize
	}
	return header.WindowSize
}

func (r *heavyReader) Read(p []byte) (int, error) {
	if r.head == nil {
		if err := r.readHead(); err != nil {
			return 0, err
		}
	}
	if r.head.Len() > 0 || r.head.Size() < headBytes {
		return r.head.Read(p)
	}
	if r.rest == nil {
		if err := r.openRest(); err != nil {
			return 0, err
		}
	}
	return r.rest.Read(p)
}

func (r *heavyReader) readHead() error {
	borrowing.Lock()
	defer borrowing.Unlock()
	head, err := io.ReadAll(io.LimitReader(borrowed.start(r.method, r.data), headBytes))
	r.head = bytes.NewReader(head)
	return err
}

func (r *heavyReader) openRest() (err error) {
	select {
	case kept <- struct{}{}:
		r.release = func() { <-kept }
		r.rest = new(decompressor).start(r.method, r.data)
	default:
		r.rest, err = r.spool()
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, r.rest, headBytes)
	}
	return err
}

// spool decompresses the member into a temporary file.
func (r *heavyReader) spool() (io.Reader, error) {
	borrowing.Lock()
	defer borrowing.Unlock()
	scope := work.NewScope(context.Background(), work.Budget{})
	r.release = scope.Close
	return scratch.Spool(scope, io.LimitReader(borrowed.start(r.method, r.data), r.size+1)) // one more byte shows a wrong size
}

func (r *heavyReader) Close() error {
	r.release()
	r.rest = nil
	return nil
}
