package dtype

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tpad.git/internal/buffer"
)

// longestShown is the most bytes of a string or void that Format spells.
const longestShown = 4096

// Format spells one stored item. Floats get the fewest digits that tell them
// from their neighbours; text is quoted, with control characters escaped.
func (d Type) Format(item []byte) string {
	switch d.Kind {
	case Record:
		var fields []string
		for _, f := range d.Fields {
			if !f.IsGap() {
				fields = append(fields, f.Type.Format(item[:f.Type.Size]))
			}
			item = item[f.Type.Size:]
		}
		return "(" + strings.Join(fields, ", ") + ")"
	case Subarray:
		return d.formatSubarray(item)
	}
	if len(item) > longestShown {
		start := d
		start.Size = longestShown
		if d.IsText() && len(bytes.TrimRight(item, "\x00")) <= longestShown {
			return start.Format(item[:longestShown])
		}
		return start.Format(item[:longestShown]) + "..."
	}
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
		return strconv.Quote(d.Text(native))
	case d.IsTime():
		return d.formatTime(buffer.Cast[int64](native)[0])
	}
	return d.formatNumber(d.Number(native))
}

// FormatExactly spells a native number with the digits that float64 needs for it.
func (d Type) FormatExactly(item []byte) string {
	n := d.Number(item)
	if d.IsFloating() {
		d.Size *= 8 / d.Part().Size
	}
	d.View = nil
	return d.formatNumber(n)
}

func (d Type) formatSubarray(item []byte) string {
	const most = 16
	count := product(d.Shape)
	var values []string
	for i := range min(count, most) {
		values = append(values, d.Elem.Format(item[i*d.Elem.Size:][:d.Elem.Size]))
	}
	if count > most {
		values = append(values, "...")
	}
	return "[" + strings.Join(values, " ") + "]"
}

// Text reads a native, aligned string item, without the NULs that fill it up.
func (d Type) Text(item []byte) string {
	if d.Kind == Unicode {
		return strings.TrimRight(string(buffer.Cast[rune](item)), "\x00")
	}
	return string(bytes.TrimRight(item, "\x00"))
}

// quoteCodePoints also spells those that UTF-8 cannot hold, such as lone surrogates.
func quoteCodePoints(points []uint32) string {
	for len(points) > 0 && points[len(points)-1] == 0 {
		points = points[:len(points)-1]
	}
	var text strings.Builder
	for _, p := range points {
		if quoted := strconv.Quote(string(rune(p))); utf8.ValidRune(rune(p)) {
			text.WriteString(quoted[1 : len(quoted)-1])
		} else {
			fmt.Fprintf(&text, `\U%08x`, p)
		}
	}
	return `"` + text.String() + `"`
}

func (d Type) formatNumber(n Number) string {
	switch d.Kind {
	case Bool:
		return strconv.FormatBool(n.Re != 0)
	case Uint:
		return strconv.FormatUint(n.word(), 10)
	case Int:
		return strconv.FormatInt(int64(n.word()), 10)
	case Complex:
		return strings.Replace(d.formatFloat(n.Re)+"+"+d.formatFloat(n.Im)+"j", "+-", "-", 1)
	}
	return d.formatFloat(n.Re)
}

func (d Type) formatFloat(v float64) string {
	for digits := 0; digits < 9 && d.IsShortFloat(); digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits, 64), 64)
		if d.FloatFormat().Round(short) == v {
			return FormatFloat(short)
		}
	}
	return FormatFloat(v)
}

// FormatFloat spells v with the fewest digits that read back as v.
func FormatFloat(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "nan"
	case math.IsInf(v, 1):
		return "inf"
	case math.IsInf(v, -1):
		return "-inf"
	case size == 0 || size >= 1e-4 && size < 1e15:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'e', -1, 64)
}
