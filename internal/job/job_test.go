package job_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

var uint8s = dtype.Type{Kind: dtype.Uint, Size: 1}

// start moves into an empty folder.
func start(t *testing.T) *work.Scope {
	t.Chdir(t.TempDir())
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	return scope
}

// newJob reads size and fill flags, and opens the files that they name.
func newJob(t *testing.T, scope *work.Scope, add func(*pflag.FlagSet) *spec.Flags, flags string, out job.Destination, args ...string) job.Job {
	j := job.Job{Opener: input.NewOpener(nil), Spec: parseSpec(t, add, strings.Fields(flags)...), Args: input.ParsePaths(args), Out: out}
	check(t, j.Spec.Load(scope, j.Opener))
	return j
}

// execute plans a command, calls meanwhile, and writes the outputs.
func execute(scope *work.Scope, build func(*work.Scope) (*plan.Plan, error), shard plan.Shard, meanwhile func()) error {
	p, err := build(scope)
	if err != nil {
		return err
	}
	meanwhile()
	var failure error
	scope.SetReporter(work.NewReporter(func(string) {}, func(message string) { failure = errors.New(message) }))
	_, err = plan.Runner{Sink: &plan.Folders{Writer: new(output.Writer)}, Shard: shard}.Execute(scope, p)
	return cmp.Or(err, failure)
}

func nothing() {}

var toFile, toFolder = job.Destination{Path: "out.npy"}, job.Destination{Path: "out", IsFolder: true}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parseSpec(t *testing.T, add func(*pflag.FlagSet) *spec.Flags, args ...string) *spec.Spec {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := add(set)
	check(t, set.Parse(args))
	s, err := flags.Parse()
	check(t, err)
	return s
}

func arrayFile(d dtype.Type, cells []byte, shape ...int) []byte {
	return append(npy.EncodeHeader(tensor.Meta{DType: d, Shape: shape}), cells...)
}

func checkFile(t *testing.T, path string, want []byte) {
	t.Helper()
	got, err := os.ReadFile(path)
	check(t, err)
	if !bytes.Equal(got, want) {
		t.Errorf("%s holds %.200q, want %.200q", path, got, want)
	}
}

// Long rows are read from the file straight into their places in the output's blocks.
func TestPadLongRows(t *testing.T) {
	const rows, length = 8, 16 << 10
	scope := start(t)
	cells := tensortest.Bytes(rand.New(rand.NewPCG(1, 0)), rows*length)
	check(t, os.WriteFile("in.npy", arrayFile(uint8s, cells, rows, length), 0o666))
	var want []byte
	for row := range slices.Chunk(cells[length:(rows-1)*length], length) {
		want = slices.Concat(want, []byte{0}, row, []byte{0, 0})
	}
	p := job.Pad{Job: newJob(t, scope, spec.PadFlags, "--width=-1,-1;1,2", toFile, "in.npy")}
	check(t, execute(scope, p.Plan, plan.Shard{}, nothing))
	checkFile(t, "out.npy", arrayFile(uint8s, want, rows-2, length+3))
}

func TestALateErrorLeavesTheOldOutput(t *testing.T) {
	scope := start(t)
	whole, truncated := arrayFile(uint8s, []byte{1}, 1), arrayFile(uint8s, []byte{1}, 2)
	check(t, os.WriteFile("in.npy", slices.Concat(whole, truncated), 0o666))
	check(t, os.WriteFile("out.npy", []byte("old"), 0o666))
	p := job.Pad{Job: newJob(t, scope, spec.PadFlags, "-w 1", toFile, "in.npy")}
	if err := execute(scope, p.Plan, plan.Shard{}, nothing); !strings.Contains(fmt.Sprint(err), "in.npy[1]: truncated") {
		t.Errorf("got %v", err)
	}
	checkFile(t, "out.npy", []byte("old"))
}

// Shards on different machines must agree, whatever order their inputs are named in.
func TestShardsGoBySortedPath(t *testing.T) {
	scope := start(t)
	check(t, os.WriteFile("a.npy", arrayFile(uint8s, []byte{7}, 1), 0o666))
	check(t, os.WriteFile("b.npy", arrayFile(uint8s, []byte{8}, 1), 0o666))
	shard, err := plan.ParseShard("0/2")
	check(t, err)
	p := job.Pad{Job: newJob(t, scope, spec.PadFlags, "-w 1", toFolder, "b.npy", "a.npy")}
	check(t, execute(scope, p.Plan, shard, nothing))
	checkFile(t, "out/a.npy", arrayFile(uint8s, []byte{0, 7, 0}, 3))
	if output.Stat("out/b.npy") != nil {
		t.Error("the other shard's file was written")
	}
}

func TestStackWithMaskAndLengths(t *testing.T) {
	scope := start(t)
	check(t, os.WriteFile("a.npy", arrayFile(uint8s, []byte{7}, 1), 0o666))
	check(t, os.WriteFile("b.npy", arrayFile(uint8s, []byte{8, 9}, 2), 0o666))
	s := job.Stack{Job: newJob(t, scope, spec.StackFlags, "--align end", toFile, "b.npy", "a.npy"), Mask: "mask.npy", Lengths: "lengths.npy"}
	check(t, execute(scope, s.Plan, plan.Shard{}, nothing))
	checkFile(t, "out.npy", arrayFile(uint8s, []byte{8, 9, 0, 7}, 2, 2))
	checkFile(t, "mask.npy", arrayFile(dtype.Type{Kind: dtype.Bool, Size: 1}, []byte{1, 1, 0, 1}, 2, 2))
	checkFile(t, "lengths.npy", arrayFile(dtype.Type{Kind: dtype.Int, Size: 8}, []byte{0: 2, 8: 1, 15: 0}, 2, 1))
}

func TestCompactLengthsCountTheCellsThatEitherCropKeeps(t *testing.T) {
	for _, align := range []string{"start", "center", "end"} {
		scope := start(t)
		check(t, os.WriteFile("a.npy", arrayFile(uint8s, []byte{1, 2, 3, 4, 5}, 5), 0o666))
		j := newJob(t, scope, spec.StackFlags, "--axis 0 --shape 2 --allow-crop --align "+align, toFile, "a.npy")
		s := job.Stack{Job: j, Lengths: "lengths.npy", Compact: true}
		check(t, execute(scope, s.Plan, plan.Shard{}, nothing))
		checkFile(t, "lengths.npy", arrayFile(dtype.Type{Kind: dtype.Int, Size: 8}, []byte{0: 2, 7: 0}, 1))
	}
}

func TestAnInputThatChangesAfterPlanningGivesNoOutput(t *testing.T) {
	for name, build := range map[string]func(*work.Scope) (*plan.Plan, error){
		"tile": func(scope *work.Scope) (*plan.Plan, error) {
			return (&job.Tile{Job: newJob(t, scope, spec.TileFlags, "--size 1", toFile, "in.npy")}).Plan(scope)
		},
		"tile --out-dir": func(scope *work.Scope) (*plan.Plan, error) {
			return (&job.Tile{Job: newJob(t, scope, spec.TileFlags, "--size 1", toFolder, "in.npy")}).Plan(scope)
		},
		"stack": func(scope *work.Scope) (*plan.Plan, error) {
			return (&job.Stack{Job: newJob(t, scope, spec.StackFlags, "", toFile, "in.npy")}).Plan(scope)
		},
	} {
		scope := start(t)
		check(t, os.WriteFile("in.npy", arrayFile(uint8s, []byte{1, 2}, 2), 0o666))
		err := execute(scope, build, plan.Shard{}, func() { check(t, os.WriteFile("in.npy", arrayFile(uint8s, []byte{1, 2, 3}, 3), 0o666)) })
		if !strings.Contains(fmt.Sprint(err), "in.npy: it changed") || output.Stat("out.npy") != nil || output.Stat("out/in/0.npy") != nil {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

// A rewritingSink calls rewrite before it hands on a file, when the file's inputs are open.
type rewritingSink struct {
	plan.Folders
	at      string
	rewrite func()
}

func (s *rewritingSink) Put(scope *work.Scope, files []plan.File) error {
	if filepath.Base(files[0].Path) == s.at {
		s.rewrite()
	}
	return s.Folders.Put(scope, files)
}

func TestAFileRewrittenWhileItIsReadGivesNoOutput(t *testing.T) {
	save := func(path string, cell byte, age time.Duration) {
		check(t, os.WriteFile(path, arrayFile(uint8s, []byte{cell, cell}, 2), 0o666))
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	for _, c := range []struct{ rewritten, out string }{{"in.npy", "out.npy"}, {"fill.npy", "out.npy"}, {"in.npy", "out/in/1.npy"}} {
		scope := start(t)
		save("in.npy", 1, time.Hour)
		save("fill.npy", 1, time.Hour)
		build := (&job.Pad{Job: newJob(t, scope, spec.PadFlags, "-w 2 --fill 0=fill.npy", toFile, "in.npy")}).Plan
		if c.out != "out.npy" {
			build = (&job.Tile{Job: newJob(t, scope, spec.TileFlags, "--size 1", toFolder, "in.npy")}).Plan
		}
		p, err := build(scope)
		check(t, err)
		sink := &rewritingSink{at: filepath.Base(c.out), rewrite: func() { save(c.rewritten, 2, 0) }}
		sink.Writer = new(output.Writer)
		summary, err := plan.Runner{Sink: sink}.Execute(scope, p)
		if err == nil && summary.Failed == 0 || output.Stat(c.out) != nil {
			t.Errorf("%s was rewritten, and %s was written all the same", c.rewritten, c.out)
		}
	}
}
