package input

import (
	"slices"

	"example.com/tpad.git/internal/scratch"
)

// An Opener opens many inputs in turn. It keeps the last few archives open, so
// that naming thousands of their members does not read a directory for each.
// The zero value is ready to use, by one goroutine; a nil one keeps nothing.
type Opener struct{ archives []*Input }

// Open is the function Open. The input must be closed before the next is opened.
func (o *Opener) Open(path string, space *scratch.Space) (*Input, error) {
	const kept = 8
	file, key, isMember := Split(path)
	if o == nil || !isMember {
		return Open(path, space)
	}
	if info := Stat(file); info == nil || !info.Mode().IsRegular() {
		return Open(path, space)
	}
	if i := slices.IndexFunc(o.archives, func(in *Input) bool { return in.path == file }); i >= 0 {
		return o.archives[i].Choose(key)
	}
	archive, err := Open(file, space)
	if err != nil {
		return nil, err
	}
	if o.archives = append(o.archives, archive); len(o.archives) > kept {
		o.archives[0].Close()
		o.archives = slices.Delete(o.archives, 0, 1)
	}
	return archive.Choose(key)
}

// Close closes the archives that were kept.
func (o *Opener) Close() {
	for _, archive := range o.archives {
		archive.Close()
	}
}
