package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/words"
)

// Verdict is one line about a pair.
func (s Style) Verdict(p compare.Pair) string {
	if !p.Equal() {
		return fmt.Sprintf("%s %s: %s\n", s.Bad("differ"), Printable(p.Name), difference(p))
	}
	detail := fmt.Sprintf("%v %v", p.Got.DType, p.Got.Shape)
	if isMasked(p) {
		detail += ", " + comparedCells(p)
	}
	if p.Mismatched > 0 {
		detail = "within --allow; " + mismatchCount(p)
	} else if p.MaxAbs.High > 0 {
		detail += ", within tolerance; greatest error " + greatestErrors(p)
	}
	return fmt.Sprintf("%s %s: %s\n", s.good("equal"), Printable(p.Name), detail)
}

// difference says why a pair is not equal.
func difference(p compare.Pair) string {
	switch p.Reason {
	case compare.Missing:
		if p.OnlyGot {
			return "missing from WANT"
		}
		return "missing from GOT"
	case compare.Shape:
		if p.Headerless {
			return fmt.Sprintf("%s, want %d for %v %v", words.Count(p.Got.Bytes(), "byte", "bytes"), p.Want.Bytes(), p.Want.DType, p.Want.Shape)
		}
		if p.Transposed != nil {
			return fmt.Sprintf("shape %v after --transpose, want %v", p.Got.Shape, p.Want.Shape)
		}
		return fmt.Sprintf("shape %v, want %v", p.Got.Shape, p.Want.Shape)
	case compare.DType:
		why := fmt.Sprintf("dtype %v, want %v", p.Got.DType, p.Want.DType)
		lenient := compare.Rule{IgnoreDType: true}
		if lenient.Obstacle(p.Got, p.Want) == compare.NoReason {
			why += "; --ignore-dtype compares the values"
		}
		return why + viewAdvice(p.Got.DType, p.Want.DType)
	case compare.Unreadable:
		return "it cannot be read"
	case compare.Trailing:
		return "the cells are equal, but the bytes after them are not; the header may be out of date"
	case compare.Bytes:
		return "it has no .npy header, and its bytes are not the same"
	case compare.Values:
		return mismatchCount(p) + unusedBytesNote(p)
	}
	return "not compared"
}

// viewAdvice names the flags that compare void items with numbers, if that is what two dtypes are.
func viewAdvice(got, want dtype.Type) string {
	void, other := got, want
	if other.Kind == dtype.Void {
		void, other = other, void
	}
	views := void.PossibleViews()
	if len(views) == 0 || other.Kind == dtype.Void {
		return ""
	}
	mayHoldBits := (other.Kind == dtype.Int || other.Kind == dtype.Uint) && other.Size == void.Size
	if mayHoldBits {
		example := dtype.View{Format: views[0], Stored: other.Kind}
		return fmt.Sprintf("; if both hold the bits of floats, name their type, as in --view %v", example)
	}
	if other.IsNumber() {
		return void.ViewHint() + ", and --ignore-dtype"
	}
	return void.ViewHint()
}

func unusedBytesNote(p compare.Pair) string {
	if p.InUnusedBytes == 0 {
		return ""
	}
	values := words.Count(p.InUnusedBytes, "long double differs", "long doubles differ")
	return "; " + values + " only in the six bytes that x86 leaves unused"
}

func mismatchCount(p compare.Pair) string {
	percent := 100 * float64(p.Mismatched) / float64(p.Compared)
	return fmt.Sprintf("%d of %s (%.3g%%), %v %v", p.Mismatched, comparedCells(p), percent, p.Got.DType, p.Got.Shape)
}

func isMasked(p compare.Pair) bool { return p.Compared < p.Got.Shape.Cells() }

func comparedCells(p compare.Pair) string {
	cells := words.Count(p.Compared, "cell", "cells")
	if isMasked(p) {
		return cells + " in the mask"
	}
	return cells
}

func spellMetrics(m *compare.Metrics) string {
	return fmt.Sprintf("rms %s, cosine %s, snr_db %s", toDigits(m.RMS, 6), toDigits(m.Cosine, 6), toDigits(m.SNR, 6))
}

// Brief is Verdict with the worst cell and any metrics, for one pair among many. A hint gets a second line.
func (s Style) Brief(p compare.Pair) string {
	line := strings.TrimSpace(s.Verdict(p))
	if p.Mismatched > 0 {
		got, want := clipPair(p.Worst)
		line += fmt.Sprintf("; worst at %s: got %s, want %s", spellIndex(p.Worst.Index), got, want)
	}
	if p.Reason == compare.Values {
		line += p.Got.DType.ViewHint()
	}
	if p.Metrics != nil {
		line += "; " + spellMetrics(p.Metrics)
	}
	var out strings.Builder
	out.WriteString(line + "\n")
	if p.Hint.Kind != compare.NoHint {
		finding, cause := s.hint(p)
		s.section(&out, "hint", finding+"; "+cause)
	}
	return out.String()
}

// Report is the verdict on a pair, followed by the details of any mismatches.
func (s Style) Report(p compare.Pair) string {
	var out strings.Builder
	out.WriteString(s.Verdict(p))
	section := func(label string, lines ...string) { s.section(&out, label, lines...) }
	if p.Hint.Kind != compare.NoHint {
		finding, cause := s.hint(p)
		section("hint", finding, cause)
	}
	if p.Metrics != nil {
		section("whole", spellMetrics(p.Metrics))
	}
	if p.Mismatched == 0 {
		return out.String()
	}
	section("where", where(p)...)
	if p.Got.DType.IsNumber() || !math.IsNaN(p.MaxAbs.High) {
		section("error", "greatest "+greatestErrors(p))
	}
	switch {
	case p.Equal():
	case p.CanPass():
		section("pass", "it would with "+s.good("--atol "+p.PassingAtol.String()))
	default:
		section("pass", "no tolerance would pass it"+p.Got.DType.ViewHint())
	}
	rows := s.mismatchRows(append([]compare.Mismatch{p.Worst}, p.First...))
	section("worst", rows[0])
	section("first", rows[1:]...)
	if more := p.Mismatched - len(p.First); more > 0 && len(p.First) > 0 {
		section("", fmt.Sprintf("and %d more", more))
	}
	if len(p.Got.Shape) >= 2 {
		section("map", s.heatMap(p.Heat)...)
	}
	return out.String()
}

// section writes indented lines, with a label before the first.
func (s Style) section(out *strings.Builder, label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(out, "  %s %s\n", s.faint(fmt.Sprintf("%-6s", label)), line)
		label = ""
	}
}

func where(p compare.Pair) []string {
	var lines []string
	if len(p.Least) > 0 {
		ranges := make([]string, len(p.Least))
		for axis, least := range p.Least {
			ranges[axis] = fmt.Sprintf("%d:%d", least, p.Most[axis]+1)
		}
		lines = append(lines, "within ["+strings.Join(ranges, ", ")+"]")
	}
	if p.Border != nil {
		lines = append(lines, fmt.Sprintf("%d in the border, %d in the interior", p.InBorder, p.Mismatched-p.InBorder))
	} else if rim := p.Rim(p.Got.Shape); rim > 0 && p.Mismatched > 1 {
		lines = append(lines, fmt.Sprintf("all in a border %s wide, none in the interior", words.Count(rim, "cell", "cells")))
	}
	return lines
}

func greatestErrors(p compare.Pair) string {
	text := errorSize(p.MaxAbs) + " absolute"
	if p.MaxRel > 0 {
		text += ", " + rough(p.MaxRel) + " relative"
	}
	if p.MaxULP > 0 {
		text += fmt.Sprintf(", %d ulp", p.MaxULP)
	}
	return text
}

// errorSize spells a whole error in full, and any other to a few digits.
func errorSize(d compare.Distance) string {
	if d.IsWhole() {
		return d.String()
	}
	return rough(d.High)
}

// rough spells a number to four digits.
func rough(v float64) string { return toDigits(v, 4) }

func toDigits(v float64, digits int) string {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return dtype.SpellFloat(short)
}

func spellIndex(i []int) string { return "[" + words.Ints(i, ", ") + "]" }

// clip cuts a long value short.
func clip(value string) string { return runewidth.Truncate(value, 60, "...") }

// clipPair cuts long values down to the part where they start to differ.
func clipPair(m compare.Mismatch) (got, want string) {
	const context = 12
	g, w := []rune(m.Got), []rune(m.Want)
	same := 0 // leading characters
	for same < min(len(g), len(w)) && g[same] == w[same] {
		same++
	}
	if clip(m.Got) != clip(m.Want) || m.Got == m.Want || same < context {
		return clip(m.Got), clip(m.Want)
	}
	return clip("..." + string(g[same-context:])), clip("..." + string(w[same-context:]))
}

// mismatchRows lines up the index and both values of each mismatch.
func (s Style) mismatchRows(all []compare.Mismatch) []string {
	var widths [3]int
	cells := make([][3]string, len(all))
	for i, m := range all {
		cells[i] = [3]string{spellIndex(m.Index)}
		cells[i][1], cells[i][2] = clipPair(m)
		for column, cell := range cells[i] {
			widths[column] = max(widths[column], runewidth.StringWidth(cell))
		}
	}
	rows := make([]string, len(all))
	for i, row := range cells {
		rows[i] = fmt.Sprintf("%s  got %s  want %s", runewidth.FillRight(row[0], widths[0]),
			s.Bad(runewidth.FillLeft(row[1], widths[1])), runewidth.FillLeft(row[2], widths[2]))
		if err := all[i].Error; err.High > 0 {
			rows[i] += "  off by " + errorSize(err)
		}
	}
	return rows
}
