package npy

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/sbinet/npyio/npz"
)

const encryptedFlag = 1 // in a zip entry's flags

// IsArchive reports whether a file that starts with these four bytes is a zip.
func IsArchive(lead []byte) bool {
	return string(lead) == "PK\x03\x04" || string(lead) == "PK\x05\x06"
}

// An Archive is an open .npz file.
type Archive struct {
	Name    string
	Members []*Member
	file    *io.SectionReader
	npz     *npz.Reader
	byKey   map[string]*Member
}

// A Member is one file of an archive. Its key is only ever a name, never a path.
type Member struct {
	Key     string // as np.load knows it: without .npy
	archive *Archive
	entry   *zip.File // npyio hides a member's size and place
}

// OpenFile opens a .npy or a .npz, told apart by its first bytes. One of its results is nil.
func OpenFile(name string, file *io.SectionReader) (*Reader, *Archive, error) {
	var lead [4]byte
	if _, err := file.ReadAt(lead[:], 0); err != nil || !IsArchive(lead[:]) {
		return NewFileReader(name, file), nil, nil
	}
	archive, err := openArchive(name, file)
	return nil, archive, err
}

func openArchive(name string, file *io.SectionReader) (*Archive, error) {
	a := &Archive{Name: name, file: file, byKey: map[string]*Member{}}
	directory, err := zip.NewReader(file, file.Size())
	// npyio searches the whole directory for every member, which is too slow for a long one.
	const longestForNpyio = 1000
	if err == nil && len(directory.File) <= longestForNpyio {
		a.npz, err = npz.NewReader(file, file.Size())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: truncated or damaged .npz: %w", name, err)
	}
	for _, entry := range directory.File {
		m := &Member{Key: strings.TrimSuffix(entry.Name, ".npy"), archive: a, entry: entry}
		if a.byKey[m.Key] != nil { // npyio would take the first, and NumPy the last
			return nil, fmt.Errorf("%s: two members are named %q", name, m.Key)
		}
		a.byKey[m.Key] = m
		a.Members = append(a.Members, m)
	}
	return a, nil
}

// Member finds a member by its key, with or without .npy.
func (a *Archive) Member(key string) (*Member, error) {
	for _, k := range []string{key, strings.TrimSuffix(key, ".npy")} {
		if m := a.byKey[k]; m != nil {
			return m, nil
		}
	}
	return nil, fmt.Errorf("%s: no member named %q; it holds %s", a.Name, key, a.ListKeys())
}

// Arrays lists the members that are arrays.
func (a *Archive) Arrays() []*Member {
	return slices.DeleteFunc(slices.Clone(a.Members), func(m *Member) bool { return !m.IsArray() })
}

// ListKeys names the first few members, for a message.
func (a *Archive) ListKeys() string {
	const most = 10
	if len(a.Members) == 0 {
		return "nothing"
	}
	var keys []string
	for _, m := range a.Members[:min(len(a.Members), most)] {
		keys = append(keys, m.Key)
	}
	if len(a.Members) > most {
		keys = append(keys, fmt.Sprintf("and %d more", len(a.Members)-most))
	}
	return strings.Join(keys, ", ")
}

// Name is how a user names the member: FILE.npz:KEY.
func (m *Member) Name() string { return m.archive.Name + ":" + m.Key }

// Size is the member's size once inflated.
func (m *Member) Size() int { return int(min(m.entry.UncompressedSize64, math.MaxInt64)) }

// StoredSize is the room that the member takes in its archive.
func (m *Member) StoredSize() int {
	return int(min(m.entry.CompressedSize64, uint64(m.archive.file.Size())))
}

// IsArray tells arrays from the other files that an archive may carry. What is
// named .npy or cannot be read counts as an array, so that its fault is reported.
func (m *Member) IsArray() bool {
	if strings.HasSuffix(m.entry.Name, ".npy") {
		return true
	}
	stream, err := m.open()
	if err != nil {
		return true
	}
	lead, _ := stream.Peek(len(magic))
	return string(lead) == magic
}

func (m *Member) open() (*bufio.Reader, error) {
	open := m.entry.Open
	if m.archive.npz != nil {
		open = func() (io.ReadCloser, error) { return m.archive.npz.Open(m.entry.Name) }
	}
	stream, err := open()
	if errors.Is(err, zip.ErrAlgorithm) || m.entry.Flags&encryptedFlag != 0 {
		return nil, fmt.Errorf("%s: it is encrypted, or compressed with something other than deflate", m.Name())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: damaged member: %w", m.Name(), err)
	}
	return bufio.NewReader(&memberStream{stream, m.Size()}), nil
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
	offset, err := m.entry.DataOffset()
	if err != nil || m.entry.Method != zip.Store || m.Size() < large || int64(m.Size()) > m.archive.file.Size()-offset {
		return m.Open()
	}
	return NewFileReader(m.Name(), io.NewSectionReader(m.archive.file, offset, int64(m.Size()))), nil
}

// A memberStream withholds a member's last bytes unless its CRC is right, so
// that damaged data never reaches a pipe as a whole array.
type memberStream struct {
	zip  io.Reader
	left int
}

func (s *memberStream) Read(p []byte) (int, error) {
	n, err := s.zip.Read(p)
	s.left -= n
	if s.left == 0 && err == nil {
		_, err = io.Copy(io.Discard, s.zip) // the zip reader checks the CRC at the end
	}
	if err != nil && err != io.EOF {
		return 0, fmt.Errorf("damaged member (its CRC or compression is wrong): %v", err)
	}
	return n, err
}
