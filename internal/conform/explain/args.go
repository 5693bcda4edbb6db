package explain

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/work/buffer"
)

// A choice is the fill that was found for a side, and the style in which it fits.
type choice struct {
	side *side
	fill
	style style
}

// A candidate is a whole pad, each side of which is known to fit.
type candidate struct {
	place
	style   style
	choices []choice // for the sides that have a width
}

func isRamp(mode pad.Mode) bool { return mode == pad.LinearRamp }

// shareOptions gives sides the same end value or length where several would do: all
// of them if it can, and otherwise those at the same end of their axes.
func (c candidate) shareOptions() {
	for _, takesOption := range []func(pad.Mode) bool{isRamp, pad.Mode.IsStatistic} {
		var byEnd [2][]*choice
		for i, chosen := range c.choices {
			if takesOption(chosen.mode) {
				byEnd[chosen.side.end] = append(byEnd[chosen.side.end], &c.choices[i])
			}
		}
		if !c.share(slices.Concat(byEnd[:]...)) {
			c.share(byEnd[pad.Before])
			c.share(byEnd[pad.After])
		}
	}
}

func (c candidate) share(choices []*choice) bool {
	var options []string
	for _, chosen := range choices {
		options = append(options, chosen.option)
	}
	options = distinct(options)
	if len(options) < 2 {
		return true
	}
	// Each side has the least length that fits it, which may be short of the common one.
	const furtherLengths = 3
	for _, option := range options {
		if length, err := strconv.Atoi(option); err == nil && choices[0].mode.IsStatistic() {
			for more := 1; more <= furtherLengths; more++ {
				options = append(options, strconv.Itoa(length+more))
			}
		}
	}
	for _, option := range distinct(options) {
		refutes := func(chosen *choice) bool {
			return chosen.option != option && !chosen.side.gives(fill{chosen.mode, option}, c.style)
		}
		if !slices.ContainsFunc(choices, refutes) {
			for _, chosen := range choices {
				chosen.option = option
			}
			return true
		}
	}
	return false
}

// asPad gives the candidate in its shortest spelling, without the defaults.
func (c candidate) asPad(d dtype.Type) (spec.Pad, error) {
	p := spec.Pad{Widths: c.widths, Gaps: c.gaps, OddAfterMode: true}
	rank := len(c.widths)
	modes := make(entries[pad.Mode], rank)
	values, ends, lengths := make(entries[string], rank), make(entries[string], rank), make(entries[string], rank)
	for _, chosen := range c.choices {
		axis, end := chosen.side.axis, chosen.side.end
		modes[axis][end] = &chosen.mode
		switch {
		case chosen.mode == pad.Constant:
			values[axis][end] = new(cmp.Or(chosen.option, "0"))
		case chosen.mode == pad.LinearRamp:
			ends[axis][end] = new(cmp.Or(chosen.option, "0"))
		case chosen.mode.IsStatistic():
			lengths[axis][end] = new(cmp.Or(chosen.option, "_"))
		case chosen.mode.IsMirror() && c.style.odd:
			p.ReflectType = "odd"
		}
	}
	for axis, gap := range c.gaps {
		if gap > 0 {
			values[axis][pad.Before] = new(cmp.Or(c.gapValues[axis], "0"))
		}
	}
	endGroups := ends.shortest("0")
	if c.style.ownPrecision && slices.ContainsFunc(c.choices, func(chosen choice) bool { return isRamp(chosen.mode) }) {
		endGroups = ends.byAxis("0")
	}
	p.SetModes(modes.shortest(pad.Constant)...)
	err := cmp.Or(
		p.SetOptions(pad.Constant, values.shortest("0")...),
		p.SetOptions(pad.LinearRamp, endGroups...),
		p.SetOptions(pad.Mean, lengths.shortest("_")...), // as any statistic
	)
	if p.Value.Given() {
		p.View = viewArg(d)
	}
	return p, err
}

// viewArg is the --view that reads a dtype's stored items as their format, if it needs one.
func viewArg(d dtype.Type) string {
	for _, leaf := range d.Leaves() {
		// A header that says "float" names the format itself.
		if t := leaf.Type; t.View != nil && t.StoredAs != dtype.Float {
			return dtype.View{Format: t.View, Stored: t.StoredAs}.String()
		}
	}
	return ""
}

// entries are a table's. One that is nil does not matter.
type entries[T comparable] [][2]*T

// shortest gives the table as one group if it can, and as none if the default serves.
func (e entries[T]) shortest(byDefault T) [][2]T {
	var common [2]*T
	for _, pair := range e {
		for end, entry := range pair {
			common[end] = cmp.Or(common[end], entry)
			if entry != nil && *entry != *common[end] {
				return e.byAxis(byDefault)
			}
		}
	}
	group := completed(common, byDefault)
	if group == [2]T{byDefault, byDefault} {
		return nil
	}
	return [][2]T{group}
}

func (e entries[T]) byAxis(byDefault T) [][2]T {
	groups := make([][2]T, len(e))
	for axis, pair := range e {
		groups[axis] = completed(pair, byDefault)
	}
	return groups
}

// completed gives a side that does not matter the other's entry, which spells shorter.
func completed[T any](pair [2]*T, byDefault T) [2]T {
	before, after := pair[pad.Before], pair[pad.After]
	return [2]T{*cmp.Or(before, after, &byDefault), *cmp.Or(after, before, &byDefault)}
}

// encode gives the item that an entry of --value stands for.
func encode(entry string, d dtype.Type) ([]byte, error) {
	parsed, err := table.Parse("--value", cmp.Or(entry, "0"), table.Keep)
	if err != nil {
		return nil, err
	}
	return spec.EncodeValue(parsed.Groups[0][pad.Before], d)
}

// spellings lists the entries of --value that may stand for an item.
func spellings(item []byte, d dtype.Type) []string {
	switch {
	case d.Kind == dtype.Record: // one value serves every field, and any may hold it best
		var all []string
		for _, leaf := range d.Leaves() {
			if leaf.Count() > 0 {
				all = append(all, spellings(item[leaf.Offset:][:leaf.Type.Size], *leaf.Type)...)
			}
		}
		return distinct(all)
	case d.IsOpaque():
		return nil
	case d.IsText():
		return textSpellings(item, d)
	case d.IsTime():
		ticks := buffer.Cast[int64](native(item, d))[0]
		return []string{d.Spell(item), strconv.FormatInt(ticks, 10)}
	}
	return []string{spec.SpellValue(item, d)}
}

// exactSpelling has all the digits of a number, which a ramp in float64 can tell from
// the shortest ones.
func exactSpelling(item []byte, d dtype.Type) string {
	return d.Native().SpellExactly(native(item, d))
}

// native returns an aligned copy of an item in the machine's byte order.
func native(item []byte, d dtype.Type) []byte {
	aligned := append(make([]byte, 0, max(len(item), dtype.LargestNumber)), item...)
	d.Swap(aligned)
	return aligned
}

func textSpellings(item []byte, d dtype.Type) []string {
	if d.Kind == dtype.Unicode {
		item = []byte(string(buffer.Cast[rune](native(item, d))))
	}
	text := string(bytes.TrimRight(item, "\x00"))
	switch {
	case strings.Contains(text, "\x00"): // no command line can hold it
		return nil
	case isWord(text):
		return []string{text}
	case !strings.Contains(text, `"`):
		return []string{`"` + text + `"`}
	case !strings.Contains(text, "'"):
		return []string{"'" + text + "'"}
	}
	return []string{text} // tables have no escapes, so this is the only chance
}

// isWord reports whether a table takes the text without quotes.
func isWord(text string) bool {
	isDefault := text == "_" || strings.EqualFold(text, "none")
	return text != "" && !isDefault && text == strings.TrimSpace(text) && !strings.ContainsAny(text, `,;'"()[]`)
}
