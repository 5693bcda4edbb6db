package job

import (
	"io"
	"slices"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/tensor"
)

// Writing holds the choices common to jobs that write arrays.
type Writing struct {
	Sync         bool
	SkipExisting bool
	// Others are the paths that the job reads besides its main inputs.
	Others []string
}

// wanted returns the path, or nothing if an existing file there is to be left alone.
func (w Writing) wanted(path string) string {
	if w.SkipExisting && output.Dir(path) != "" && output.Stat(path) != nil {
		return ""
	}
	return path
}

// outputs are the files of one job, which take their places together.
type outputs struct {
	env Env
	Writing
	inputs []string
	files  []*output.File
}

// create opens an output, or returns nil for an empty path.
func (o *outputs) create(path string) (*output.File, error) {
	if path == "" {
		return nil, nil
	}
	f, err := o.env.Keeper.Create(path)
	if err != nil {
		return nil, err
	}
	// A crash must not take the only copy of an input.
	f.Sync = o.Sync || f.Replaces != nil && slices.ContainsFunc(slices.Concat(o.inputs, o.Others), func(path string) bool {
		return sameFile(f.Replaces, input.Stat(path))
	})
	o.files = append(o.files, f)
	return f, nil
}

// createFor is create for a file that will hold one array.
func (o *outputs) createFor(path string, m tensor.Meta) (*output.File, error) {
	f, err := o.create(path)
	if f == nil {
		return nil, err
	}
	return f, o.env.announce(f, m)
}

func (o *outputs) commit() error { return output.Commit(o.files...) }

func (o *outputs) discard() {
	for _, f := range o.files {
		f.Discard()
	}
}

// announce refuses an array that will not fit on the disk, and counts it as work to do.
func (e Env) announce(f *output.File, m tensor.Meta) error {
	e.Meter.TotalBytes.Add(int64(m.Bytes()))
	return f.Reserve(m.Bytes())
}

func writeHeader(w io.Writer, m tensor.Meta) error {
	_, err := w.Write(npy.EncodeHeader(m))
	return err
}

func (e Env) writeCells(w io.Writer, src tensor.Source, m tensor.Meta, budget tensor.Budget) error {
	return tensor.Stream(meteredWriter{w, e.Meter}, src, m, budget)
}

// WriteFile makes one file, whole or not at all.
func (e Env) WriteFile(path string, write func(io.Writer) error) error {
	f, err := e.Keeper.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := write(f); err != nil {
		return err
	}
	return output.Commit(f)
}
