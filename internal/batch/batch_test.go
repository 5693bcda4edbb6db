package batch_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

func touch(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestShardsTakeEveryTaskOnce(t *testing.T) {
	const shards = 3
	for count := range 8 {
		runs := make([]int, count)
		for k := range shards {
			shard, err := batch.ParseShard(fmt.Sprintf("%d/%d", k, shards))
			if err != nil {
				t.Fatal(err)
			}
			for i := range shard.Count(count) {
				runs[shard.Nth(i)]++
			}
		}
		if !slices.Equal(runs, slices.Repeat([]int{1}, count)) {
			t.Errorf("the tasks ran %v times", runs)
		}
	}
	for _, text := range []string{"3/3", "0/0", "-1/2", "1", ""} {
		if _, err := batch.ParseShard(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestRunGoesOnAfterAFailureButNotAfterCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var ran, failed []string
	runner := batch.Runner{Writer: new(output.Writer), Fail: func(err error) { failed = append(failed, err.Error()) }}
	names := []string{"a", "b", "cancel", "d"}
	err := runner.Run(work.NewScope(ctx, work.Budget{}), len(names), func(i int) batch.Task {
		return batch.Task{Do: func(*work.Scope, *output.Group) error {
			ran = append(ran, names[i])
			if names[i] == "cancel" {
				cancel()
			}
			return errors.New(names[i])
		}}
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(ran, names[:3]) || !slices.Equal(failed, names[:2]) {
		t.Errorf("ran %v, reported %v and returned %v", ran, failed, err)
	}
}

func TestJobsShareTheBudgetAndADryRunMakesNoFolder(t *testing.T) {
	for _, dryRun := range []bool{false, true} {
		dir := filepath.Join(t.TempDir(), "sub")
		wantStore := 25
		if dryRun {
			wantStore = 100
		}
		runner := batch.Runner{Writer: new(output.Writer), Fail: func(err error) { t.Error(err) }, Jobs: 4, DryRun: dryRun}
		err := runner.Run(work.NewScope(t.Context(), work.NewBudget(4, 64, 100)), 4, func(int) batch.Task {
			return batch.Task{Outputs: []string{filepath.Join(dir, "out")}, Do: func(scope *work.Scope, _ *output.Group) error {
				if got := scope.Budget().StoreBytes(); got != wantStore {
					return fmt.Errorf("a job may store %d bytes, want %d", got, wantStore)
				}
				return nil
			}}
		})
		if made := output.Stat(dir) != nil; err != nil || made == dryRun {
			t.Errorf("dry run %v: made the folder %v, error %v", dryRun, made, err)
		}
	}
}

func TestATaskIsSkippedOnlyIfAllItsOutputsExist(t *testing.T) {
	t.Chdir(t.TempDir())
	touch(t, "old")
	runner := batch.Runner{Writer: &output.Writer{SkipExisting: true}}
	for second, want := range map[string]bool{"": false, "old": false, "new": true} {
		ran := false
		err := runner.RunOne(work.NewScope(t.Context(), work.Budget{}), batch.Task{
			Outputs: []string{"old", second},
			Do: func(*work.Scope, *output.Group) error {
				ran = true
				return nil
			},
		})
		if err != nil || ran != want {
			t.Errorf("with %q: ran %v, error %v", second, ran, err)
		}
	}
}

func TestAMemberNeverNamesAPath(t *testing.T) {
	t.Chdir(t.TempDir())
	touch(t, "z.npz")
	if got := batch.OutputName("z.npz:../x.npy"); got != "z...%2Fx.npy" {
		t.Errorf("got %q", got)
	}
}

func TestCheckOutputs(t *testing.T) {
	t.Chdir(t.TempDir())
	touch(t, "a/x.npy", "b/x.npy", "b/sub/x.npy", "c/sub/x.npy")
	for _, c := range []struct{ inputs, dir, shared, want string }{
		{"a", "a", "", ""},
		{"a b", "new", "", "would both be written"},
		{"a", "b", "b/x.npy", "which a flag names"},
		{"c b/sub/x.npy", "b", "", "over the input"},
	} {
		items, errs := batch.List(strings.Fields(c.inputs))
		if len(errs) > 0 {
			t.Fatal(errs)
		}
		err := batch.ForItems(items, output.Target{Path: c.dir}).Check(items, strings.FieldsSeq(c.shared))
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
