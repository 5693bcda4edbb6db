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
	text = strings.TrimSuffix(strings.TrimSpace(text), ",") // Python allows a trailing comma
	groups, trailingSemicolon, err := parseGroups(text)
	if err != nil {
		return l, l.Errorf("%w", err)
	}
	if len(groups) > 1 || trailingSemicolon {
		return l, l.Errorf("separate its entries with commas, not semicolons")
	}
	l.Values, err = convertAll(groups[0], convert)
	if err != nil {
		return l, l.Errorf("%w", err)
	}
	return l, nil
}

// Given reports whether the list has entries, or was typed as the empty list.
func (l List[T]) Given() bool { return l.Values != nil }

// PerAxis gives each of the chosen axes its own entry, and the other axes defaults.
func (l List[T]) PerAxis(axes Axes) ([]*T, error) {
	if l.Given() && len(l.Values) != len(axes.Chosen) {
		return nil, l.Errorf("%w", &LengthError{len(l.Values), axes})
	}
	values := make([]*T, axes.Rank)
	for i, value := range l.Values {
		values[axes.Chosen[i]] = value
	}
	return values, nil
}

// A LengthError refuses a list that does not have one entry for each axis.
type LengthError struct {
	Entries int
	Axes    Axes
}

func (e *LengthError) Error() string {
	return fmt.Sprintf("%s for %v; give one per axis, with _ for those to leave", words.Count(e.Entries, "entry", "entries"), e.Axes)
}

// Spread is PerAxis, except that a single entry serves every chosen axis.
func (l List[T]) Spread(axes Axes) ([]*T, error) {
	if len(l.Values) == 1 {
		l.Values = slices.Repeat(l.Values, len(axes.Chosen))
	}
	return l.PerAxis(axes)
}

// Axes are the axes of an array to which tables and lists apply.
type Axes struct {
	Rank     int
	Chosen   []int
	chosenBy string // the flag that chose them, if one did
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
	axes := Axes{Rank: rank, chosenBy: l.Flag}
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
	if a.chosenBy != "" {
		return "the " + words.Count(len(a.Chosen), "axis", "axes") + " of " + a.chosenBy
	}
	return "an array of " + words.Count(a.Rank, "axis", "axes")
}
