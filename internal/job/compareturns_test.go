package job

import (
	"fmt"
	"slices"
	"testing"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/work"
)

func TestFilesSideBySideSpeakInTurn(t *testing.T) {
	const files = 50
	var said, want []string
	say := func(text string) { said = append(said, text) }
	scope := work.NewScope(t.Context(), work.NewBudget(2, 1024, 0))
	scope.SetReporter(work.NewReporter(say, say))
	c := &Compare{Report: func(pair compare.Pair) { say(pair.Name) }}
	started := make([]chan struct{}, files)
	for i := range started {
		started[i] = make(chan struct{})
		if i%4 == 1 {
			want = append(want, fmt.Sprint("warning ", i))
		}
		want = append(want, fmt.Sprint("pair ", i), fmt.Sprint("failure ", i))
	}
	err := c.sideBySide(scope, files, func(c *Compare, scope *work.Scope, i int) error {
		close(started[i])
		if i%2 == 0 {
			<-started[i+1] // so that the later file is ready first
		}
		if i%4 == 1 {
			scope.Reporter().Warn(fmt.Sprint("warning ", i))
		}
		c.Report(compare.Pair{Name: fmt.Sprint("pair ", i)})
		return fmt.Errorf("failure %d", i)
	})
	if err != nil || !slices.Equal(said, want) {
		t.Errorf("said %v (%v)", said, err)
	}
}
