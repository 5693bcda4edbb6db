package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/words"
)

// A Slice is one entry of a NumPy index: 3, 1:9:2 or an ellipsis.
type Slice struct {
	start, stop *int
	step        int
	single      bool
	ellipsis    bool
}

// A Range is what a Slice selects from one axis.
type Range struct {
	Start, Step, Count int
	Dropped            bool // a single index, which removes the axis
}

// Slice reads the entry as part of a NumPy index.
func (e Entry) Slice() (Slice, error) {
	if e.Text == "..." {
		return Slice{ellipsis: true}, nil
	}
	parts := strings.Split(e.Text, ":")
	var numbers [3]*int
	if len(parts) > len(numbers) {
		return Slice{}, fmt.Errorf("%q has more than start:stop:step", e.Text)
	}
	for i, part := range parts {
		if part = strings.TrimSpace(part); part != "" || len(parts) == 1 {
			n, err := Entry{Text: part}.Int()
			if err != nil {
				return Slice{}, err
			}
			numbers[i] = &n
		}
	}
	s := Slice{start: numbers[0], stop: numbers[1], step: Or(numbers[2], 1), single: len(parts) == 1}
	if s.step == 0 {
		return s, errors.New("a step cannot be 0")
	}
	return s, nil
}

// Select applies an index to a shape as NumPy does.
func Select(index List[Slice], shape []int) ([]Range, error) {
	entries := slices.Clone(index.Values)
	if slices.Contains(entries, nil) { // to NumPy, None is a new axis
		return nil, index.Errorf("write : for a whole axis, not _ or None")
	}
	rest := slices.IndexFunc(entries, func(s *Slice) bool { return s.ellipsis })
	if rest < 0 {
		rest = len(entries)
	} else {
		entries = slices.Delete(entries, rest, rest+1)
	}
	if len(entries) > len(shape) {
		return nil, index.Errorf("%s for %v", words.Count(len(entries), "entry", "entries"), AllAxes(len(shape)))
	}
	entries = slices.Insert(entries, rest, make([]*Slice, len(shape)-len(entries))...)
	ranges := make([]Range, len(shape))
	for axis, n := range shape {
		switch s := Or(entries[axis], Slice{step: 1}); {
		case s.ellipsis:
			return nil, index.Errorf("it has more than one ellipsis")
		case !s.single:
			ranges[axis] = s.over(n)
		case *s.start < -n || *s.start >= n:
			return nil, index.Errorf("index %d is out of range for axis %d, of length %d", *s.start, axis, n)
		default:
			ranges[axis] = Range{Start: fromEnd(*s.start, n), Step: 1, Count: 1, Dropped: true}
		}
	}
	return ranges, nil
}

func fromEnd(i, n int) int {
	if i < 0 {
		return i + n
	}
	return i
}

func (s Slice) over(n int) Range {
	first, end := 0, n
	if s.step < 0 {
		first, end = n-1, -1
	}
	clamp := func(i *int, fallback int) int {
		if i == nil {
			return fallback
		}
		return min(max(fromEnd(*i, n), min(first, end)), max(first, end))
	}
	r := Range{Start: clamp(s.start, first), Step: s.step}
	if span := clamp(s.stop, end) - r.Start; span > 0 && s.step > 0 {
		r.Count = (span-1)/s.step + 1
	} else if span < 0 && s.step < 0 {
		r.Count = (span+1)/s.step + 1
	}
	if r.Count < 2 {
		r.Step = 1 // a huge step would overflow a stride
	}
	return r
}
