package job

import (
	"fmt"
	"io/fs"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/scratch"
	"example.com/tpad.git/internal/tensor"
)

// A Loaded array can be read in any order until it is closed.
type Loaded struct {
	Name  string
	Meta  tensor.Meta
	Array tensor.Array
	in    *input.Input
	space *scratch.Space
}

// Load opens the one array at a path. With glance, only a few cells will be read.
func (e Env) Load(path string, glance bool) (*Loaded, error) {
	l := &Loaded{space: e.share(4).Space(output.Stdout)} // several may be open beside a job
	var err error
	if l.in, err = input.Open(path, l.space); err != nil {
		l.space.Close()
		return nil, err
	}
	l.in.Glance = glance
	err = e.only(l.in, func(a *npy.Array) (err error) {
		l.Name, l.Meta = a.Name, a.Meta
		l.Array, err = a.Open(a.Bytes(), l.space)
		return err
	})
	if err != nil {
		l.Close()
		return nil, err
	}
	e.checkView(l.Name, l.Meta.DType)
	return l, nil
}

// Close frees the array.
func (l *Loaded) Close() {
	l.in.Close()
	l.space.Close()
}

// glance calls use with an input whose headers alone are wanted.
func (e Env) glance(path string, use func(*input.Input) error) error {
	space := e.Space(output.Stdout)
	defer space.Close()
	in, err := input.Open(path, space)
	if err != nil {
		return err
	}
	defer in.Close()
	in.Glance = true
	return use(in)
}

// ShapeOf returns the shape of the one array at a path.
func (e Env) ShapeOf(path string) (shape tensor.Shape, err error) {
	err = e.glance(path, func(in *input.Input) error {
		return e.only(in, func(a *npy.Array) error {
			shape = a.Shape
			return nil
		})
	})
	return shape, err
}

// List reports the header of every array at a path or under a folder, once the
// array is known to be whole. It goes on after a bad file or member.
func (e Env) List(path string, report func(name string, h npy.Header)) {
	files, errs := filesAt(path, nil)
	e.goOn(errs...)
	for _, file := range files {
		err := e.glance(file, func(in *input.Input) error {
			if in.Archive == nil {
				return e.listArrays(in, report)
			}
			members := in.Archive.Arrays()
			if len(members) == 0 {
				e.Warn(in.Name + ": it holds no arrays")
			}
			for _, m := range members {
				member, err := in.Choose(m.Key)
				if err == nil {
					err = e.listArrays(member, report)
				}
				e.goOn(err)
			}
			return nil
		})
		e.goOn(err)
	}
}

func (e Env) listArrays(in *input.Input, report func(string, npy.Header)) error {
	r, err := in.Reader()
	if err != nil {
		return err
	}
	a, err := e.next(r)
	for a != nil {
		var following *npy.Array
		if !a.FillsFile() {
			if err := a.Skip(); err != nil {
				return err
			}
			following, err = e.next(r)
		}
		report(numbered(r.Name, a.Index, following != nil), a.Header)
		a = following
	}
	return err
}

// numbered names array i of a file, with [i] if the file has several.
func numbered(name string, i int, more bool) string {
	if i > 0 || more {
		return fmt.Sprintf("%s[%d]", name, i)
	}
	return name
}

// filesAt returns the path, or if it is a folder the files under it, leaving out the
// subfolder skip. A folder with none is an error.
func filesAt(path string, skip fs.FileInfo) (files []string, errs []error) {
	if !input.IsFolder(path) {
		return []string{path}, nil
	}
	files, errs = input.Walk(path, skip)
	if len(files) == 0 && len(errs) == 0 {
		return nil, []error{fmt.Errorf("%s: it holds no .npy or .npz files", path)}
	}
	for i, name := range files {
		files[i] = input.Join(path, name)
	}
	return files, errs
}

// goOn reports the errors, if there are any, of some inputs among many.
func (e Env) goOn(errs ...error) {
	for _, err := range errs {
		if err != nil {
			e.Fail(err)
		}
	}
}
