package render

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/tensor"
)

func TestTheReportFitsIn80Lines(t *testing.T) {
	largest := tensor.Shape{drawnRows, drawnColumns}
	drawing := Drawing{Box: tensor.Whole(largest), label: "got", whole: largest, cells: make([]string, largest.Cells())}
	for _, c := range []struct{ modes, kinds, passing int }{{1, 1, 0}, {1, 20, 0}, {3, 2, 10}, {5, 3, 0}, {13, 1, 0}, {13, 20, 5000}, {0, 0, 5000}} {
		var modes []Diagnosis
		for m := range c.modes {
			d := Diagnosis{Mode: fmt.Sprint("mode", m), Cases: 99, Failed: 99}
			for k := range c.kinds {
				example := Example{Drawings: []Drawing{drawing, drawing, drawing}}
				example.Name, example.Reason = fmt.Sprint("case", m, "-", k), compare.Shape
				d.Findings = append(d.Findings, Finding{Claim: example.Name, Sentences: []string{"A.", "B.", "C."}, Names: []string{"a"}, Example: example})
			}
			modes = append(modes, d)
		}
		passing := strings.Fields(strings.Repeat("reflect-float32-4d-uneven ", c.passing))
		report := Style{}.Conclusion(Totals{Pairs: 9}, modes, passing)
		if lines := strings.Count(report, "\n"); lines+MostErrorLines > 80 || !strings.HasPrefix(report, "9 arrays") {
			t.Errorf("%+v: %d lines:\n%s", c, lines, report)
		}
		for m := range c.modes {
			if !strings.Contains(report, fmt.Sprintf("mode%d: 99 of 99 fail. A.", m)) {
				t.Errorf("%+v: mode %d is left out:\n%s", c, m, report)
			}
		}
		if c.modes > 0 && !strings.Contains(report, "The smallest is case0-0") {
			t.Errorf("%+v: no example:\n%s", c, report)
		}
	}
}
