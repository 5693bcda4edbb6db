package spec

import (
	"fmt"
	"hash/crc32"
	"slices"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// This file says what a record needs to know of a spec.

// TypedAxes are the numbers given to --axis, or nil.
func (s *Spec) TypedAxes() []int {
	var numbers []int
	for _, axis := range s.Axis.Values {
		numbers = append(numbers, table.Or(axis, 0))
	}
	return numbers
}

// SizedAxes lists the chosen axes that are not given as _, in the order of --axis. The
// spec must have been applied to an array of that rank.
func (s *Spec) SizedAxes(rank int) []int {
	axes, _ := table.ChooseAxes(s.Axis, rank)
	isLeft := func(int) bool { return false }
	if s.hasWidths() {
		pairs, _ := s.typedWidths(axes)
		isLeft = func(axis int) bool { return pairs[axis] == [2]*int{} }
	} else if !s.hasLike() && (s.Shape.Given() || s.MinShape.Given() || s.Multiple.Given()) {
		entries, _ := s.targetEntries(axes)
		isLeft = func(axis int) bool {
			return entries.lengths[axis] == nil && entries.minimums[axis] == nil && entries.multiples[axis] == nil
		}
	}
	return slices.DeleteFunc(axes.Chosen, isLeft)
}

// Describe spells the fill in one way, however it was typed. A fill array stands as a
// checksum of its values, since its path may not last.
func (f *Fill) Describe(scope *work.Scope) ([]string, error) {
	description := []string{}
	add := func(flag, value, byDefault string) {
		if value != byDefault {
			description = append(description, flag, value)
		}
	}
	text := func(e table.Entry) string { return e.Literal }
	add("--mode", spellTable(f.Mode, pad.Constant, pad.Mode.String), "constant")
	add("--value", spellTable(f.Value, defaultValue, text), "0")
	add("--end-value", spellTable(f.EndValue, defaultValue, text), "0")
	add("--stat-length", spellTable(f.StatLength, -1, spellStatLength), "_")
	if f.ReflectType == "odd" {
		add("--reflect-type", "odd", "")
	}
	for _, a := range f.Arrays {
		text, err := a.describe(scope)
		if err != nil {
			return nil, err
		}
		add("--fill", text, "")
	}
	return description, nil
}

func spellStatLength(n int) string {
	if n < 0 {
		return "_"
	}
	return fmt.Sprint(n)
}

// spellTable spells a table with its defaults filled in, or its one value if all are the same.
func spellTable[T any](t table.Table[T], byDefault T, spell func(T) string) string {
	if !t.Given() {
		return spell(byDefault)
	}
	var pairs [][2]string
	for _, pair := range t.Groups {
		pairs = append(pairs, [2]string{spell(table.Or(pair[pad.Before], byDefault)), spell(table.Or(pair[pad.After], byDefault))})
	}
	first := pairs[0][pad.Before]
	if !slices.ContainsFunc(pairs, func(pair [2]string) bool { return pair != [2]string{first, first} }) {
		return first
	}
	return table.Spell(pairs)
}

func (a *FillArray) describe(scope *work.Scope) (string, error) {
	place := words.Ints(a.axes, ",")
	if len(a.ends) == 1 {
		place += [2]string{pad.Before: ":before", pad.After: ":after"}[a.ends[0]]
	}
	if a.list != nil {
		return place + "=" + a.source, nil
	}
	sum := crc32.NewIEEE()
	scope.Meter().TotalBytes.Add(int64(a.values.Bytes()))
	err := blockio.Stream(scope, sum, a.values)
	return fmt.Sprintf("%s=%v %v with CRC %08x", place, a.values.DType, a.values.Shape, sum.Sum32()), err
}
