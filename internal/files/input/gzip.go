package input

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const (
	leadBytes        = 6 // enough to tell every compressor
	archiveLeadBytes = 4 // what npy.IsArchive takes
)

// compressorOf names the program that makes files which start so, or returns "".
func compressorOf(lead []byte) string {
	for _, c := range []struct{ magic, program string }{
		{"\x1f\x8b", "gzip"},
		{"BZh", "bzip2"},
		{"\xfd7zXZ\x00", "xz"},
		{"\x28\xb5\x2f\xfd", "zstd"},
		{"\x04\x22\x4d\x18", "lz4"},
		{"\x02\x21\x4c\x18", "lz4"}, // its legacy format
	} {
		if bytes.HasPrefix(lead, []byte(c.magic)) {
			return c.program
		}
	}
	return ""
}

// decompressed inflates a gzipped stream, refuses one that another program compressed,
// and returns any other as it is.
func decompressed(stream *bufio.Reader) (*bufio.Reader, error) {
	lead, _ := stream.Peek(leadBytes)
	switch program := compressorOf(lead); program {
	case "":
		return stream, nil
	case "gzip":
		inflated, err := gzip.NewReader(stream)
		if err != nil {
			return nil, badGzip(err)
		}
		return bufio.NewReader(&gzipStream{inflated: bufio.NewReader(inflated)}), nil
	default:
		return nil, fmt.Errorf("it is compressed with %s; pipe it through %[1]s -dc, and give - as the input", program)
	}
}

// badGzip does not wrap the error, which must not be taken for the end of the arrays.
func badGzip(err error) error { return fmt.Errorf("truncated or damaged gzip data: %v", err) }

// A gzipStream looks one byte ahead, and so withholds the last bytes unless the CRC
// after them is right. Damaged data then never reaches a pipe as a whole array.
type gzipStream struct {
	inflated *bufio.Reader
	err      error
}

func (s *gzipStream) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.inflated.Read(p)
	if err == nil {
		_, err = s.inflated.Peek(1)
	}
	if err != nil && err != io.EOF {
		s.err = badGzip(err)
		return 0, s.err
	}
	s.err = err
	if n == 0 {
		return 0, err
	}
	return n, nil
}

// PlainName takes .gz off a name that ends in .npy.gz.
func PlainName(name string) string {
	plain := strings.TrimSuffix(name, ".gz")
	if strings.EqualFold(filepath.Ext(plain), ".npy") {
		return plain
	}
	return name
}

// PlainNames applies PlainName to a list, in place.
func PlainNames(names []string) []string {
	for i, name := range names {
		names[i] = PlainName(name)
	}
	return names
}

// PlainOrGzipped returns the path of the file in a folder that has a plain name.
func PlainOrGzipped(folder, name string) Path {
	path := Join(folder, name)
	if !exists(path) && exists(path+".gz") {
		return FilePath(path + ".gz")
	}
	return FilePath(path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
