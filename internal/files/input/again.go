package input

import (
	"fmt"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// A Rereading is the cells of an array for a second look, after its sequence has moved on.
type Rereading struct {
	tensor.Array
	Inflates bool // opening it decompresses it from its start
}

// rereading returns the Rereading of an array that has just been reached, or nil if there is none.
func (s *Sequence) rereading(a *npy.Array, cells tensor.Array) *Rereading {
	switch {
	case !s.in.Info.Mode().IsRegular():
		return nil
	case s.reader.Seekable():
		return &Rereading{Array: cells}
	case a.Index > 0: // each would cost a pass over all those before it
		return nil
	}
	again := tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := s.reopen(scope)
		if err != nil {
			return nil, err
		}
		first, err := reader.Next()
		if err != nil {
			return nil, err
		}
		first.DType = s.in.applyView(first.Name, first.DType)
		if !first.Meta.Equal(a.Meta) {
			return nil, fmt.Errorf("%s: it changed after its header was first read", a.Name)
		}
		return first.Cells().Open(scope, access)
	})
	return &Rereading{Array: s.in.watched(again), Inflates: s.member == nil || s.member.IsCompressed()}
}

// reopen starts the sequence's member or gzipped file afresh.
func (s *Sequence) reopen(scope *work.Scope) (*npy.Reader, error) {
	if s.member != nil {
		return s.member.OpenInPlace()
	}
	in, err := s.in.opener.Open(scope, FilePath(s.in.path))
	if err != nil {
		return nil, err
	}
	sequence, err := in.Sequence()
	if err != nil {
		return nil, err
	}
	return sequence.reader, nil
}
