package render

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/words"
)

// A Diagnosis is how one mode of somebody's pad fared on a fixture set. Scripts depend on its JSON keys.
type Diagnosis struct {
	Mode     string    `json:"mode"`
	Cases    int       `json:"cases"`
	Failed   int       `json:"failed"`
	Known    int       `json:"known,omitempty"`    // that fail too, as they are known to
	Findings []Finding `json:"findings,omitempty"` // the one with most cases first
}

// A Finding is one kind of failure.
type Finding struct {
	Claim     string   `json:"-"`     // the same in every mode that fails in this way
	IsNamed   bool     `json:"named"` // it names a mistake, and does not only describe the results
	Sentences []string `json:"text"`
	Names     []string `json:"cases"`
	Example   Example  `json:"-"`
}

// An Example is one failing case in full.
type Example struct {
	compare.Pair
	Args     []string
	Drawings []Drawing
}

// Totals count the pairs of a comparison.
type Totals struct {
	Pairs      int
	Differing  int
	Known      int // that differ, and are known to
	Unreadable int
	PassedOver int
}

// summary is the verdict on many pairs.
func (s Style) summary(t Totals) string {
	line := fmt.Sprintf("%s: %d equal", words.Count(t.Pairs, "array", "arrays"), t.Pairs-t.Differing-t.Known)
	paint := s.good
	if t.Differing > 0 || t.Unreadable > 0 {
		paint = s.Bad
		line += fmt.Sprintf(", %d different", t.Differing)
	}
	if t.Known > 0 {
		line += fmt.Sprintf(", %d known to fail", t.Known)
	}
	if t.Unreadable > 0 {
		line += fmt.Sprintf("; %d more could not be compared", t.Unreadable)
	}
	line = paint(line)
	if t.PassedOver > 0 {
		line += "; " + words.Count(t.PassedOver, "other file", "other files") + " passed over"
	}
	return line
}

// MostErrorLines is how many errors may come before a report on a fixture set. Together they fit in 80 lines.
const MostErrorLines = 4

const mostReportLines = 80 - MostErrorLines

// Conclusion is the verdict on many pairs. For a fixture set, the diagnoses follow it, then
// the known failures that pass, and then as much of the examples as there is room for.
func (s Style) Conclusion(t Totals, modes []Diagnosis, knownPassing []string) string {
	const leastForNames = 3
	examples := smallestExamples(modes)
	lines := []string{s.summary(t)}
	lines = append(lines, s.diagnoses(modes, mostReportLines-len(lines)-leastForNames)...)
	room := mostReportLines - len(lines)
	if len(examples) > 0 {
		room = max(room/4, leastForNames)
	}
	lines = append(lines, listPassing(knownPassing, room)...)
	lines = append(lines, s.examples(examples, mostReportLines-len(lines))...)
	return strings.Join(lines, "\n") + "\n"
}

// diagnoses gives the failing modes, with as many findings each as there is room for, and then the others.
func (s Style) diagnoses(modes []Diagnosis, room int) []string {
	for mostFindings := 3; ; mostFindings-- {
		var lines, passing []string
		for _, d := range modes {
			if d.Failed == 0 {
				passing = append(passing, s.good(d.count(d.Cases-d.Known, "passes", "pass")))
			} else {
				lines = append(lines, s.diagnosis(d, mostFindings)...)
			}
		}
		lines = append(lines, passing...)
		if len(lines) <= room/2 || mostFindings == 1 {
			return lines
		}
	}
}

func (s Style) diagnosis(d Diagnosis, mostFindings int) []string {
	var lines []string
	others := 0
	for i, f := range d.Findings {
		if i >= mostFindings {
			others += len(f.Names)
			continue
		}
		lines = append(lines, "  "+Printable(f.Sentences[0]))
		for _, sentence := range f.Sentences[1:] {
			lines = append(lines, "    "+Printable(sentence))
		}
	}
	if others > 0 {
		lines = append(lines, fmt.Sprintf("  --json describes the other %d.", others))
	}
	lines[0] = s.Bad(d.count(d.Failed, "fails", "fail")) + lines[0][1:]
	return lines
}

// count is the sentence that starts a mode's line.
func (d Diagnosis) count(n int, one, many string) string {
	verb := many
	if n == 1 {
		verb = one
	}
	text := fmt.Sprintf("%s: %d of %d %s", d.Mode, n, d.Cases, verb)
	if d.Known > 0 {
		text += "; " + words.Count(d.Known, "is", "are") + " known to fail"
	}
	return text + "."
}

// listPassing names the cases that are known to fail, but pass, in at most some lines.
func listPassing(names []string, room int) []string {
	const columns = 100
	if len(names) == 0 {
		return nil
	}
	lines := []string{"Known to fail, but passing:"}
	for i, name := range names {
		last := &lines[len(lines)-1]
		switch name = Printable(name); {
		case len(*last)+1+len(name) <= columns:
			*last += " " + name
		case len(lines) < room-1:
			lines = append(lines, "  "+name)
		default:
			return append(lines, fmt.Sprintf("  and %d more, which --json lists", len(names)-i))
		}
	}
	return lines
}

// smallestExamples has one example for each claim, with those of the modes' main findings first.
func smallestExamples(modes []Diagnosis) []Example {
	var chosen []Finding
	for place, found := 0, true; found; place++ {
		found = false
		for _, d := range modes {
			if place >= len(d.Findings) {
				continue
			}
			found = true
			f := d.Findings[place]
			i := slices.IndexFunc(chosen, func(other Finding) bool { return other.Claim == f.Claim })
			if i < 0 {
				chosen = append(chosen, f)
			} else if f.Example.Want.Shape.Cells() < chosen[i].Example.Want.Shape.Cells() {
				chosen[i] = f
			}
		}
	}
	examples := make([]Example, len(chosen))
	for i, f := range chosen {
		examples[i] = f.Example
	}
	return examples
}

// examples first finds room for each one's heading, and then for its details and its drawings.
func (s Style) examples(examples []Example, room int) []string {
	shown := make([][]string, len(examples))
	for _, part := range []func(Example) string{exampleHeading, s.exampleDetails, s.exampleDrawings} {
		for i, e := range examples {
			var lines []string
			for line := range strings.Lines(part(e)) {
				lines = append(lines, strings.TrimSuffix(line, "\n"))
			}
			if len(lines) > room {
				return slices.Concat(shown...)
			}
			shown[i] = append(shown[i], lines...)
			room -= len(lines)
		}
	}
	return slices.Concat(shown...)
}

func exampleHeading(e Example) string {
	if e.Reason == compare.Missing {
		return fmt.Sprintf("\nThe smallest is %s: RESULTS has neither %[1]s.npy nor %[1]s.bin\n", Printable(e.Name))
	}
	return fmt.Sprintf("\nThe smallest is %s: %s\n", Printable(e.Name), difference(e.Pair))
}

func (s Style) exampleDetails(e Example) string {
	var out strings.Builder
	s.section(&out, "asked", Printable(words.ShellLine(e.Args)))
	if e.Explanation != nil {
		s.section(&out, "really", s.Bad(Printable(words.ShellLine(e.Explanation))))
	}
	if e.Mismatched > 0 {
		s.section(&out, "where", strings.Join(where(e.Pair), "; "))
		s.section(&out, "first", s.mismatchRows(e.First[:1])...)
	}
	return out.String()
}

func (s Style) exampleDrawings(e Example) string {
	var out strings.Builder
	for _, drawing := range e.Drawings {
		s.section(&out, drawing.label, s.drawing(drawing)...)
	}
	return out.String()
}
