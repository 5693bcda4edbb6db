package plan_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/work"
)

// A notingSink lists the paths that it is given, and fails at one of them.
type notingSink struct {
	mutex   sync.Mutex
	paths   []string
	failsAt string
}

func (s *notingSink) Put(_ *work.Scope, files []plan.File) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, f := range files {
		if f.Path == s.failsAt {
			return errors.New("cannot write " + f.Path)
		}
		s.paths = append(s.paths, f.Path)
	}
	return nil
}

func (s *notingSink) Remove(_ *work.Scope, r output.Removal) error {
	for path := range r.Obsolete {
		s.paths = append(s.paths, "-"+path)
	}
	return nil
}

func text(content string) plan.Text {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// unitOf writes "new" to each path.
func unitOf(paths ...string) plan.Unit {
	var unit plan.Unit
	var contents []plan.Content
	for _, path := range paths {
		unit.Outputs = append(unit.Outputs, plan.Target{Path: path})
		contents = append(contents, text("new"))
	}
	unit.Open = func(*work.Scope) ([]plan.Content, error) { return contents, nil }
	return unit
}

// planOf has series of the given lengths, whose units write a0, a1 and so on, then b0.
func planOf(onFailure plan.OnFailure, lengths ...int) *plan.Plan {
	series := func(s int) plan.Series {
		unit := func(u int) plan.Unit { return unitOf(fmt.Sprintf("%c%d", 'a'+s, u)) }
		return plan.Series{Units: plan.List[plan.Unit]{Len: lengths[s], At: unit}, OnFailure: onFailure}
	}
	return &plan.Plan{Reads: slices.Values([]plan.Read{}), Series: plan.List[plan.Series]{Len: len(lengths), At: series}}
}

// start moves into an empty folder.
func start(t *testing.T) *work.Scope {
	t.Chdir(t.TempDir())
	return work.NewScope(t.Context(), work.NewBudget(4, 64, 100))
}

func TestShardsCountUnitsAcrossSeries(t *testing.T) {
	all := []string{"a0", "b0", "b1", "b2", "b3", "d0", "d1", "e0", "e1", "e2"}
	for shards := 1; shards <= 4; shards++ {
		for k := range shards {
			shard, err := plan.ParseShard(fmt.Sprintf("%d/%d", k, shards))
			if err != nil {
				t.Fatal(err)
			}
			scope, sink := start(t), new(notingSink)
			summary, err := plan.Runner{Sink: sink, Shard: shard}.Execute(scope, planOf(plan.GoOn, 1, 4, 0, 2, 3))
			var want []string
			for i := k; i < len(all); i += shards {
				want = append(want, all[i])
			}
			if err != nil || !slices.Equal(sink.paths, want) || summary.Written != len(want) {
				t.Errorf("shard %d/%d wrote %v, with %+v and %v", k, shards, sink.paths, summary, err)
			}
			if meter := scope.Meter(); int(meter.TotalFiles.Load()) != len(want) || int(meter.Files.Load()) != len(want) {
				t.Errorf("shard %d/%d counted %d of %d files", k, shards, meter.Files.Load(), meter.TotalFiles.Load())
			}
		}
	}
	for _, text := range []string{"3/3", "0/0", "-1/2", "1", ""} {
		if _, err := plan.ParseShard(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestWhatAFailureStops(t *testing.T) {
	for onFailure, want := range map[plan.OnFailure][]string{
		plan.StopPlan:   {"-old", "a0"},
		plan.StopSeries: {"-old", "a0", "b0"},
		plan.GoOn:       {"-old", "a0", "a2", "b0"},
	} {
		scope, sink, p := start(t), &notingSink{failsAt: "a1"}, planOf(onFailure, 3, 1)
		p.Obsolete = []string{"old"}
		summary, err := plan.Runner{Sink: sink}.Execute(scope, p)
		wantReported := 1
		if onFailure == plan.StopPlan {
			wantReported = 0
		}
		isReported := summary.Failed == wantReported && scope.Reporter().Failures() == wantReported
		if !slices.Equal(sink.paths, want) || !isReported || (err == nil) != (wantReported == 1) {
			t.Errorf("%d: wrote %v, with %+v and %v", onFailure, sink.paths, summary, err)
		}
	}
}

func TestCancellingStopsEverythingAndIsNoFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelling := unitOf("x")
	cancelling.Open = func(*work.Scope) ([]plan.Content, error) {
		cancel()
		return nil, errors.New("stopped")
	}
	series := plan.Series{Units: plan.ListOf(cancelling, unitOf("y")), OnFailure: plan.GoOn}
	sink, p := new(notingSink), &plan.Plan{Series: plan.ListOf(series, planOf(plan.GoOn, 1).Series.At(0))}
	summary, err := plan.Runner{Sink: sink}.Execute(work.NewScope(ctx, work.Budget{}), p)
	if !errors.Is(err, context.Canceled) || sink.paths != nil || summary.Failed != 0 {
		t.Errorf("wrote %v, with %+v and %v", sink.paths, summary, err)
	}
}

func TestJobsShareTheBudgetAndWhatIsSharedIsChecked(t *testing.T) {
	scope := start(t)
	unit := func(i int) plan.Unit {
		u := unitOf(fmt.Sprint(i))
		u.Open = func(scope *work.Scope) ([]plan.Content, error) {
			if got := scope.Budget().StoreBytes(); got != 25 {
				t.Errorf("one of four jobs may store %d of 100 bytes", got)
			}
			return []plan.Content{text("")}, nil
		}
		return u
	}
	damaged := errors.New("the input is damaged")
	series := plan.Series{Units: plan.List[plan.Unit]{Len: 4, At: unit}, Shared: scope.Child()}
	series.Shared.OnFinish(func() error { return damaged })
	if _, err := (plan.Runner{Sink: new(notingSink), Jobs: 8}).Execute(scope, &plan.Plan{Series: plan.ListOf(series)}); err != damaged {
		t.Errorf("got %v", err)
	}
}

func TestWhatBecomesOfExistingFiles(t *testing.T) {
	for existing, want := range map[plan.Existing][]string{
		plan.Replace: {"same", "longer", "shorter", "other", "missing", "same too", "missing too"},
		plan.Skip:    {"missing too"},
		plan.Refresh: {"longer", "shorter", "other", "missing", "missing too"},
	} {
		scope, sink, p := start(t), new(notingSink), planOf(plan.GoOn)
		for name, content := range map[string]string{"same": "new", "longer": "newer", "shorter": "ne", "other": "old", "same too": "new"} {
			if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		p.Series = plan.ListOf(plan.Series{Units: plan.ListOf(unitOf("same", "longer"), unitOf("shorter", "", "other", "missing"), unitOf("same too", "missing too"))})
		summary, err := plan.Runner{Sink: sink, Existing: existing}.Execute(scope, p)
		wantStale := map[plan.Existing]int{plan.Skip: 3}[existing]
		if err != nil || !slices.Equal(sink.paths, want) || summary.Failed != wantStale {
			t.Errorf("%d: wrote %v, with %+v and %v", existing, sink.paths, summary, err)
		}
	}
}

func TestAUnitThatFailsItsLastCheckLeavesNoFile(t *testing.T) {
	scope := start(t)
	unit := unitOf("o/a")
	unit.Open = func(scope *work.Scope) ([]plan.Content, error) {
		scope.OnFinish(func() error { return errors.New("the input is damaged") })
		return []plan.Content{text("new")}, nil
	}
	p := &plan.Plan{Folders: []plan.Target{{Path: "o"}}, Series: plan.ListOf(plan.Series{Units: plan.ListOf(unit)})}
	for _, sink := range []plan.Sink{plan.DryRun{}, &plan.Folders{Writer: new(output.Writer)}} {
		if _, err := (plan.Runner{Sink: sink}).Execute(scope, p); err == nil || output.Stat("o/a") != nil {
			t.Errorf("%T gave %v", sink, err)
		}
	}
}

func TestAFileThatAppearsMeanwhileStaysUnlessFilesAreReplaced(t *testing.T) {
	for existing, want := range map[plan.Existing]string{plan.Replace: "new", plan.Skip: "theirs", plan.Refuse: "theirs"} {
		scope, unit := start(t), unitOf("a")
		unit.Open = func(*work.Scope) ([]plan.Content, error) {
			return []plan.Content{text("new")}, os.WriteFile("a", []byte("theirs"), 0o666)
		}
		runner := plan.Runner{Sink: &plan.Folders{Writer: new(output.Writer)}, Existing: existing}
		_, err := runner.Execute(scope, &plan.Plan{Series: plan.ListOf(plan.Series{Units: plan.ListOf(unit)})})
		if got, _ := os.ReadFile("a"); err != nil || string(got) != want {
			t.Errorf("%d: it holds %q, with %v", existing, got, err)
		}
	}
}

func TestOnlyTheFilesThatAreMissingNeedRoom(t *testing.T) {
	scope := start(t)
	series := plan.Series{Units: plan.ListOf(unitOf("o/0.npy")), Numbered: true, FileBytes: 1 << 60}
	p := &plan.Plan{Reads: slices.Values([]plan.Read{}), Folders: []plan.Target{{Path: "o"}}, Series: plan.ListOf(series)}
	runner := plan.Runner{Sink: new(notingSink), Existing: plan.Skip}
	if _, err := runner.Execute(scope, p); !strings.Contains(fmt.Sprint(err), "free space") {
		t.Errorf("a missing file of an exbibyte gives %v", err)
	}
	if err := errors.Join(os.Mkdir("o", 0o777), os.WriteFile("o/0.npy", []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	if _, err := runner.Execute(scope, p); err != nil {
		t.Error(err)
	}
}
