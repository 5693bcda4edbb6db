package old_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/old"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/tensortest"
	"example.com/tpad.git/internal/work"
)

var uint8s = dtype.Type{Kind: dtype.Uint, Size: 1}

// start moves into an empty folder, and returns what every command is given.
func start(t *testing.T) (*work.Scope, *input.Opener, *batch.Runner) {
	t.Chdir(t.TempDir())
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	unexpected := func(message string) { t.Error(message) }
	scope.SetReporter(work.NewReporter(unexpected, unexpected))
	opener := input.NewOpener(nil)
	return scope, opener, &batch.Runner{Writer: new(output.Writer), Fail: func(err error) { t.Error(err) }}
}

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
	scope, opener, runner := start(t)
	cells := tensortest.Bytes(rand.New(rand.NewPCG(1, 0)), rows*length)
	check(t, os.WriteFile("in.npy", arrayFile(uint8s, cells, rows, length), 0o666))
	var want []byte
	for row := range slices.Chunk(cells[length:(rows-1)*length], length) {
		want = slices.Concat(want, []byte{0}, row, []byte{0, 0})
	}
	p := old.Pad{Opener: opener, Runner: runner, Spec: parseSpec(t, spec.PadFlags, "--width=-1,-1;1,2")}
	check(t, p.One(scope, "in.npy", "out.npy"))
	checkFile(t, "out.npy", arrayFile(uint8s, want, rows-2, length+3))
}

func TestALateErrorLeavesTheOldOutput(t *testing.T) {
	scope, opener, runner := start(t)
	whole, truncated := arrayFile(uint8s, []byte{1}, 1), arrayFile(uint8s, []byte{1}, 2)
	check(t, os.WriteFile("in.npy", slices.Concat(whole, truncated), 0o666))
	check(t, os.WriteFile("out.npy", []byte("old"), 0o666))
	p := old.Pad{Opener: opener, Runner: runner, Spec: parseSpec(t, spec.PadFlags, "-w", "1")}
	if err := p.One(scope, "in.npy", "out.npy"); !strings.Contains(fmt.Sprint(err), "in.npy[1]: truncated") {
		t.Errorf("got %v", err)
	}
	checkFile(t, "out.npy", []byte("old"))
}

// Shards on different machines must agree, whatever order their inputs are named in.
func TestShardsGoBySortedPath(t *testing.T) {
	scope, opener, runner := start(t)
	check(t, os.WriteFile("a.npy", arrayFile(uint8s, []byte{7}, 1), 0o666))
	check(t, os.WriteFile("b.npy", arrayFile(uint8s, []byte{8}, 1), 0o666))
	shard, err := batch.ParseShard("0/2")
	check(t, err)
	runner.Shard = shard
	p := old.Pad{Opener: opener, Runner: runner, Spec: parseSpec(t, spec.PadFlags, "-w", "1")}
	check(t, p.Many(scope, batch.Inputs{Args: []string{"b.npy", "a.npy"}}, "out"))
	checkFile(t, "out/a.npy", arrayFile(uint8s, []byte{0, 7, 0}, 3))
	if output.Stat("out/b.npy") != nil {
		t.Error("the other shard's file was written")
	}
}

func TestStackWithMaskAndLengths(t *testing.T) {
	scope, opener, runner := start(t)
	check(t, os.WriteFile("a.npy", arrayFile(uint8s, []byte{7}, 1), 0o666))
	check(t, os.WriteFile("b.npy", arrayFile(uint8s, []byte{8, 9}, 2), 0o666))
	s := old.Stack{
		Opener: opener, Runner: runner, Spec: parseSpec(t, spec.StackFlags, "--align", "end"),
		Out: "out.npy", Mask: "mask.npy", Lengths: "lengths.npy",
	}
	err := s.Run(scope, batch.Inputs{Args: []string{"b.npy", "a.npy"}})
	check(t, err)
	checkFile(t, "out.npy", arrayFile(uint8s, []byte{8, 9, 0, 7}, 2, 2))
	checkFile(t, "mask.npy", arrayFile(dtype.Type{Kind: dtype.Bool, Size: 1}, []byte{1, 1, 0, 1}, 2, 2))
	checkFile(t, "lengths.npy", arrayFile(dtype.Type{Kind: dtype.Int, Size: 8}, []byte{0: 2, 8: 1, 15: 0}, 2, 1))
}
