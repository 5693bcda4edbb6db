package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listedFolders knows which paths of a list lie in the folders of that list. It compares
// absolute paths, and like Walk takes a link for a path of its own.
type listedFolders struct {
	isFolder []bool                   // for each path of the list
	byPlace  map[string]*listedFolder // by absolute path
	current  string                   // the working folder
	leaveOut []fs.FileInfo
}

type listedFolder struct {
	path   Path
	names  []string // from Walk
	errs   []error
	listed []bool // for each name; nil until the folder is walked
}

func newListedFolders(paths []Path, leaveOut []fs.FileInfo) *listedFolders {
	l := &listedFolders{isFolder: make([]bool, len(paths)), byPlace: map[string]*listedFolder{}, leaveOut: leaveOut}
	l.current, _ = os.Getwd() // without it, relative paths still match each other
	for i, path := range paths {
		l.isFolder[i] = path.IsFolder()
		if l.isFolder[i] {
			l.byPlace[l.place(path)] = &listedFolder{path: path}
		}
	}
	for i, path := range paths {
		if l.isFolder[i] {
			continue
		}
		if folder, at := l.find(path); folder != nil {
			folder.listed[at] = true
		}
	}
	return l
}

// place is a path made absolute. Only the disk can say where ".." leads.
func (l *listedFolders) place(path Path) string {
	const up = "/../"
	full := Under(l.current, path.text) + "/"
	if i := strings.LastIndex(filepath.ToSlash(full), up); i >= 0 {
		return filepath.Join(realPath(full[:i+len(up)]), full[i+len(up):])
	}
	return filepath.Clean(full)
}

// outermost returns the highest listed folder above a place, or nil, and the place's name in it.
func (l *listedFolders) outermost(place string) (folder *listedFolder, name string) {
	for below, above := place, filepath.Dir(place); above != below; below, above = above, filepath.Dir(above) {
		if found := l.byPlace[above]; found != nil {
			folder = found
			name, _ = filepath.Rel(above, place)
		}
	}
	return folder, name
}

// find returns the listed folder whose walk finds a file, or nil, and the index of the file's name.
func (l *listedFolders) find(file Path) (*listedFolder, int) {
	if len(l.byPlace) == 0 {
		return nil, 0
	}
	folder, name := l.outermost(l.place(file))
	if folder == nil {
		return nil, 0
	}
	l.walk(folder)
	at, found := slices.BinarySearch(folder.names, name)
	if !found {
		return nil, 0
	}
	return folder, at
}

func (l *listedFolders) walk(folder *listedFolder) {
	if folder.listed == nil {
		folder.names, folder.errs = walkInput(folder.path, l.leaveOut)
		folder.listed = make([]bool, len(folder.names))
	}
}

// itemOf gives a listed file the name that its listed folder would give it, if it has one.
func (l *listedFolders) itemOf(file Path) Item {
	if folder, at := l.find(file); folder != nil {
		return Item{file, PlainName(folder.names[at])}.under(keptFolders(folder.path))
	}
	return Item{file, file.OutputName()}.under(keptFolders(file))
}

// unlistedIn returns the names of the files that only this folder brings into the list.
func (l *listedFolders) unlistedIn(path Path) (names []string, errs []error) {
	place := l.place(path)
	if outer, _ := l.outermost(place); outer != nil {
		return nil, nil
	}
	folder := l.byPlace[place]
	l.walk(folder)
	for i, name := range folder.names {
		if !folder.listed[i] {
			names = append(names, name)
		}
	}
	return names, folder.errs
}
