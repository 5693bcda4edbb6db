package input

import (
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// An Array is an array that comes from an input.
type Array struct {
	tensor.Array
	Name   string // the input's, with [i] from its second array on
	Header npy.Header
	Member *npy.Member // that holds it, if it is in an archive
	File   fs.FileInfo // as it was when it was opened
	Again  *Rereading  // nil if it cannot be read twice, as from a pipe
}

// A Sequence is the arrays that were saved one after another in an input.
type Sequence struct {
	member      *npy.Member
	in          *Input
	reader      *npy.Reader
	last        *npy.Array
	cellsOpened bool // of an array of a stream
}

// Sequence starts at the input's first array. A whole archive will do if only one of
// its members is an array.
func (in *Input) Sequence() (*Sequence, error) {
	member := in.Member
	if in.Archive != nil {
		members := in.Archive.Arrays()
		if len(members) != 1 {
			return nil, fmt.Errorf("%s: one array is needed, but it holds %s; name one as %[1]s:NAME", in.Name, in.Archive.ListKeys())
		}
		member = members[0]
	}
	if member == nil {
		return &Sequence{in: in, reader: in.reader}, nil
	}
	open := member.Open
	if in.sampled {
		open = member.OpenInPlace
	} else if in.skim {
		open = member.Skim
	}
	reader, err := open()
	return &Sequence{in: in, member: member, reader: reader}, err
}

// Name is that of the file or member that is being read.
func (s *Sequence) Name() string { return s.reader.Name }

// Skip passes over what is left of the last array, and so checks that it is whole.
func (s *Sequence) Skip() error {
	if s.last == nil || s.isSkimmed() {
		return nil
	}
	return s.last.Skip()
}

// isSkimmed reports whether the rest of the input need not be read. Cells that came from
// a stream can be trusted only once it has been read to its end.
func (s *Sequence) isSkimmed() bool {
	return s.in.skim && s.last != nil && s.last.EndsFile() && !s.cellsOpened
}

// TrailingDigest is that of the bytes after the last array, once Next has returned nil.
func (s *Sequence) TrailingDigest() (npy.Digest, error) { return s.reader.TrailingDigest() }

// HasTrailing reports whether there are bytes after the last array, once Next has returned nil.
func (s *Sequence) HasTrailing() bool { return s.reader.Trailing > 0 }

// Next returns the next array, or nil after the last. If the input is a stream, the
// previous array can then no longer be read.
func (s *Sequence) Next() (*Array, error) {
	if s.isSkimmed() {
		return nil, nil
	}
	a, err := s.reader.Next()
	if err == io.EOF {
		if trailing := s.reader.Trailing; trailing > 0 {
			s.in.reporter.Warn(fmt.Sprintf("%s: ignored %s after the last array", s.Name(), words.Count(trailing, "byte", "bytes")))
		}
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	a.DType = s.in.applyView(a.Name, a.DType)
	s.last = a
	cells := tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		if !s.reader.Seekable() {
			s.cellsOpened = true
		}
		return a.Cells().Open(scope, access)
	})
	cells = s.in.watched(cells)
	return &Array{cells, a.Name, a.Header, s.member, s.in.Info, s.rereading(a, cells)}, nil
}

// watched makes every reading of an array end with a check that its file has not been
// written to since it was opened. The cells might otherwise be of two versions.
func (in *Input) watched(a tensor.Array) tensor.Array {
	if !in.Info.Mode().IsRegular() {
		return a
	}
	return tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		scope.OnFinish(in.checkUnchanged)
		return a.Open(scope, access)
	})
}

func (in *Input) checkUnchanged() error {
	now := FilePath(in.path).Stat()
	if now == nil || !os.SameFile(now, in.Info) { // removing or replacing a file leaves the open one as it is
		return nil
	}
	if now.Size() != in.Info.Size() || !now.ModTime().Equal(in.Info.ModTime()) {
		return fmt.Errorf("%s: it changed while it was being read", in.Name)
	}
	return nil
}

// Arrays yields every array of the input, or ends with an error.
func (in *Input) Arrays() iter.Seq2[*Array, error] {
	return func(yield func(*Array, error) bool) {
		sequence, err := in.Sequence()
		if err != nil {
			yield(nil, err)
			return
		}
		for {
			a, err := sequence.Next()
			if a == nil && err == nil {
				return
			}
			if !yield(a, err) || err != nil {
				return
			}
		}
	}
}

// Numbered names array i of an input, with [i] unless it is the only one.
func Numbered(name string, i int, isLast bool) string {
	if i == 0 && isLast {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, i)
}
