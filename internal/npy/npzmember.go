package npy

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"
)

// A Member is one file of an archive. Its key is only ever a name, never a path.
// It fits in 64 bytes, as an archive may have very many.
type Member struct {
	entry
	archive   *Archive
	place     uint32 // of its entry in the directory
	keyIsName bool   // its name without .npy is taken
}

// Key is the member's name as np.load knows it: as a rule, without .npy.
func (m *Member) Key() string {
	if m.keyIsName {
		return m.name
	}
	return strings.TrimSuffix(m.name, ".npy")
}

// Name is how a user names the member: FILE.npz:KEY.
func (m *Member) Name() string { return m.archive.Name + ":" + m.Key() }

// Size is the member's size once inflated.
func (m *Member) Size() int { return int(m.size) }

// StoredSize is the room that the member takes in its archive.
func (m *Member) StoredSize() int { return int(min(m.stored, m.archive.file.Size())) }

// IsArray tells arrays from the other files that an archive may carry. What is named
// .npy or cannot be read counts as an array, so that its fault is reported. The
// exceptions are the AppleDouble file ._a.npy, in which macOS keeps a.npy's attributes,
// and a file with another suffix that tpad has no decompressor for.
func (m *Member) IsArray() bool {
	namedNpy := strings.HasSuffix(m.name, ".npy")
	if namedNpy && !strings.HasPrefix(path.Base(m.name), "._") {
		return true
	}
	stream, err := m.open()
	if errors.Is(err, errNoDecompressor) {
		return !m.isFolder() && path.Ext(m.name) == ""
	}
	if err != nil {
		return true
	}
	lead, err := stream.Peek(len(magic))
	if err != nil && err != io.EOF {
		return true
	}
	if namedNpy {
		return !strings.HasPrefix(string(lead), AppleDoubleMagic)
	}
	return string(lead) == magic
}

// data checks the member's local header, and returns the bytes that it stands before.
func (m *Member) data() (*io.SectionReader, error) {
	if m.flags&encryptedFlag != 0 {
		return nil, fmt.Errorf("%s: it is encrypted; unpack the archive with its password", m.Name())
	}
	start, err := m.skipLocalHeader()
	if err == nil && m.stored > m.archive.directory.start-start {
		err = errors.New("it runs into the archive's directory")
	}
	if err == nil && m.method == methodStore && m.stored != m.size {
		err = errors.New("it is not compressed, but has two sizes")
	}
	if err != nil {
		return nil, m.damaged(err)
	}
	return io.NewSectionReader(m.archive.file, start, m.stored), nil
}

func (m *Member) damaged(err error) error { return fmt.Errorf("%s: damaged member: %v", m.Name(), err) }

// skipLocalHeader returns where the member's data starts.
func (m *Member) skipLocalHeader() (int64, error) {
	var fixed [localLength]byte
	if _, err := m.archive.file.ReadAt(fixed[:], m.offset); err != nil {
		return 0, err
	}
	if !hasSignature(fixed[:], localSignature) {
		return 0, errors.New("its header is not where the directory says")
	}
	raw := make([]byte, little.Uint16(fixed[26:]))
	if _, err := m.archive.file.ReadAt(raw, m.offset+localLength); err != nil {
		return 0, err
	}
	want, err := m.legacyName()
	if err != nil {
		return 0, err
	}
	// Readers that go by the headers would take it for another array.
	if name := decodeName(raw, little.Uint16(fixed[6:])); name != want {
		return 0, fmt.Errorf("the directory names it %q, but its header %.200q", want, name)
	}
	extraLength := int64(little.Uint16(fixed[28:]))
	return m.offset + localLength + int64(len(raw)) + extraLength, nil
}

// legacyName is the name that the member's local header must have.
func (m *Member) legacyName() (string, error) {
	if !m.isRenamed() {
		return m.name, nil
	}
	return m.archive.directory.legacyNameAt(m.archive.file, m.place)
}

func (m *Member) isRenamed() bool { return m.flags&renamedFlag != 0 }

func (m *Member) open() (*bufio.Reader, error) {
	data, err := m.data()
	if err != nil {
		return nil, err
	}
	var content io.ReadCloser
	switch {
	case m.method != methodStore && m.method != methodDeflate:
		content, err = newHeavyReader(m.method, data, m.size)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; save it again with np.savez_compressed", m.Name(), err)
		}
	case m.archive.npz != nil && !m.isFolder(): // npyio does not read a folder's entry
		content, err = m.archive.npz.Open(m.rawName())
		if err != nil {
			return nil, m.damaged(err)
		}
	case m.method == methodDeflate:
		content = newInflater(data)
	default:
		content = io.NopCloser(data)
	}
	const largestBuffer = 4096
	stream := &memberStream{content: content, left: m.size, wantCRC: m.crc}
	return bufio.NewReaderSize(stream, min(m.Size(), largestBuffer)), nil
}

// Open streams the member and checks its CRC.
func (m *Member) Open() (*Reader, error) {
	stream, err := m.open()
	if err != nil {
		return nil, err
	}
	return &Reader{Name: m.Name(), stream: stream, size: m.Size()}, nil
}

// Skim is Open for a caller that wants only a few cells. A large uncompressed member
// is then read in place. Its CRC is not checked, because that would read all of it.
func (m *Member) Skim() (*Reader, error) {
	const large = 64 << 20
	if m.Size() < large {
		return m.Open()
	}
	return m.OpenInPlace()
}

// A memberStream withholds a member's last bytes unless its size and CRC are right, so
// that damaged data never reaches a pipe as a whole array.
type memberStream struct {
	content      io.ReadCloser
	left         int64
	crc, wantCRC uint32
	err          error // once it is set, content is closed
}

func (s *memberStream) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.content.Read(p[:min(int64(len(p)), s.left)])
	s.left -= int64(n)
	s.crc = crc32.Update(s.crc, crc32.IEEETable, p[:n])
	if err == nil && s.left > 0 {
		return n, nil
	}
	if err == nil || err == io.EOF {
		err = s.checkEnd()
	}
	_ = s.content.Close()
	if _, isSystems := errors.AsType[*fs.PathError](err); isSystems {
		s.err = err
		return 0, s.err
	}
	if err != nil {
		s.err = fmt.Errorf("damaged member (its CRC or compression is wrong): %v", err)
		return 0, s.err
	}
	s.err = io.EOF
	if n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (s *memberStream) checkEnd() error {
	surplus, err := io.ReadFull(s.content, make([]byte, 1))
	switch {
	case surplus > 0 || s.left > 0:
		return errors.New("its size is not what the directory says")
	case err != io.EOF:
		return err
	case s.crc != s.wantCRC:
		return errors.New("checksum error")
	}
	return nil
}

// An inflater is larger than many members, so closing one keeps it for the next.
type inflater struct {
	io.Reader
	deflated *bufio.Reader
}

var idleInflaters sync.Pool

func newInflater(data io.Reader) *inflater {
	f, ok := idleInflaters.Get().(*inflater)
	if !ok {
		deflated := bufio.NewReaderSize(data, 32<<10)
		return &inflater{flate.NewReader(deflated), deflated}
	}
	f.deflated.Reset(data)
	_ = f.Reader.(flate.Resetter).Reset(f.deflated, nil) // it reads nothing, so it cannot fail
	return f
}

func (f *inflater) Close() error {
	f.deflated.Reset(nil)
	idleInflaters.Put(f)
	return nil
}

// AppleDoubleMagic starts the files in which macOS keeps other files' attributes.
const AppleDoubleMagic = "\x00\x05\x16\x07"
