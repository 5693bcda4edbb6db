package work_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"example.com/tpad.git/internal/work"
)

func listeningReporter() (*work.Reporter, *[]string) {
	var heard []string
	listen := func(message string) { heard = append(heard, message) }
	return work.NewReporter(listen, listen), &heard
}

func TestEachMessageIsGivenOnce(t *testing.T) {
	r, heard := listeningReporter()
	for range 2 {
		r.Warn("odd")
		r.About("case a").Warn("odd")
		r.Fail(nil, errors.New("bad"))
	}
	if !slices.Equal(*heard, []string{"odd", "case a: odd", "bad"}) || r.Failures() != 1 || len(r.Warnings()) != 2 {
		t.Errorf("heard %q, with %d failures and the warnings %q", *heard, r.Failures(), r.Warnings())
	}
}

func TestAFlagThatAnyInputUsesGetsNoWarning(t *testing.T) {
	r, heard := listeningReporter()
	r.Used("--early")
	for _, flag := range []string{"--early", "--never", "--late"} {
		r.UnusedSoFar(flag, "first")
		r.UnusedSoFar(flag, "second")
	}
	r.Used("--late")
	r.WarnOfUnused()
	if !slices.Equal(*heard, []string{"--never is ignored: first"}) {
		t.Errorf("heard %q", *heard)
	}
}

func TestTryEachGoesOnAfterAFailureButNotAfterCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, heard := listeningReporter()
	scope := work.NewScope(ctx, work.Budget{})
	scope.SetReporter(r)
	names := []string{"a", "b", "cancel", "d"}
	var ran []string
	err := scope.TryEach(len(names), func(_ *work.Scope, i int) error {
		ran = append(ran, names[i])
		if names[i] == "cancel" {
			cancel()
		}
		return errors.New(names[i])
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(ran, names[:3]) || !slices.Equal(*heard, names[:2]) {
		t.Errorf("ran %v, reported %v and returned %v", ran, *heard, err)
	}
}
