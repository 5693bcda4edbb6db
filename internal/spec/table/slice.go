package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
)

// A Slice is one entry of a NumPy index: 3, 1:9:2 or an ellipsis.
type Slice struct {
	start, stop *int // nil if left out
	step        int
	single      bool // one index, which is held in start
	ellipsis    bool
}

// Slice reads the entry as part of a NumPy index.
func (e Entry) Slice() (Slice, error) {
	if e.Text == "..." {
		return Slice{ellipsis: true}, nil
	}
	parts := strings.Split(e.Text, ":")
	if len(parts) == 1 {
		index, err := Entry{Text: strings.TrimSpace(e.Text)}.Int()
		if err != nil {
			return Slice{}, err
		}
		return Slice{start: &index, step: 1, single: true}, nil
	}
	var numbers [3]*int // start, stop and step
	if len(parts) > len(numbers) {
		return Slice{}, fmt.Errorf("%q has more than start:stop:step", e.Text)
	}
	for i, part := range parts {
		part = strings.TrimSpace(part)
		if part == "" {
			continue
		}
		n, err := Entry{Text: part}.Int()
		if err != nil {
			return Slice{}, err
		}
		numbers[i] = &n
	}
	s := Slice{start: numbers[0], stop: numbers[1], step: Or(numbers[2], 1)}
	if s.step == 0 {
		return s, errors.New("a step cannot be 0")
	}
	return s, nil
}

// Select applies an index to a shape as NumPy does.
func Select(index List[Slice], shape []int) ([]transform.Range, error) {
	entries, err := expandEllipsis(index, len(shape))
	if err != nil {
		return nil, err
	}
	ranges := make([]transform.Range, len(shape))
	for axis, length := range shape {
		s := entries[axis]
		switch {
		case s.ellipsis:
			return nil, index.Errorf("it has more than one ellipsis")
		case !s.single:
			ranges[axis] = s.rangeIn(length)
		case *s.start < -length || *s.start >= length:
			return nil, index.Errorf("index %d is out of range for axis %d, of length %d", *s.start, axis, length)
		default:
			ranges[axis] = transform.Range{Start: fromStart(*s.start, length), Step: 1, Count: 1, Dropped: true}
		}
	}
	return ranges, nil
}

// expandEllipsis returns one entry for each axis. Whole axes take the place of the first
// ellipsis, or go at the end if there is none.
func expandEllipsis(index List[Slice], rank int) ([]*Slice, error) {
	if slices.Contains(index.Values, nil) { // to NumPy, None is a new axis
		return nil, index.Errorf("write : for a whole axis, not _ or None")
	}
	before := index.Values
	var after []*Slice
	ellipsisAt := slices.IndexFunc(index.Values, func(s *Slice) bool { return s.ellipsis })
	if ellipsisAt >= 0 {
		before = index.Values[:ellipsisAt]
		after = index.Values[ellipsisAt+1:]
	}
	given := len(before) + len(after)
	if given > rank {
		return nil, index.Errorf("%s for %v", words.Count(given, "entry", "entries"), AllAxes(rank))
	}
	wholeAxes := slices.Repeat([]*Slice{{step: 1}}, rank-given)
	return slices.Concat(before, wholeAxes, after), nil
}

// fromStart turns a negative index, which counts from the end, into a position.
func fromStart(index, length int) int {
	if index < 0 {
		return index + length
	}
	return index
}

// rangeIn applies start:stop:step to an axis. As in Python, bounds past an end are clamped.
func (s Slice) rangeIn(length int) transform.Range {
	defaultStart, defaultStop := 0, length
	if s.step < 0 {
		defaultStart, defaultStop = length-1, -1
	}
	lowest := min(defaultStart, defaultStop)
	highest := max(defaultStart, defaultStop)
	resolve := func(bound *int, fallback int) int {
		if bound == nil {
			return fallback
		}
		position := fromStart(*bound, length)
		return min(max(position, lowest), highest)
	}
	start := resolve(s.start, defaultStart)
	stop := resolve(s.stop, defaultStop)

	r := transform.Range{Start: start, Step: s.step}
	switch {
	case s.step > 0 && start < stop:
		last := stop - 1
		r.Count = (last-start)/s.step + 1
	case s.step < 0 && start > stop:
		last := stop + 1
		r.Count = (last-start)/s.step + 1
	}
	if r.Count < 2 {
		r.Step = 1 // the step is never taken, and a huge one would overflow a stride
	}
	return r
}
