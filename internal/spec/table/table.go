// Package table reads the tables ("1,1;2,0") and lists ("128,_,64") that flags
// take, in tpad's spelling or in Python's. Its errors start with the flag.
package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Entry is one value, still as text: what it means may depend on a dtype.
type Entry struct {
	Text    string
	Literal string // Text with any brackets that were typed round it
	Default bool   // _ or None
}

// Int reads a whole number.
func (e Entry) Int() (int, error) {
	n, err := strconv.Atoi(e.Text)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large", e.Text)
	case err != nil:
		return 0, fmt.Errorf("%q is not a whole number in digits", e.Text)
	}
	return n, nil
}

// Length reads a whole number that is not negative.
func (e Entry) Length() (int, error) {
	n, err := e.Int()
	if n < 0 {
		return 0, fmt.Errorf("%d is negative", n)
	}
	return n, err
}

// Positive reads a whole number of 1 or more.
func (e Entry) Positive() (int, error) {
	n, err := e.Int()
	if err == nil && n < 1 {
		return 0, fmt.Errorf("%d is not 1 or more", n)
	}
	return n, err
}

// Keep is the conversion that leaves entries as text.
func Keep(e Entry) (Entry, error) { return e, nil }

// Origin is the flag and the text that a table or list came from.
type Origin struct{ Flag, Text string }

// Errorf makes an error that starts with the flag as it was typed.
func (o Origin) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s %q: %w", o.Flag, o.Text, fmt.Errorf(format, args...))
}

// A Table has a value before and after each axis, or one pair for all axes. A
// nil value is the default, and the zero Table holds only defaults.
type Table[T any] struct {
	Origin
	Groups            [][2]*T
	trailingSemicolon bool
}

// Given reports whether the table has any groups.
func (t Table[T]) Given() bool { return len(t.Groups) > 0 }

// A GroupSizeError refuses a group that is neither one entry nor a pair.
type GroupSizeError struct {
	Size int
	Flat []string // the entries, if this was the table's only group
}

func (e *GroupSizeError) Error() string {
	return fmt.Sprintf("a group has %d entries, not 1 or 2", e.Size)
}

// AsTable spells the flat entries as the table that they may stand for: in pairs if
// their number is even, and otherwise one to an axis.
func (e *GroupSizeError) AsTable() string {
	var groups []string
	for group := range slices.Chunk(e.Flat, 2-len(e.Flat)%2) {
		groups = append(groups, strings.Join(group, ","))
	}
	return strings.Join(groups, ";")
}

// Parse reads a table, converting every entry that is not the default.
func Parse[T any](flag, text string, convert func(Entry) (T, error)) (Table[T], error) {
	t := Table[T]{Origin: Origin{flag, text}}
	groups, trailing, err := parseGroups(text)
	if text == "" { // empty text, as a value
		groups, err = []node{{}}, nil
	}
	if err != nil {
		return t, t.Errorf("%w", err)
	}
	isNested := len(groups) == 1 && slices.ContainsFunc(groups[0].children, func(n node) bool { return n.sequence })
	if isNested { // Python's spelling, as in ((1, 1), (2, 0))
		groups = groups[0].children
	}
	t.trailingSemicolon = trailing
	for _, group := range groups {
		values, err := convertAll(group, convert)
		if err != nil {
			return t, t.Errorf("%w", err)
		}
		if len(values) != 1 && len(values) != 2 {
			return t, t.Errorf("%w", groupSizeError(group, len(groups) == 1))
		}
		t.Groups = append(t.Groups, [2]*T{values[0], values[len(values)-1]})
	}
	return t, nil
}

func groupSizeError(group node, isOnlyGroup bool) error {
	err := &GroupSizeError{Size: len(group.children)}
	if isOnlyGroup {
		for _, child := range group.children {
			err.Flat = append(err.Flat, child.entry.Text)
		}
	}
	return err
}

func convertAll[T any](n node, convert func(Entry) (T, error)) ([]*T, error) {
	if !n.sequence {
		n.children = []node{n}
	}
	values := make([]*T, len(n.children))
	for i, child := range n.children {
		if child.sequence {
			return nil, errors.New("the brackets are nested too deep")
		}
		if !child.entry.Default {
			value, err := convert(child.entry)
			if err != nil {
				return nil, err
			}
			values[i] = &value
		}
	}
	return values, nil
}

// Spread gives each of the chosen axes of an array its pair, and the other axes defaults.
func (t Table[T]) Spread(axes Axes) ([][2]*T, error) {
	pairs := make([][2]*T, axes.Rank)
	count := len(t.Groups)
	switch {
	case count == 0:
		return pairs, nil
	case count != 1 && count != len(axes.Chosen):
		return nil, t.Errorf("%d groups for %v; give one group, or one per axis", count, axes)
	case t.trailingSemicolon && count != len(axes.Chosen):
		return nil, t.Errorf("a trailing ; after 1 group, for %v; drop it, or give one group per axis", axes)
	}
	for i, axis := range axes.Chosen {
		pairs[axis] = t.Groups[i%count]
	}
	return pairs, nil
}

// Widths spreads a table of widths over every axis. It returns nil if none was given.
func Widths(t Table[int], rank int) ([][2]int, error) {
	pairs, err := t.Spread(AllAxes(rank))
	if err != nil || !t.Given() {
		return nil, err
	}
	return OrZeros(pairs), nil
}

// OrZeros returns the values of pairs, with 0 for a default.
func OrZeros(pairs [][2]*int) [][2]int {
	values := make([][2]int, len(pairs))
	for i, pair := range pairs {
		values[i] = [2]int{Or(pair[0], 0), Or(pair[1], 0)}
	}
	return values
}

// Or returns the value of an entry, or the default if it has none.
func Or[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// Spell writes a pair for each axis as a table.
func Spell[T any](pairs [][2]T) string {
	groups := make([]string, len(pairs))
	for axis, pair := range pairs {
		groups[axis] = fmt.Sprintf("%v,%v", pair[0], pair[1])
	}
	return strings.Join(groups, ";")
}

// SpellShort is Spell, with one entry for a pair whose two are equal.
func SpellShort[T comparable](pairs [][2]T) string {
	groups := make([]string, len(pairs))
	for axis, pair := range pairs {
		groups[axis] = fmt.Sprint(pair[0])
		if pair[1] != pair[0] {
			groups[axis] += "," + fmt.Sprint(pair[1])
		}
	}
	return strings.Join(groups, ";")
}
