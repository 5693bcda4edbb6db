// Package hint finds out whether an array that differs from another is the same in another
// arrangement: reshaped, transposed, flipped or shifted.
//
// Candidates are tried in the order in which they are preferred. A few cells refute nearly all
// of them. One that is left is compared on every cell, and if it fails, the cell at which it
// does helps to refute the next.
package hint

import (
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// A Question is two arrays that differ, and how they were compared.
type Question struct {
	Got, Want tensor.Array // either may be opened many times
	Rule      compare.Rule
	Allow     compare.Allowance
	Mask      *tensor.Array // as the user gave it; may be nil
	Transpose []int         // may be nil
	Result    compare.Result
}

// Witnesses is how many mismatches a Result should list, so that they can refute a candidate
// although some are allowed.
func Witnesses(allow compare.Allowance, cells int) int {
	const usual, mostAllowed = 10, 100
	if allowed := allow.Most(cells); allowed <= mostAllowed {
		return usual + 2*allowed
	}
	return usual
}

// IsWorthAsking reports whether the headers and the verdict leave room for a hint.
func (q Question) IsWorthAsking() bool {
	if q.Mask != nil {
		if _, err := compare.FitMask(*q.Mask, q.Want.Meta); err != nil {
			return false
		}
	}
	if q.Result.Reason != compare.Shape {
		return q.Result.Reason == compare.Values
	}
	reshaped := transform.Reshape(q.Got, q.Want.Shape)
	sameCount := q.Got.Shape.Cells() == q.Want.Shape.Cells()
	return q.Transpose == nil && sameCount && q.Rule.Obstacle(reshaped.Meta, q.Want.Meta) == compare.NoReason
}

// Find returns the first hint that holds. It returns none if there is none, or if looking
// further would cost too much.
func Find(scope *work.Scope, q Question) (compare.Hint, error) {
	if !q.IsWorthAsking() {
		return compare.Hint{}, nil
	}
	var found compare.Hint
	err := scope.Child().Run(func(scope *work.Scope) error {
		s, err := newSearch(scope, q)
		if err != nil {
			return err
		}
		found = s.first()
		return s.err
	})
	if err != nil {
		return compare.Hint{}, err
	}
	return found, nil
}

// A search answers one Question. After an error every candidate fails, and the search ends.
type search struct {
	Question
	scope  *work.Scope
	err    error
	effort effort

	axes       []int         // Transpose, or else every axis in its place
	fittedMask *tensor.Array // in want's shape
	allowed    int           // no candidate may have more mismatches
	evidence
}

func newSearch(scope *work.Scope, q Question) (*search, error) {
	s := &search{Question: q, scope: scope, effort: newEffort(q), axes: q.Transpose}
	s.allowed = q.Allow.Most(q.Want.Shape.Cells())
	if s.axes == nil {
		s.axes = tensor.Fortran.Axes(len(q.Got.Shape))
	}
	if q.Mask != nil {
		mask, err := compare.FitMask(*q.Mask, q.Want.Meta)
		if err != nil {
			return nil, err
		}
		s.fittedMask = new(mask.Shared(scope))
	}
	return s, s.gatherEvidence()
}

func (s *search) first() compare.Hint {
	sameShape := s.Result.Reason == compare.Values
	for _, step := range []struct {
		kind    compare.HintKind
		applies bool
		find    func() (list []int, found bool)
	}{
		{compare.Reshape, !sameShape, s.findReshape},
		{compare.Transpose, s.Transpose == nil, s.findTranspose},
		{compare.Flip, sameShape, s.findFlip},
		{compare.Shift, sameShape, s.findShift},
	} {
		if !step.applies {
			continue
		}
		s.effort.probing = 0 // so that the many candidates of one kind cannot crowd out the next
		if list, found := step.find(); found {
			return compare.Hint{Kind: step.kind, List: slices.Clone(list)}
		}
	}
	return compare.Hint{}
}

func (s *search) mustStop() bool { return s.err != nil || s.effort.isSpent() }

// compare compares two arrays until more cells differ than are allowed. It returns no verdict
// if the search must stop.
func (s *search) compare(got, want tensor.Array, mask *tensor.Array, axes []int) compare.Result {
	if s.mustStop() {
		return compare.Result{}
	}
	options := compare.Options{Rule: s.Rule, Allow: s.Allow, Mask: mask, Transpose: axes, StopEarly: true, OmitHeat: true}
	result, err := compare.Arrays(s.scope, got, want, options)
	s.err = err
	s.effort.reading += startCost + result.Read*s.effort.item
	return result
}
