package suite_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/conform/fixture"
	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/work"
)

// trueNames has what the report must say of the wrong kernels that it knows. It may name no other.
var trueNames = map[string]string{
	"repeats the edge":                         "are symmetric padding.",
	"skips the edge":                           "are reflect padding.",
	"mirrors off by one after":                 "are symmetric padding after the data",
	"swaps the sides":                          "have the sides swapped:",
	"swaps left and right":                     "have the sides swapped on axis -1 alone",
	"centres the data":                         "have the data in the centre",
	"reads PyTorch's list from the first axis": "have the axes' widths in reverse order",
	"reads ONNX's list as pairs":               "have ONNX's list of widths read as pairs",
}

// trueName also covers the kernels that change values. In constant mode, they change the constant.
func trueName(m mistake, mode string) (name string, isNeeded bool) {
	changesValues := slices.ContainsFunc(valueMistakes(), func(other mistake) bool { return other.name == m.name })
	if changesValues && mode == "constant" {
		return " constant", strings.Contains(m.name, "the constant")
	}
	name, isNeeded = trueNames[m.name]
	return name, isNeeded
}

// A goldenSet is a fixture set on the disk.
type goldenSet struct {
	dir   string
	cases []suite.Case
}

func writeSet(t *testing.T, scope *work.Scope, flags string) goldenSet {
	set := goldenSet{t.TempDir(), must(choose(flags))}
	maker := fixture.Maker{Dir: set.dir, Drafts: fixture.FromSuite(set.cases), Generator: "test"}
	p, _ := maker.Plan()
	must(plan.Runner{Sink: &plan.Folders{Writer: new(output.Writer)}, Jobs: 1}.Execute(scope, p))
	return set
}

// diagnose runs a kernel on a set of one mode, and compares with --rounding.
func (g goldenSet) diagnose(t *testing.T, scope *work.Scope, k kernel) render.Diagnosis {
	dir := must(os.MkdirTemp(g.dir, "results"))
	defer os.RemoveAll(dir)
	for _, c := range g.cases {
		if err := os.WriteFile(filepath.Join(dir, c.Name+".bin"), k.run(scope, c), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	comparison := &job.Compare{Opener: input.NewOpener(nil), Rule: compare.Rule{SignedZero: true}, Rounding: true}
	results := must(must(fixture.Open(g.dir)).Results(dir, comparison))
	if err := results.Compare(scope); err != nil {
		t.Fatal(err)
	}
	return must(results.Diagnose(scope))[0]
}

func TestTheReportNamesTheTrueMistakeOrNone(t *testing.T) {
	general := slices.Concat(indexMistakes(), layoutMistakes(), sizeMistakes(), valueMistakes())
	for _, c := range []struct {
		flags, lacks string
		mistakes     []mistake
	}{
		{"--ranks 1 --without large,common", "large negative axes", general},
		{"--ranks 2 --with negative --without large,common", "large", general},
		{"--ranks 2 --without large", "large channels", fastPathMistakes()},
	} {
		flags, lacks := c.flags, c.lacks
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			scope := newScope(t)
			sets := map[string]goldenSet{}
			for i, m := range c.mistakes {
				if slices.ContainsFunc(strings.Fields(m.needs), func(need string) bool { return strings.Contains(lacks, need) }) {
					continue
				}
				modes := strings.Fields(cmp.Or(m.modes, "constant "+copying))
				if testing.Short() && i%4 > 0 {
					continue
				} else if testing.Short() {
					modes = modes[i%len(modes):][:1]
				}
				for _, mode := range modes {
					narrow := " --modes " + mode + " --dtypes " + strings.Fields(cmp.Or(m.dtypes, "float32"))[0]
					if _, ok := sets[narrow]; !ok {
						sets[narrow] = writeSet(t, scope, flags+narrow)
					}
					checkDiagnosis(t, m, mode, sets[narrow].diagnose(t, scope, m.kernel))
				}
			}
		})
	}
}

func checkDiagnosis(t *testing.T, m mistake, mode string, d render.Diagnosis) {
	name, isNeeded := trueName(m, mode)
	isNamed := false
	for _, f := range d.Findings {
		isNamed = isNamed || f.IsNamed
		if f.IsNamed && (name == "" || !strings.Contains(f.Sentences[0], name)) {
			t.Errorf("a %s kernel that %s is misnamed: %s", mode, m.name, f.Sentences[0])
		}
	}
	if isNeeded && !isNamed {
		t.Errorf("a %s kernel that %s is not named: %v", mode, m.name, d.Findings[0].Sentences)
	}
	if d.Failed == 0 && m.name != "makes every NaN the same" { // which only --bitwise sees
		t.Errorf("a %s kernel that %s passes with --rounding", mode, m.name)
	}
}
