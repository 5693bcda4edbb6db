package input

import (
	"fmt"
	"io"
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
	if in.skim {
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
	return &Array{s.in.watched(cells), a.Name, a.Header, s.member}, nil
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

// Single returns the one array that the input must hold. What follows it in a stream
// cannot be seen yet, so that is checked when the scope finishes.
func (in *Input) Single(scope *work.Scope) (*Array, error) {
	sequence, err := in.Sequence()
	if err != nil {
		return nil, err
	}
	a, err := sequence.Next()
	if err != nil {
		return nil, err
	}
	if sequence.reader.Seekable() {
		return a, sequence.expectEnd()
	}
	scope.OnFinish(sequence.expectEnd)
	return a, nil
}

// Hold is Single for an array that will be read in any order, any number of times.
// One that comes from a stream is stored until the scope closes.
func (in *Input) Hold(scope *work.Scope) (*Array, error) {
	var held *Array
	err := scope.Child().Run(func(reading *work.Scope) error {
		a, err := in.Single(reading)
		if err != nil {
			return err
		}
		reader, err := a.Open(scope, tensor.Access{Order: a.Order, Random: true})
		held = &Array{in.watched(tensor.FromReader(a.Meta, reader)), a.Name, a.Header, a.Member}
		return err
	})
	return held, err
}

func (s *Sequence) expectEnd() error {
	a, err := s.Next()
	if a != nil {
		return fmt.Errorf("%s: it holds several arrays one after another, and one is needed", s.Name())
	}
	return err
}

// Describe returns the description of the one array at a path.
func (o *Opener) Describe(scope *work.Scope, path Path) (tensor.Meta, error) {
	var meta tensor.Meta
	err := scope.Child().Run(func(scope *work.Scope) error {
		in, err := o.Skim(scope, path)
		if err != nil {
			return err
		}
		a, err := in.Single(scope)
		if err == nil {
			meta = a.Meta
		}
		return err
	})
	return meta, err
}

// Reopened returns the one array at a path, whose description is known from an earlier
// look. Its file is open only while it is being read.
func (o *Opener) Reopened(path Path, known tensor.Meta) tensor.Array {
	return tensor.New(known, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		in, err := o.Open(scope, path)
		if err != nil {
			return nil, err
		}
		a, err := in.Single(scope)
		if err != nil {
			return nil, err
		}
		if err := a.checkIs(known); err != nil {
			return nil, err
		}
		return a.Open(scope, access)
	})
}

// HoldAgain is Hold for an array whose description is known from an earlier look.
func (o *Opener) HoldAgain(scope *work.Scope, path Path, known tensor.Meta) (*Array, error) {
	in, err := o.Open(scope, path)
	if err != nil {
		return nil, err
	}
	held, err := in.Hold(scope)
	if err != nil {
		return nil, err
	}
	return held, held.checkIs(known)
}

func (a *Array) checkIs(known tensor.Meta) error {
	if !a.Meta.Equal(known) {
		return fmt.Errorf("%s: it changed after its header was first read", a.Name)
	}
	return nil
}

// Numbered names array i of an input, with [i] unless it is the only one.
func Numbered(name string, i int, isLast bool) string {
	if i == 0 && isLast {
		return name
	}
	return fmt.Sprintf("%s[%d]", name, i)
}
