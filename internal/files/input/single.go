package input

import (
	"fmt"
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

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
	held, store, err := in.hold(scope)
	if err == nil {
		_, err = store()
	}
	return held, err
}

// HoldOnDemand is Hold, except that a stream is stored only once its cells are needed.
func (in *Input) HoldOnDemand(scope *work.Scope) (*Array, error) {
	held, _, err := in.hold(scope)
	return held, err
}

func (in *Input) hold(scope *work.Scope) (held *Array, store func() (tensor.Reader, error), err error) {
	reading := scope.Child()
	scope.OnFinish(reading.Finish)
	a, err := in.Single(reading)
	if err != nil {
		return nil, nil, err
	}
	store = sync.OnceValues(func() (tensor.Reader, error) {
		reader, err := a.Open(scope, tensor.Access{Order: a.Order, Random: true})
		if err != nil {
			return nil, err
		}
		return reader, reading.Finish()
	})
	cells := tensor.New(a.Meta, func(*work.Scope, tensor.Access) (tensor.Reader, error) { return store() })
	return &Array{in.watched(cells), a.Name, a.Header, a.Member, a.File, a.Again}, store, nil
}

func (s *Sequence) expectEnd() error {
	a, err := s.Next()
	if a != nil {
		return fmt.Errorf("%s: it holds several arrays one after another, and one is needed", s.Name())
	}
	return err
}

// OpenSingle opens the one array at a path.
func (o *Opener) OpenSingle(scope *work.Scope, path Path) (*Array, error) {
	in, err := o.Open(scope, path)
	if err != nil {
		return nil, err
	}
	return in.Single(scope)
}

// Describe returns the one array at a path, closed again, so that its cells cannot be read.
func (o *Opener) Describe(scope *work.Scope, path Path) (a *Array, err error) {
	err = scope.Child().Run(func(scope *work.Scope) error {
		in, err := o.Skim(scope, path)
		if err != nil {
			return err
		}
		a, err = in.Single(scope)
		return err
	})
	return a, err
}

// Reopened returns the one array at a path, whose description is known from an earlier
// look. Its file is open only while it is being read.
func (o *Opener) Reopened(path Path, known tensor.Meta) tensor.Array {
	return tensor.New(known, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		a, err := o.OpenSingle(scope, path)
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
