package job

import (
	"fmt"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// apply applies a spec to an input's array, and passes on the warnings.
func apply(scope *work.Scope, opener *input.Opener, s *spec.Spec, array *input.Array) (spec.Padded, error) {
	if array.Member != nil {
		own, err := s.ForMember(array.Member.Key())
		if err != nil {
			return spec.Padded{}, err
		}
		s = own
	}
	padded, err := s.Apply(scope, array.Array)
	if err != nil {
		return padded, fmt.Errorf("%s: %w", array.Name, err)
	}
	for _, warning := range padded.Warnings {
		scope.Reporter().Warn(warning)
	}
	opener.CheckView(scope, array)
	return padded, nil
}
