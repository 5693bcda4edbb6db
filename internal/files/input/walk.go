package input

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tpad.git/internal/npy"
)

// Walk lists the .npy and .npz files under a folder, sorted, by their paths relative
// to it. It follows symlinks, and leaves out the given subfolders, which may be nil.
// It lists what it can, and returns the errors of what it cannot.
//
// A folder that several links lead to is listed under each of its paths. But links
// between linked folders can make those paths countless. Each folder is then listed
// once, under the path with the fewest links.
func Walk(root string, leaveOut ...fs.FileInfo) (names []string, errs []error) {
	w := walkUntangled(walker{root: root}, leaveOut)
	return w.names, w.errs
}

// WalkAll is Walk that also lists the other regular files, in no order. Among them is a
// NAME.npy.gz that lies beside its NAME.npy.
func WalkAll(root string, leaveOut ...fs.FileInfo) (names, others []string, errs []error) {
	w := walkUntangled(walker{root: root, listsOthers: true}, leaveOut)
	return w.names, w.others, w.errs
}

func walkUntangled(start walker, leaveOut []fs.FileInfo) *walker {
	w := walk(start, leaveOut)
	if w.tangled {
		start.eachOnce = true
		w = walk(start, leaveOut)
	}
	slices.Sort(w.names)
	return w
}

// mostPaths is how often a folder may be reached through several links before they count as tangled.
const mostPaths = 64

type walker struct {
	root        string
	listsOthers bool
	eachOnce    bool
	links       []folder       // that are still to be followed
	paths       map[string]int // for each folder's real path, how often it has been reached
	tangled     bool

	names, others []string
	errs          []error
}

type folder struct {
	name     string // relative to the root
	realPath string
	links    int           // on the way here
	barred   []fs.FileInfo // the folders not to enter from here, which include those above
}

func walk(w walker, leaveOut []fs.FileInfo) *walker {
	w.paths = map[string]int{}
	info, _ := os.Stat(w.root)
	w.links = []folder{{barred: append(slices.Clone(leaveOut), info)}}
	for len(w.links) > 0 && !w.tangled {
		next := w.links[0]
		w.links = w.links[1:]
		next.realPath = realPath(Join(w.root, next.name))
		w.visit(next)
	}
	return &w
}

func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	absolute, _ := filepath.Abs(resolved)
	return absolute
}

// visit lists a folder and its real subfolders, and notes the links to other folders.
func (w *walker) visit(dir folder) {
	if w.eachOnce || dir.links > 1 {
		w.paths[dir.realPath]++
	}
	if w.eachOnce && w.paths[dir.realPath] > 1 {
		return
	}
	w.tangled = w.tangled || w.paths[dir.realPath] > mostPaths

	entries, err := os.ReadDir(Join(w.root, dir.name))
	if err != nil {
		w.errs = append(w.errs, describe(Join(w.root, dir.name), err))
	}
	for _, entry := range entries {
		name := filepath.Join(dir.name, entry.Name())
		// This stays nil for a plain file, and for a broken link, which is reported when it is opened.
		var target fs.FileInfo
		if !entry.Type().IsRegular() {
			target, _ = os.Stat(Join(w.root, name))
		}
		switch {
		case target != nil && target.IsDir():
			w.enter(dir, entry, target)
		case !hasArraySuffix(PlainName(name)):
			w.addOther(name, target)
		case PlainName(name) != name && exists(Join(w.root, PlainName(name))): // the plain file stands for both
			w.addOther(name, target)
		case target != nil && !target.Mode().IsRegular(): // opening a FIFO might wait for ever
			w.errs = append(w.errs, fmt.Errorf("%s: not a regular file; name it by itself to read it", Join(w.root, name)))
		case isAppleDouble(Join(w.root, name)):
		default:
			w.names = append(w.names, name)
		}
	}
}

func (w *walker) addOther(name string, target fs.FileInfo) {
	isSpecial := target != nil && !target.Mode().IsRegular()
	if w.listsOthers && !isSpecial && !isAppleDouble(Join(w.root, name)) {
		w.others = append(w.others, name)
	}
}

func (w *walker) enter(parent folder, entry fs.DirEntry, info fs.FileInfo) {
	if slices.ContainsFunc(parent.barred, func(barred fs.FileInfo) bool { return os.SameFile(barred, info) }) {
		return
	}
	dir := folder{
		name:     filepath.Join(parent.name, entry.Name()),
		realPath: filepath.Join(parent.realPath, entry.Name()),
		links:    parent.links,
		barred:   append(slices.Clip(parent.barred), info),
	}
	if entry.IsDir() {
		w.visit(dir)
		return
	}
	dir.links++
	w.links = append(w.links, dir)
}

// isAppleDouble reports whether a file is one of those that macOS leaves beside others,
// to hold their attributes on a foreign disk.
func isAppleDouble(path string) bool {
	if !strings.HasPrefix(filepath.Base(path), "._") {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var lead [len(npy.AppleDoubleMagic)]byte
	_, err = io.ReadFull(file, lead[:])
	return err == nil && string(lead[:]) == npy.AppleDoubleMagic
}

func hasArraySuffix(name string) bool {
	suffix := strings.ToLower(filepath.Ext(name))
	return suffix == ".npy" || suffix == ".npz"
}
