package dtype

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tpad.git/internal/work/buffer"
)

// longestShown is the most bytes of a string or void that Spell spells.
const longestShown = 4096

// Spell spells one item, given in d's byte order. A float gets the fewest digits that
// read back as the same value. Text is quoted, with control characters escaped.
func (d Type) Spell(item []byte) string {
	switch {
	case d.Kind == Record, d.Kind == Subarray:
		var text strings.Builder
		d.spellInto(&text, item)
		return text.String()
	case len(item) > longestShown:
		return d.spellStart(item)
	}
	return d.spellPlain(item)
}

// SpellExactly spells a native number with the digits that float64 needs for it.
func (d Type) SpellExactly(item []byte) string {
	widest := d
	switch d.Kind {
	case Float:
		widest = Type{Kind: Float, Size: Float64.Size}
	case Complex:
		widest = Type{Kind: Complex, Size: 2 * Float64.Size}
	}
	return widest.spellNumber(d.Number(item))
}

func (d Type) spellInto(text *strings.Builder, item []byte) {
	switch d.Kind {
	case Record:
		d.spellRecord(text, item)
	case Subarray:
		d.spellSubarray(text, item)
	default:
		text.WriteString(d.Spell(item))
	}
}

func (d Type) spellRecord(text *strings.Builder, item []byte) {
	text.WriteString("(")
	separator := ""
	for offset, field := range d.namedFields() {
		text.WriteString(separator)
		field.Type.spellInto(text, item[offset:offset+field.Type.Size])
		separator = ", "
	}
	text.WriteString(")")
}

// spellSubarray spells the first few values, and only one once the text is long: subarrays
// within subarrays would otherwise multiply its length.
func (d Type) spellSubarray(text *strings.Builder, item []byte) {
	const mostShown, longText = 16, 64 << 10
	text.WriteString("[")
	for i := range product(d.Shape) {
		if i > 0 {
			text.WriteString(" ")
		}
		if i == mostShown || i > 0 && text.Len() > longText {
			text.WriteString("...")
			break
		}
		d.Elem.spellInto(text, itemAt(item, i, d.Elem.Size))
	}
	text.WriteString("]")
}

// spellStart spells the first longestShown bytes of a long string or void.
func (d Type) spellStart(item []byte) string {
	shortened := d
	shortened.Size = longestShown
	start := shortened.spellPlain(item[:longestShown])
	restIsFiller := d.IsText() && len(trimNULs(item)) <= longestShown
	if restIsFiller {
		return start
	}
	return start + "..."
}

func (d Type) spellPlain(item []byte) string {
	aligned := buffer.Borrow(d.Size)
	defer aligned.Release()
	native := aligned.Bytes()
	copy(native, item)
	d.Swap(native)
	switch {
	case d.IsOpaque():
		return "0x" + hex.EncodeToString(native)
	case d.Kind == Unicode:
		return quoteCodePoints(buffer.Cast[uint32](native))
	case d.Kind == Bytes:
		return strconv.Quote(string(trimNULs(native)))
	case d.IsTime():
		return d.spellTime(buffer.Cast[int64](native)[0])
	}
	return d.spellNumber(d.Number(native))
}

// quoteCodePoints quotes a Unicode item. Unlike strconv.Quote, it shows the code points
// that UTF-8 cannot hold, such as lone surrogates.
func quoteCodePoints(points []uint32) string {
	for len(points) > 0 && points[len(points)-1] == 0 {
		points = points[:len(points)-1]
	}
	var text strings.Builder
	for _, p := range points {
		if utf8.ValidRune(rune(p)) {
			quoted := strconv.Quote(string(rune(p)))
			text.WriteString(quoted[1 : len(quoted)-1])
		} else {
			fmt.Fprintf(&text, `\U%08x`, p)
		}
	}
	return `"` + text.String() + `"`
}

func (d Type) spellNumber(n Number) string {
	switch d.Kind {
	case Bool:
		return strconv.FormatBool(n.Re != 0)
	case Uint:
		return strconv.FormatUint(n.twosComplement(), 10)
	case Int:
		return strconv.FormatInt(int64(n.twosComplement()), 10)
	case Complex:
		im := d.spellFloat(n.Im)
		if !strings.HasPrefix(im, "-") {
			im = "+" + im
		}
		return d.spellFloat(n.Re) + im + "j"
	}
	return d.spellFloat(n.Re)
}

// spellFloat spells v with the fewest digits that read back as v in d's float format.
func (d Type) spellFloat(v float64) string {
	const mostDigits = 5                  // enough for any float of 16 bits
	if !d.IsShortFloat() || d.Size == 1 { // a float8 is spelled in full, or 448 would be 450
		return SpellFloat(v)
	}
	format := d.FloatFormat()
	if format == Float32 {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', -1, 32), 64)
		return SpellFloat(short)
	}
	for digits := 1; digits <= mostDigits; digits++ {
		text := strconv.FormatFloat(v, 'e', digits-1, 64)
		short, _ := strconv.ParseFloat(text, 64)
		if format.Round(short) == v {
			return SpellFloat(short)
		}
	}
	return SpellFloat(v)
}

// SpellFloat spells v with the fewest digits that read back as v.
func SpellFloat(v float64) string {
	magnitude := math.Abs(v)
	switch {
	case math.IsNaN(v):
		return "nan"
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	case magnitude == 0, magnitude >= 1e-4 && magnitude < 1e15:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'e', -1, 64)
}
