package npy

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sbinet/npyio/npz"
)

// IsArchive reports whether a file that starts with these four bytes is a zip.
func IsArchive(lead []byte) bool {
	return string(lead) == localSignature || string(lead) == endSignature
}

// An Archive is an open .npz file.
type Archive struct {
	Name    string
	Members []*Member
	// Repeated lists the members that hide an earlier one of the same name.
	Repeated []*Member

	file      *io.SectionReader
	directory directory
	byKey     []*Member   // sorted, which takes a fraction of a map's memory
	npz       *npz.Reader // set for an ordinary small archive
}

// OpenFile opens a .npy or a .npz, told apart by its first bytes. One of its results is nil.
func OpenFile(name string, file *io.SectionReader) (*Reader, *Archive, error) {
	var lead [4]byte
	head := newHeadCache(file)
	cached := io.NewSectionReader(head, 0, file.Size())
	if _, err := cached.ReadAt(lead[:], 0); err != nil || !IsArchive(lead[:]) {
		reader := NewFileReader(name, file)
		reader.stream, reader.head = cached, head.head[:head.filled]
		return reader, nil, nil
	}
	archive, err := openArchive(name, file)
	return nil, archive, err
}

func openArchive(name string, file *io.SectionReader) (*Archive, error) {
	a := &Archive{Name: name, file: file}
	if err := a.readMembers(); err != nil {
		return nil, fmt.Errorf("%s: truncated or damaged .npz: %w", name, err)
	}
	if err := a.dropHidden(); err != nil {
		return nil, fmt.Errorf("%s: damaged .npz: %w", name, err)
	}
	a.assignKeys()
	if a.suitsNpyio() {
		reader, err := npz.NewReader(file, file.Size())
		if err != nil {
			return nil, fmt.Errorf("%s: truncated or damaged .npz: %w", name, err)
		}
		a.npz = reader
	}
	return a, nil
}

func (a *Archive) readMembers() (err error) {
	a.directory, err = findDirectory(a.file)
	if err != nil {
		return err
	}
	return a.directory.each(a.file, func(e entry, place uint32) {
		a.Members = append(a.Members, &Member{archive: a, entry: e, place: place})
	})
}

// dropHidden lets the last member of each name stand in for the first, as in NumPy.
// Appending to an archive leaves such members. It sorts byKey by name.
func (a *Archive) dropHidden() error {
	sorted := slices.Clone(a.Members)
	slices.SortStableFunc(sorted, func(x, y *Member) int { return strings.Compare(x.name, y.name) })
	a.byKey = sorted[:0]
	var first *Member
	for _, m := range sorted {
		if first == nil || m.name != first.name {
			first = m
			a.byKey = append(a.byKey, m)
			continue
		}
		if _, err := first.skipLocalHeader(); err != nil { // a damaged name must not hide a member
			return err
		}
		*first = *m
		m.archive = nil // marks it for removal
		a.Repeated = append(a.Repeated, first)
	}
	a.Repeated = slices.Compact(a.Repeated)
	a.Members = slices.DeleteFunc(a.Members, func(m *Member) bool { return m.archive == nil })
	return nil
}

// assignKeys takes .npy off each name, unless another member has the shorter name.
// It sorts byKey by key.
func (a *Archive) assignKeys() {
	for _, m := range a.Members {
		short := strings.TrimSuffix(m.name, ".npy")
		_, m.keyIsName = slices.BinarySearchFunc(a.byKey, short, func(other *Member, name string) int { return strings.Compare(other.name, name) })
	}
	slices.SortFunc(a.byKey, func(x, y *Member) int { return strings.Compare(x.Key(), y.Key()) })
}

// suitsNpyio reports whether npyio reads the archive rightly and cheaply. It searches
// the whole directory for every member, takes the first of a repeated name, knows no
// Unicode Path field, and may take the first of two archives in one file.
func (a *Archive) suitsNpyio() bool {
	const (
		mostMembers      = 1000
		largestDirectory = 256 << 10
		largestFile      = 16 << 20 // beyond it, our own inflater's speed counts
	)
	small := a.directory.count <= mostMembers && a.directory.size <= largestDirectory && a.file.Size() <= largestFile
	return small && len(a.Repeated) == 0 && a.directory.shift == 0 && !slices.ContainsFunc(a.Members, (*Member).isRenamed)
}

// Member finds a member by its key, with or without .npy.
func (a *Archive) Member(key string) (*Member, error) {
	for _, k := range spellings(key) {
		i, found := slices.BinarySearchFunc(a.byKey, k, func(m *Member, k string) int { return strings.Compare(m.Key(), k) })
		if found {
			return a.byKey[i], nil
		}
	}
	return nil, fmt.Errorf("%s: no member named %q; it holds %s", a.Name, key, a.ListKeys())
}

// spellings lists the keys that a user's word may mean, the likeliest first. Some zip
// programs write UTF-8 without marking it, so a name's own bytes find it too.
func spellings(word string) []string {
	unmarked := decodeName([]byte(word), 0)
	return []string{word, strings.TrimSuffix(word, ".npy"), unmarked, strings.TrimSuffix(unmarked, ".npy")}
}

// Arrays lists the members that are arrays.
func (a *Archive) Arrays() []*Member {
	return slices.DeleteFunc(slices.Clone(a.Members), func(m *Member) bool { return !m.IsArray() })
}

// ListKeys names the first few members, for a message.
func (a *Archive) ListKeys() string { return ListKeys(a.Members) }

// ListKeys names the first few of some members, for a message.
func ListKeys(members []*Member) string {
	const most = 10
	if len(members) == 0 {
		return "nothing"
	}
	var keys []string
	for _, m := range members[:min(len(members), most)] {
		keys = append(keys, m.Key())
	}
	if len(members) > most {
		keys = append(keys, fmt.Sprintf("and %d more", len(members)-most))
	}
	return strings.Join(keys, ", ")
}
