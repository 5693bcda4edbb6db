package output

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

func TestRawIsTheDataAloneInCOrder(t *testing.T) {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{2, 3}, Order: tensor.Fortran}
	array := tensor.FromBytes(meta, []byte("adbecf"))
	saved, appended := filepath.Join(t.TempDir(), "saved"), filepath.Join(t.TempDir(), "appended")
	err := new(Writer).Together(work.NewScope(t.Context(), work.ProcessBudget()), nil, func(scope *work.Scope, g *Group) error {
		f, err := g.Create(appended)
		if err != nil {
			return err
		}
		if err := f.AppendRaw(scope, array); err != nil {
			return err
		}
		return g.Save(scope, Array{Path: saved, Array: array, Raw: true})
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{saved, appended} {
		if got, _ := os.ReadFile(path); string(got) != "abcdef" {
			t.Errorf("%s holds %q", path, got)
		}
	}
}
