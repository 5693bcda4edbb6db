package npy

import (
	"cmp"
	"hash/maphash"
	"io"
	"slices"
	"strings"
)

// An Index finds the members of an archive that has been closed, without reading its
// whole directory again. It holds no names, so it takes 8 bytes a member.
type Index struct {
	directory directory
	seed      maphash.Seed
	slots     []slot // sorted by hash
}

type slot struct {
	hash  uint32 // of a member's name
	place uint32 // of its entry in the directory
}

// Index makes the archive's index.
func (a *Archive) Index() *Index {
	x := &Index{directory: a.directory, seed: maphash.MakeSeed(), slots: make([]slot, len(a.Members))}
	for i, m := range a.Members {
		x.slots[i] = slot{x.hash(m.name), m.place}
	}
	slices.SortFunc(x.slots, func(s, t slot) int { return cmp.Compare(s.hash, t.hash) })
	return x
}

func (x *Index) hash(name string) uint32 { return uint32(maphash.String(x.seed, name)) }

// Bytes is the memory that the index takes.
func (x *Index) Bytes() int { return 8 * len(x.slots) }

// Member is Archive.Member for the same file, opened again. It returns nil if there is
// no such member, or if its entry cannot be read.
func (x *Index) Member(name string, file *io.SectionReader, key string) *Member {
	for _, k := range spellings(key) {
		for _, candidate := range []string{k, k + ".npy"} {
			m := x.named(file, candidate)
			if m == nil {
				continue
			}
			m.keyIsName = x.named(file, strings.TrimSuffix(m.name, ".npy")) != nil
			if m.Key() == k {
				m.archive = &Archive{Name: name, file: file, directory: x.directory}
				return m
			}
		}
	}
	return nil
}

func (x *Index) named(file *io.SectionReader, name string) *Member {
	hash := x.hash(name)
	i, _ := slices.BinarySearchFunc(x.slots, hash, func(s slot, hash uint32) int { return cmp.Compare(s.hash, hash) })
	for ; i < len(x.slots) && x.slots[i].hash == hash; i++ {
		e, err := x.directory.entryAt(file, x.slots[i].place)
		if err == nil && e.name == name {
			return &Member{entry: e, place: x.slots[i].place}
		}
	}
	return nil
}
