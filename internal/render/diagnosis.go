package render

import (
	"fmt"
	"strings"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// A Tally counts the cases that have something in common, and those of them that fail.
type Tally struct {
	Label         string
	Failed, Cases int
}

// A Diagnosis is how one mode of somebody's pad fared on a fixture set.
type Diagnosis struct {
	Tally

	// The rest is set only if cases fail.
	Findings               []string // sentences, the main one first
	ByTag, ByRank, ByDType []Tally
	Smallest               Example
}

// An Example is one failing case in full.
type Example struct {
	compare.Pair
	Args     []string
	Input    tensor.Meta
	Notes    []string // with no explanation: how near one came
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
	return line + "\n"
}

// Conclusion ends the report on many pairs.
func (s Style) Conclusion(t Totals, modes []Diagnosis, knownPassing []string) string {
	known := ""
	if knownPassing != nil {
		known = "Known to fail, but passing: " + Printable(strings.Join(knownPassing, " ")) + "\n"
	}
	return s.Diagnoses(modes) + known + s.summary(t)
}

// Diagnoses is the report on a fixture set's results. It starts with a line or two for
// each mode that name its mistake, and only then shows a case of each.
func (s Style) Diagnoses(modes []Diagnosis) string {
	var out strings.Builder
	var failing []Diagnosis
	for _, d := range modes {
		if d.Failed == 0 {
			continue
		}
		failing = append(failing, d)
		verb := "fail"
		if d.Failed == 1 {
			verb = "fails"
		}
		out.WriteString(s.Bad(fmt.Sprintf("%s: %d of %d %s.", d.Label, d.Failed, d.Cases, verb)))
		lead := " "
		for _, finding := range d.Findings {
			out.WriteString(lead + Printable(finding))
			lead = "\n  "
		}
		out.WriteString("\n")
	}
	for _, d := range modes {
		if d.Failed == 0 {
			out.WriteString(s.good(fmt.Sprintf("%s: %d of %[2]d pass.", d.Label, d.Cases)) + "\n")
		}
	}
	for _, d := range failing {
		out.WriteString("\n")
		s.writeDetails(&out, d)
	}
	if failing != nil {
		out.WriteString("\n")
	}
	return out.String()
}

func (s Style) writeDetails(out *strings.Builder, d Diagnosis) {
	const listed, mostNotes = 3, 12
	e := d.Smallest
	fmt.Fprintf(out, "%s, failures by\n", s.Bad(d.Label))
	s.section(out, "tag", spellTallies(d.ByTag)...)
	s.section(out, "rank", spellTallies(d.ByRank)...)
	s.section(out, "dtype", spellTallies(d.ByDType)...)

	if e.Reason == compare.Missing {
		fmt.Fprintf(out, "The smallest is %s: RESULTS has neither %[1]s.npy nor %[1]s.bin\n", Printable(e.Name))
	} else {
		fmt.Fprintf(out, "The smallest is %s: %s\n", Printable(e.Name), difference(e.Pair))
	}
	s.section(out, "asked", Printable(words.ShellLine(e.Args)))
	if e.Explanation != nil {
		s.section(out, "really", s.Bad(Printable(words.ShellLine(e.Explanation))))
	}
	for _, note := range e.Notes[:min(len(e.Notes), mostNotes)] {
		s.section(out, "note", Printable(note))
	}
	if e.Mismatched > 0 {
		s.section(out, "where", where(e.Pair)...)
		s.section(out, "first", s.mismatchRows(e.First[:min(len(e.First), listed)])...)
	}
	for _, drawing := range e.Drawings {
		s.section(out, drawing.label, s.drawing(drawing)...)
	}
}

// spellTallies gives one line, or none if there is nothing to count.
func spellTallies(tallies []Tally) []string {
	if len(tallies) == 0 {
		return nil
	}
	var parts []string
	for _, t := range tallies {
		parts = append(parts, fmt.Sprintf("%s: %d of %d", Printable(t.Label), t.Failed, t.Cases))
	}
	return []string{strings.Join(parts, ", ")}
}
