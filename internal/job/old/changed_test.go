package old

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

func TestAFileRewrittenWhileItIsReadGivesNoOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	save := func(path string, cell byte, age time.Duration) {
		header := npy.EncodeHeader(tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{1}})
		if err := os.WriteFile(path, append(header, cell), 0o666); err != nil {
			t.Fatal(err)
		}
		_ = os.Chtimes(path, time.Time{}, time.Now().Add(-age))
	}
	for _, rewritten := range []string{"in.npy", "fill.npy"} {
		save("in.npy", 1, time.Hour)
		save("fill.npy", 1, time.Hour)
		scope := work.NewScope(t.Context(), work.Budget{})
		// The warning about --key comes when both files are open and no cell has been read.
		scope.SetReporter(work.NewReporter(func(string) { save(rewritten, 2, 0) }, nil))
		opener := input.NewOpener(nil)
		s, _, err := spec.ParseArgs([]string{"-w", "1", "--fill", "0=fill.npy"}, "")
		if err == nil {
			err = s.Load(scope, opener)
		}
		if err == nil {
			pad := Pad{Opener: opener, Runner: &batch.Runner{Writer: new(output.Writer)}, Spec: s, Keys: []string{"x"}}
			err = pad.One(scope, "in.npy", "out.npy")
		}
		scope.Close()
		if err == nil || !strings.Contains(err.Error(), rewritten+": it changed") || output.Stat("out.npy") != nil {
			t.Errorf("%s was rewritten, and the pad gave %v", rewritten, err)
		}
	}
}
