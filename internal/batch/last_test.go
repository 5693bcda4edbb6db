package batch_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/work"
)

func TestTheLastTaskFinishesItsScopeBeforeItsOutputAppears(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	damaged := errors.New("a file that a flag names is damaged")
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	scope.OnFinish(func() error { return damaged })

	runner := batch.Runner{Writer: new(output.Writer)}
	err := runner.RunLast(scope, batch.Task{Outputs: []string{path}, Do: func(_ *work.Scope, files *output.Group) error {
		_, err := files.Create(path)
		return err
	}})
	if _, statErr := os.Stat(path); !errors.Is(err, damaged) || statErr == nil {
		t.Errorf("the error is %v; the output exists: %v", err, statErr == nil)
	}
}
