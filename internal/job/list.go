package job

import (
	"errors"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/work"
)

// List is the info command.
type List struct {
	Opener *input.Opener
	// Report is told of each array, once the array is known to be whole.
	Report func(name string, h npy.Header)
	// ReportPickle is told of each pickled array, which is an error too.
	ReportPickle func(name string, pickle *npy.PickleError)
}

// Run lists every array of some files and folders. It goes on after a bad file or member.
func (l *List) Run(scope *work.Scope, paths []input.Path) error {
	items, errs := input.List(paths)
	scope.Reporter().Fail(errs...)
	return scope.TryEach(len(items), func(scope *work.Scope, i int) error { return l.listFile(scope, items[i].Path) })
}

func (l *List) listFile(scope *work.Scope, path input.Path) error {
	in, err := l.Opener.Skim(scope, path)
	if err != nil {
		return err
	}
	if in.Archive == nil {
		return l.listArrays(in)
	}
	members := in.Archive.Arrays()
	if len(members) == 0 {
		scope.Reporter().Warn(in.Name + ": it holds no arrays")
	}
	for _, m := range members {
		scope.Reporter().Fail(l.listArrays(in.Of(m)))
	}
	return nil
}

func (l *List) listArrays(in *input.Input) error {
	sequence, err := in.Sequence()
	if err != nil {
		return err
	}
	array, err := sequence.Next()
	i := 0
	for ; array != nil; i++ {
		if err := sequence.Skip(); err != nil {
			return err
		}
		header := array.Header
		array, err = sequence.Next() // the name depends on whether another follows
		_, pickleFollows := errors.AsType[*npy.PickleError](err)
		l.Report(input.Numbered(sequence.Name(), i, array == nil && !pickleFollows), header)
	}
	if pickle, ok := errors.AsType[*npy.PickleError](err); ok {
		l.ReportPickle(input.Numbered(sequence.Name(), i, true), pickle)
	}
	return err
}
