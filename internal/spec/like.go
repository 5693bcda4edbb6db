package spec

import (
	"errors"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// like is what --like names: one array, an archive of several, or a folder.
type like struct {
	shape *tensor.Shape

	archive string // its name
	members map[string]tensor.Shape

	folder string
}

func loadLike(scope *work.Scope, opener *input.Opener, path input.Path) (like, error) {
	if path.IsFolder() {
		return like{folder: path.String()}, nil
	}
	var l like
	err := scope.Child().Run(func(scope *work.Scope) error {
		in, err := opener.Skim(scope, path)
		if err != nil {
			return err
		}
		if in.Archive == nil || len(in.Archive.Arrays()) < 2 {
			array, err := in.Single(scope)
			if err == nil {
				l.shape = &array.Shape
			}
			return err
		}
		l.archive, l.members = in.Name, map[string]tensor.Shape{}
		for _, m := range in.Archive.Arrays() {
			// A member that cannot be read matters only if an input has its name.
			if array, err := in.Of(m).Single(scope); err == nil {
				l.members[m.Key()] = array.Shape
			}
		}
		return nil
	})
	return l, err
}

// LikePathFor is the file of a --like folder that goes with the output of the given name.
// It reports whether --like names a folder.
func (s *Spec) LikePathFor(name string) (input.Path, bool) {
	if s.like.folder == "" {
		return input.Path{}, false
	}
	return input.PlainOrGzipped(s.like.folder, name), true
}

// ForFile returns the spec for the input whose output has the given name in --out-dir.
func (s *Spec) ForFile(scope *work.Scope, opener *input.Opener, name string) (*Spec, error) {
	path, isFolder := s.LikePathFor(name)
	if !isFolder || name == "" {
		return s, nil
	}
	own := *s
	var err error
	own.like, err = loadLike(scope, opener, path)
	if err != nil {
		return nil, fmt.Errorf("--like %w", err)
	}
	return &own, nil
}

// ForMember returns the spec for the member of an archive that has the given key.
func (s *Spec) ForMember(key string) (*Spec, error) {
	if s.like.members == nil {
		return s, nil
	}
	shape, found := s.like.members[key]
	if !found {
		return nil, fmt.Errorf("--like %s: it has no readable array named %q", s.like.archive, key)
	}
	own := *s
	own.like = like{shape: &shape}
	return &own, nil
}

// likeLengths returns the shape, with the lengths of the --like array on the chosen axes.
func (s *Spec) likeLengths(shape tensor.Shape, axes table.Axes) (tensor.Shape, error) {
	lengths := slices.Clone(shape)
	switch {
	case s.like.folder != "":
		return nil, errors.New("--like names a folder, which works only for pad and crop with --out-dir")
	case s.like.members != nil:
		return nil, fmt.Errorf("--like %s: one array is needed, but it holds several; name one as %[1]s:NAME", s.like.archive)
	case s.like.shape == nil:
		return lengths, nil
	}
	like := *s.like.shape
	if len(like) != len(shape) && !s.choosesFromEnd(len(like)) {
		origin := table.Origin{Flag: "--like", Text: s.LikePath.String()}
		return nil, origin.Errorf("its shape %v and the input's %v differ in rank; choose axes from the end, as in --axis -2,-1", like, shape)
	}
	for _, axis := range axes.Chosen {
		lengths[axis] = like[len(like)-len(shape)+axis]
	}
	return lengths, nil
}

// choosesFromEnd reports whether --axis counts every axis from the end, within the given
// rank. Such axes mean the same in two arrays, whatever their ranks.
func (s *Spec) choosesFromEnd(rank int) bool {
	for _, axis := range s.Axis.Values {
		if *axis >= 0 || *axis < -rank {
			return false
		}
	}
	return s.Axis.Given()
}
