package plan

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

// places finds which of a plan's writes would replace a file.
type places struct {
	plan     *Plan
	files    *output.PathSet[handle]
	numbered *output.PathSet[handle] // by their folders
	// typed has the few files that the user named and that exist. They are also known by
	// their inodes, since standard output may be redirected into one.
	typed map[handle]fs.FileInfo
	id    output.Identifier
}

// locateWrites refuses two writes to one place.
func (p *Plan) locateWrites() (*places, error) {
	s := &places{plan: p, typed: map[handle]fs.FileInfo{}}
	s.files = output.NewPathSet(0, func(h handle) string { return p.writeAt(h).Path })
	s.numbered = output.NewPathSet(0, func(h handle) string { return p.writeAt(h).folder() })
	for h, w := range p.writes() {
		if err := s.add(h, w); err != nil {
			return nil, err
		}
	}
	for _, folder := range p.Folders {
		s.files.Recognise(folder.Path)
		s.numbered.Recognise(folder.Path)
	}
	return s, nil
}

func (s *places) add(h handle, w write) error {
	switch {
	case w.isNumbered:
		return s.addNumbered(h, w)
	case s.plan.isToFolders() && h != recordHandle:
		return s.addTo(s.files, h)
	}
	if err := s.plan.checkName(w.Path); err != nil {
		return err
	}
	info := output.Stat(w.Path)
	if other, taken := s.findTyped(info); taken {
		return s.plan.clashError(s.plan.writeAt(other), w)
	}
	s.typed[h] = info
	return s.addTo(s.files, h)
}

// addNumbered adds a folder, and by themselves those of its files that are links to elsewhere.
func (s *places) addNumbered(h handle, w write) error {
	for _, number := range w.numbered.links(w.folder()) {
		if err := s.addTo(s.files, handle{h.series, int32(number), h.output}); err != nil {
			return err
		}
	}
	return s.addTo(s.numbered, h)
}

func (s *places) addTo(set *output.PathSet[handle], h handle) error {
	if other, taken := set.Add(h); taken {
		return s.plan.clashError(s.plan.writeAt(other), s.plan.writeAt(h))
	}
	return nil
}

func (p *Plan) clashError(first, second write) error {
	if p.isToFolders() {
		return fmt.Errorf("%v and %v would both be written to %s", first, second, second.Path)
	}
	return fmt.Errorf("%v: that is also the output %s; give each its own file", second.Target, first.Path)
}

func (s *places) hasExisting() bool { return s.files.HasExisting() || s.numbered.HasExisting() }

func (s *places) findTyped(info fs.FileInfo) (handle, bool) {
	for h, typed := range s.typed {
		if output.SameFile(typed, info) {
			return h, true
		}
	}
	return handle{}, false
}

// find returns the write that would take a path's name.
func (s *places) find(path string) (write, bool) {
	if h, found := s.files.Find(path); found {
		return s.plan.writeAt(h), true
	}
	return s.findNumbered(path)
}

func (s *places) findNumbered(path string) (write, bool) {
	if s.numbered.Len() == 0 {
		return write{}, false
	}
	dir, name := filepath.Split(s.id.Key(path))
	h, found := s.numbered.Find(dir + ".")
	if !found {
		return write{}, false
	}
	return s.plan.writeAt(h), isNumbered(strings.ToLower(name)) // one that is not replaced is removed
}

// checkParents refuses a file that would be written among numbered ones, or where another needs a folder.
func (s *places) checkParents() error {
	if !s.plan.isToFolders() {
		return nil
	}
	const mostRemembered = 4096
	checked := map[string]bool{}
	for _, w := range s.plan.writes() {
		if !w.isNumbered {
			if other, taken := s.findNumbered(w.Path); taken {
				return s.plan.clashError(other, w)
			}
		}
		if len(checked) > mostRemembered {
			clear(checked)
		}
		for dir := filepath.Dir(w.Path); !checked[dir]; dir = filepath.Dir(dir) {
			checked[dir] = true
			if other, taken := s.find(dir); taken {
				return fmt.Errorf("%v would be written to %s, which %v needs as a folder", other, dir, w)
			}
		}
	}
	return nil
}

// checkReads refuses a write that would replace a file that is read, unless that is meant.
func (s *places) checkReads(scope *work.Scope) error {
	opener := input.NewOpener(nil)
	for read := range s.plan.Reads {
		info := read.Path.Stat()
		if info == nil || !info.Mode().IsRegular() {
			continue
		}
		w, found := write{}, false
		if h, isTyped := s.findTyped(info); isTyped {
			w, found = s.plan.writeAt(h), true
		} else if !read.Path.IsStdin() {
			w, found = s.find(read.Path.File())
		}
		if !found {
			continue
		}
		check := checkReplacingByName
		if s.plan.isToFolders() {
			check = checkReplacingInFolder
		}
		if err := check(w, read); err != nil {
			return err
		}
		if unread := opener.Unread(scope, read.Path); unread != "" {
			return fmt.Errorf("%s: replacing it would lose %s; write the output to another file", read.Path.File(), unread)
		}
	}
	return nil
}

// checkReplacingByName lets only the main output replace what is read, and only by a rename.
func checkReplacingByName(w write, read Read) error {
	keepsMembers := !w.source.IsMember() && output.SameFile(w.source.Stat(), read.Path.Stat()) // it is padded in place
	switch {
	case w.Flag != "" || read.Role == Protected:
		return fmt.Errorf("%v: that is %s, which would be lost; put the output elsewhere", w.Target, cmp.Or(read.What, "the input "+read.Path.String()))
	case read.Path.IsMember() && !keepsMembers:
		return fmt.Errorf("%s: writing an array over the archive that it came from would lose its other members; pad the archive with --key", w.Path)
	case output.Dir(w.Path) == "":
		return fmt.Errorf("%s: the output is redirected into this input; to replace it, name it as OUT", read.Path)
	}
	return nil
}

// checkReplacingInFolder lets an output replace only the whole file that it is made from.
func checkReplacingInFolder(w write, read Read) error {
	isInPlace := w.isMain && !w.isNumbered && read.Path == w.source && !read.Path.IsMember()
	switch {
	case read.Role == Option:
		return fmt.Errorf("%v would be written over %s, which a flag names", w, read.Path.File())
	case read.What != "":
		return fmt.Errorf("%v would be written over %s, which is %s", w, read.Path.File(), read.What)
	case read.Role == Protected || !isInPlace:
		return fmt.Errorf("%v would be written over the input %s, which would be lost", w, read.Path.File())
	}
	return nil
}
