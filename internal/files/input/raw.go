package input

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// A rawPath is FILE:DTYPE:SHAPE, which names a headerless file.
type rawPath struct{ file, dtype, shape string }

// key is the name of the archive member that the path could also mean.
func (p rawPath) key() string { return p.dtype + ":" + p.shape }

// raw returns the parts of a path that IsRaw.
func (p Path) raw() rawPath {
	dtype, shape, _ := strings.Cut(p.Key(), ":")
	return rawPath{p.File(), dtype, shape}
}

// splitRaw tells FILE:DTYPE:SHAPE from an archive member with such a name. A
// misspelled DTYPE or SHAPE counts where no member can be meant, so that it gets its own error.
func splitRaw(path string) (p rawPath, isRaw bool) {
	volume := volumeOf(path)
	parts := strings.Split(path[len(volume):], ":")
	n := len(parts)
	if n < 3 {
		return p, false
	}
	p = rawPath{volume + strings.Join(parts[:n-2], ":"), parts[n-2], parts[n-1]}
	_, err := p.meta()
	isWellFormed := err == nil
	info, err := os.Stat(p.file)
	switch {
	case p.file == Stdin:
		return p, isWellFormed
	case err != nil:
		isMember := archiveOf(path) != path
		return p, isWellFormed && !isMember
	case !info.Mode().IsRegular(): // looking into a pipe would use it up
		return p, isWellFormed
	}
	file, err := os.Open(p.file)
	if err != nil {
		return p, isWellFormed
	}
	defer file.Close()
	data := io.NewSectionReader(file, 0, info.Size())
	if !isWellFormed {
		return p, !mayBeArchive(data)
	}
	return p, findKey(p.file, data, p.key()) == nil
}

// mayBeArchive reports whether a file starts as a .npz does, or is compressed.
func mayBeArchive(file io.ReaderAt) bool {
	var lead [leadBytes]byte
	n, _ := file.ReadAt(lead[:], 0)
	return npy.IsArchive(lead[:min(n, archiveLeadBytes)]) || compressorOf(lead[:n]) != ""
}

// findKey returns a file's member with this key, or nil if it has none or is no archive.
func findKey(name string, file *io.SectionReader, key string) *npy.Member {
	_, archive, err := npy.OpenFile(name, file)
	if err != nil || archive == nil {
		return nil
	}
	member, _ := archive.Member(key)
	return member
}

func (p rawPath) meta() (tensor.Meta, error) {
	d, err := npy.ParseType(strings.TrimSpace(p.dtype))
	if err != nil {
		return tensor.Meta{}, fmt.Errorf("%w; in FILE:DTYPE:SHAPE, DTYPE is a name such as float32 or bfloat16, or a code such as f4", err)
	}
	shape, ok := parseRawShape(p.shape)
	if !ok {
		return tensor.Meta{}, fmt.Errorf("bad shape %.40q; in FILE:DTYPE:SHAPE, SHAPE is lengths such as 2x3x4, or () for a scalar", p.shape)
	}
	_, err = shape.Bytes(d.Size)
	return tensor.Meta{DType: d, Shape: shape}, err
}

// parseRawShape reads 2x3x4, or a shape as Python prints it.
func parseRawShape(text string) (shape tensor.Shape, ok bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "()" {
		return tensor.Shape{}, true
	}
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = strings.TrimSuffix(text[1:len(text)-1], ",")
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(text, "x", ","), ",") {
		length, err := strconv.Atoi(strings.TrimSpace(entry))
		if err != nil || length < 0 {
			return nil, false
		}
		shape = append(shape, length)
	}
	return shape, true
}

// A RawSizeError says that a headerless input is not the size of the array that it should hold.
type RawSizeError struct {
	Meta      tensor.Meta
	Got, Want int  // bytes
	AtLeast   bool // the input is a stream that goes on past Got
}

func (e *RawSizeError) Error() string {
	got := strconv.Itoa(e.Got)
	if e.AtLeast {
		got = "at least " + got
	}
	return fmt.Sprintf("its size in bytes is %s, but %v of shape %v takes %d", got, e.Meta.DType, e.Meta.Shape, e.Want)
}

// OpenRaw opens a headerless file, or standard input, that holds the cells of one array as
// meta lays them out. A wrong size is a *RawSizeError, which a pipe gives only as it is read.
func (o *Opener) OpenRaw(scope *work.Scope, path Path, meta tensor.Meta) (*Input, error) {
	in, data, err := o.openBytes(scope, path.String())
	if err != nil {
		return nil, err
	}
	return in, in.readRaw(data, meta)
}

// openRawPath opens FILE:DTYPE:SHAPE. A piped archive can only now be searched for such a member.
func (o *Opener) openRawPath(scope *work.Scope, p rawPath) (*Input, error) {
	meta, err := p.meta()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.file, err)
	}
	in, data, err := o.openBytes(scope, p.file)
	if err != nil {
		return nil, err
	}
	if stream, ok := data.(*bufio.Reader); ok {
		if lead, _ := stream.Peek(archiveLeadBytes); npy.IsArchive(lead) {
			data, err = scratch.Spool(scope, stream)
			if err != nil {
				return nil, describe(in.Name, err)
			}
		}
	}
	if file, ok := data.(*io.SectionReader); ok {
		if member := findKey(in.Name, file, p.key()); member != nil {
			return in.Of(member), nil
		}
	}
	return in, in.readRaw(data, meta)
}

// openBytes gives a regular file as an *io.SectionReader, and any other as a *bufio.Reader.
func (o *Opener) openBytes(scope *work.Scope, path string) (*Input, io.Reader, error) {
	in, file, err := o.openFile(scope, path)
	if err != nil {
		return nil, nil, err
	}
	if in.hasOffsets() {
		return in, in.section(file), nil
	}
	if err := in.prepareStream(file); err != nil {
		return nil, nil, err
	}
	return in, bufio.NewReader(file), nil
}

func (in *Input) readRaw(data io.Reader, meta tensor.Meta) error {
	switch data := data.(type) {
	case *bufio.Reader:
		in.reader = npy.NewStreamReader(in.Name, &rawStream{source: data, meta: meta})
	case *io.SectionReader:
		if size := int(data.Size()); size != meta.Bytes() {
			return describe(in.Name, &RawSizeError{Meta: meta, Got: size, Want: meta.Bytes()})
		}
		in.reader = npy.NewFileReader(in.Name, data)
	}
	in.reader.Headerless = &meta
	return nil
}

// A rawStream withholds an array's last bytes unless the stream ends with them. Data of
// another size then never reaches a pipe as a whole array.
type rawStream struct {
	source *bufio.Reader
	meta   tensor.Meta
	taken  int
	err    error
}

func (s *rawStream) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	left := s.meta.Bytes() - s.taken
	n, err := s.source.Read(p[:min(len(p), left)])
	s.taken += n
	if n < left && err != io.EOF {
		return n, err
	}
	s.err = s.checkSize()
	if s.err != nil {
		return 0, s.err
	}
	s.err = io.EOF
	return n, nil
}

// checkSize reads the stream to its end, or gives up on one that may have none.
func (s *rawStream) checkSize() error {
	const mostExcess = 1 << 30
	excess, err := s.source.Discard(mostExcess)
	if err != nil && err != io.EOF {
		return err
	}
	if size := s.taken + excess; size != s.meta.Bytes() {
		return &RawSizeError{Meta: s.meta, Got: size, Want: s.meta.Bytes(), AtLeast: err == nil}
	}
	return nil
}
