package table

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/words"
)

// A List is a row of values, of which the nil ones are defaults.
type List[T any] struct {
	Origin
	Values []*T
}

// ParseList reads a list, converting every entry that is not the default.
func ParseList[T any](flag, text string, convert func(Entry) (T, error)) (List[T], error) {
	l := List[T]{Origin: Origin{flag, text}}
	groups, trailing, err := parseGroups(strings.TrimSuffix(strings.TrimSpace(text), ",")) // as in Python
	if err == nil && (len(groups) > 1 || trailing) {
		return l, l.Errorf("separate its entries with commas, not semicolons")
	}
	if err == nil {
		l.Values, err = convertAll(groups[0], convert)
	}
	if err != nil {
		return l, l.Errorf("%w", err)
	}
	return l, nil
}

// PerAxis gives each of the chosen axes its own entry, and the other axes defaults.
func (l List[T]) PerAxis(axes Axes) ([]*T, error) {
	if l.Given() && len(l.Values) != len(axes.Chosen) {
		return nil, l.Errorf("%s for %v; give one per axis, with _ for those to leave, or choose axes with --axis",
			words.Count(len(l.Values), "entry", "entries"), axes)
	}
	values := make([]*T, axes.Rank)
	for i, value := range l.Values {
		values[axes.Chosen[i]] = value
	}
	return values, nil
}

// Spread is PerAxis, except that a single entry serves every chosen axis.
func (l List[T]) Spread(axes Axes) ([]*T, error) {
	if len(l.Values) == 1 {
		l.Values = slices.Repeat(l.Values, len(axes.Chosen))
	}
	return l.PerAxis(axes)
}

// Axes are the axes of an array that its tables and lists speak of.
type Axes struct {
	Rank       int
	Chosen     []int
	restricted bool
}

// AllAxes chooses every axis, in order.
func AllAxes(rank int) Axes {
	axes := Axes{Rank: rank}
	for axis := range rank {
		axes.Chosen = append(axes.Chosen, axis)
	}
	return axes
}

// ChooseAxes applies a list of axis numbers, if it was given, to an array.
func ChooseAxes(l List[int], rank int) (Axes, error) {
	if !l.Given() {
		return AllAxes(rank), nil
	}
	axes := Axes{Rank: rank, restricted: true}
	for _, value := range l.Values {
		if value == nil {
			return axes, l.Errorf("every entry must be an axis number")
		}
		axis, err := Axis(*value, rank)
		if err != nil {
			return axes, l.Errorf("%w", err)
		}
		if slices.Contains(axes.Chosen, axis) {
			return axes, l.Errorf("axis %d is repeated", axis)
		}
		axes.Chosen = append(axes.Chosen, axis)
	}
	return axes, nil
}

// Axis checks an axis number, counting a negative one from the end.
func Axis(number, rank int) (int, error) {
	if number < -rank || number >= rank {
		return 0, fmt.Errorf("axis %d is out of range for %v", number, Axes{Rank: rank})
	}
	return (number + rank) % rank, nil
}

func (a Axes) String() string {
	if a.restricted {
		return "the " + words.Count(len(a.Chosen), "axis", "axes") + " of --axis"
	}
	return "an array of " + words.Count(a.Rank, "axis", "axes")
}
