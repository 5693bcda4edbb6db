package output

import (
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/tpad.git/internal/files/input"
)

// A PathSet finds which of many outputs a path would replace. It keeps a hash and a small
// handle for each, not its path, and tries the file system only for paths that are spelled alike.
type PathSet[H any] struct {
	path        func(H) string
	id          Identifier
	seed        maphash.Seed
	handles     map[uint64]H // by slot
	hasExisting bool

	folders               []knownFolder
	lastDir, lastSpelling string // see respell; files come folder by folder
}

type knownFolder struct {
	path string
	info fs.FileInfo
}

// NewPathSet makes an empty set with room for count outputs, whose paths the function gives.
func NewPathSet[H any](count int, path func(H) string) *PathSet[H] {
	return &PathSet[H]{path: path, seed: maphash.MakeSeed(), handles: make(map[uint64]H, count)}
}

// Add adds an output, unless it would replace another, which it then returns.
func (s *PathSet[H]) Add(handle H) (other H, taken bool) {
	key, exists := s.id.locate(s.path(handle))
	s.hasExisting = s.hasExisting || exists
	slot, taken := s.search(key)
	if !taken {
		s.handles[slot] = handle
	}
	return s.handles[slot], taken
}

// Len is the number of outputs.
func (s *PathSet[H]) Len() int { return len(s.handles) }

// HasExisting reports whether something was there already at the path of any output.
func (s *PathSet[H]) HasExisting() bool { return s.hasExisting }

// Find returns the output that would replace the file at a path.
func (s *PathSet[H]) Find(path string) (handle H, found bool) {
	if len(s.handles) == 0 {
		return handle, false
	}
	slot, found := s.search(s.respell(s.id.Key(path)))
	return s.handles[slot], found
}

// search returns the slot that holds a key, or the one where it belongs. Keys that are
// spelled alike take consecutive slots. A key with very many distinct spellings must lie
// where spelling counts, so the rest go by their exact spelling, which keeps the time linear.
func (s *PathSet[H]) search(key string) (slot uint64, found bool) {
	const mostSpellings = 16
	slot = maphash.String(s.seed, fold(key))
	for tried := 1; ; tried++ {
		other, used := s.handles[slot]
		if !used {
			return slot, false
		}
		if s.id.sameEntry(key, s.id.Key(s.path(other))) {
			return slot, true
		}
		slot++
		if tried == mostSpellings {
			slot = maphash.String(s.seed, key)
		}
	}
}

// Recognise has Find know a folder of outputs under other paths too, as when a container
// mounts it twice.
func (s *PathSet[H]) Recognise(folder string) {
	if info := Stat(folder); info != nil {
		s.folders = append(s.folders, knownFolder{s.id.Key(input.Join(folder, ".")), info})
	}
}

// respell gives a file that lies in a recognised folder a key through that folder's own.
func (s *PathSet[H]) respell(key string) string {
	if s.folders == nil || key == Stdout {
		return key
	}
	if dir := filepath.Dir(key); dir != s.lastDir {
		s.lastDir, s.lastSpelling = dir, s.respellDir(dir)
	}
	return filepath.Join(s.lastSpelling, filepath.Base(key))
}

func (s *PathSet[H]) respellDir(dir string) string {
	info := Stat(dir)
	if i := slices.IndexFunc(s.folders, func(f knownFolder) bool { return sameFolder(f.info, info) }); i >= 0 {
		return s.folders[i].path
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return dir
	}
	return filepath.Join(s.respellDir(parent), filepath.Base(dir))
}

// sameFolder is a variable so that tests can do without mounts.
var sameFolder = os.SameFile
