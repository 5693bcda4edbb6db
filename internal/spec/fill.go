package spec

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/work"
)

// Fill says what the new cells hold.
type Fill struct {
	Mode        table.Table[pad.Mode]
	Value       table.Table[table.Entry]
	EndValue    table.Table[table.Entry]
	StatLength  table.Table[int]
	ReflectType string // "even", "odd", or empty if it was not given
	Arrays      []*FillArray
}

// NamedModes lists every entry of --mode, or the default alone.
func (f *Fill) NamedModes() []pad.Mode {
	if !f.Mode.Given() {
		return []pad.Mode{pad.Constant}
	}
	var modes []pad.Mode
	for _, pair := range f.Mode.Groups {
		modes = append(modes, table.Or(pair[pad.Before], pad.Constant), table.Or(pair[pad.After], pad.Constant))
	}
	return modes
}

// Computes reports whether any mode that is named does more with cells than copy them.
func (f *Fill) Computes() bool {
	return slices.ContainsFunc(f.NamedModes(), func(m pad.Mode) bool { return m.Computes(f.ReflectType == "odd") })
}

// unusedFlags lists the flags that were given although no chosen mode uses them.
func (f *Fill) unusedFlags(hasGaps bool) []string {
	modes := f.NamedModes()
	var unused []string
	check := func(flag string, given, used bool) {
		if given && !used {
			unused = append(unused, flag)
		}
	}
	check("--value", f.Value.Given(), hasGaps || slices.Contains(modes, pad.Constant))
	check("--end-value", f.EndValue.Given(), slices.Contains(modes, pad.LinearRamp))
	check("--stat-length", f.StatLength.Given(), slices.ContainsFunc(modes, pad.Mode.IsStatistic))
	check("--reflect-type", f.ReflectType != "", slices.ContainsFunc(modes, pad.Mode.IsMirror))
	return unused
}

// fillEntries are the entries of the fill tables for each side of each axis.
type fillEntries struct {
	modes             [][2]*pad.Mode
	values, endValues [][2]*table.Entry
	statLengths       [][2]*int
}

func (f *Fill) spread(chosen table.Axes) (fillEntries, error) {
	modes, modeErr := f.Mode.Spread(chosen)
	values, valueErr := f.Value.Spread(chosen)
	endValues, endValueErr := f.EndValue.Spread(chosen)
	statLengths, statLengthErr := f.StatLength.Spread(chosen)
	return fillEntries{modes, values, endValues, statLengths}, cmp.Or(modeErr, valueErr, endValueErr, statLengthErr)
}

// sides resolves the fill for an array of the given dtype.
func (p Pad) sides(scope *work.Scope, d dtype.Type) ([]pad.Axis, error) {
	entries, err := p.spread(p.axes(len(p.Widths)))
	if err != nil {
		return nil, err
	}
	axes := pad.Uniform(p.Widths, pad.Side{Odd: p.ReflectType == "odd", OwnPrecision: len(p.EndValue.Groups) > 1})
	if err := p.assignArrays(scope, d, axes); err != nil {
		return nil, err
	}
	constants := constantCache{}
	for axis := range axes {
		for end := range axes[axis].Sides {
			side := &axes[axis].Sides[end]
			if side.Mode == pad.FromArray {
				continue
			}
			side.Mode = table.Or(entries.modes[axis][end], pad.Constant)
			side.StatLength = entries.statLengths[axis][end]
			switch value, endValue := entries.values[axis][end], entries.endValues[axis][end]; {
			case side.Mode == pad.Constant && (side.Width > 0 || value != nil):
				side.Value, err = constants.encode(table.Or(value, defaultValue), d)
			case side.Mode == pad.LinearRamp && endValue != nil && side.Mode.Takes(d, false):
				side.End, err = parseEndValue(*endValue, d)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return axes, nil
}

// defaultValue is NumPy's. In an array of text it is the character "0".
var defaultValue = table.Entry{Text: "0", Literal: "0"}

// A constantCache lets sides share an item, since a record may be large.
type constantCache map[table.Entry][]byte

func (c constantCache) encode(value table.Entry, d dtype.Type) ([]byte, error) {
	if item, known := c[value]; known {
		return item, nil
	}
	item, err := encodeEntry(value, d)
	if err != nil {
		return nil, fmt.Errorf("--value %w", err)
	}
	c[value] = item
	return item, nil
}

// EncodeValue reads one --value, or with nil the default, as an item.
func EncodeValue(value *table.Entry, d dtype.Type) ([]byte, error) {
	return constantCache{}.encode(table.Or(value, defaultValue), d)
}

// SpellValue spells a number so that --value reads it back.
func SpellValue(item []byte, d dtype.Type) string {
	text := d.Spell(item)
	if text == "-0" { // which would be read as the integer
		return "-0.0"
	}
	return text
}

func encodeEntry(value table.Entry, d dtype.Type) ([]byte, error) {
	if d.IsText() {
		return d.Encode(value.Literal)
	}
	return d.Encode(value.Text)
}

// parseEndValue checks that a ramp's end fits the dtype. It does not round it, because
// NumPy works from the number as given.
func parseEndValue(value table.Entry, d dtype.Type) (dtype.Number, error) {
	if _, err := d.Encode(value.Text); err != nil {
		return dtype.Number{}, fmt.Errorf("--end-value %w", err)
	}
	return d.ParseNumber(value.Text)
}
