package job

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

func TestABatchIsOpenedOnceAndClosedAfterItsLastItem(t *testing.T) {
	var batches lastBatch
	var events []string
	item := func(name string) *work.Scope {
		scope := work.NewScope(t.Context(), work.Budget{})
		got, _ := batches.array(scope, name, func(scope *work.Scope) (*input.Array, error) {
			events = append(events, "open "+name)
			scope.OnClose(func() { events = append(events, "close "+name) })
			return &input.Array{Name: name}, nil
		})
		if got.Name != name {
			t.Errorf("asked for %s and got %s", name, got.Name)
		}
		return scope
	}
	item("a").Close()
	slow := item("a")
	item("b").Close()
	item("c").Close()
	slow.Close()
	batches.close()
	if want := []string{"open a", "open b", "close b", "open c", "close a", "close c"}; !slices.Equal(events, want) {
		t.Errorf("got %q\nwant %q", events, want)
	}
}
