package work

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

// A worker holds two transposing blocks or a median's lanes, and a few plain blocks.
// The Go runtime and the garbage that it allows take the rest of the 64 MiB.
func TestBudgetsLeaveRoomWithin64MiB(t *testing.T) {
	for _, cores := range []int{1, 2, 4, 256} {
		whole := budgetOf(cores)
		if held := whole.Workers() * 2 * whole.TransposeBytes(); held > 16<<20 {
			t.Errorf("%d cores hold %d bytes to transpose", cores, held)
		}
		for jobs := 1; jobs <= MaxJobs; jobs++ {
			b := whole.Share(jobs)
			if held := jobs * b.Workers() * (b.LaneBytes() + 4*b.BlockBytes()); held > 24<<20 {
				t.Errorf("%d jobs on %d cores hold %d bytes", jobs, cores, held)
			}
			if held := jobs * b.Workers() * (b.JoinBytes() + b.MapBytes()); held > 8<<20 {
				t.Errorf("%d jobs on %d cores hold %d bytes to join and map", jobs, cores, held)
			}
		}
		scope, taken := NewScope(t.Context(), whole), 0
		for scope.TakeScratch(1<<20) && taken < 100 {
			taken++
		}
		if taken < 12 || taken > 16 {
			t.Errorf("%d MiB of scratch memory were given out", taken)
		}
	}
}

func TestScratchMemoryComesBackWhenAScopeCloses(t *testing.T) {
	root := NewScope(t.Context(), NewBudget(1, 1, 100))
	first, second := root.Child(), root.Child()
	if !first.TakeScratch(60) || second.TakeScratch(60) || root.Share(4).TakeScratch(30) {
		t.Fatal("scopes do not share one allowance")
	}
	first.Close()
	if !second.TakeScratch(100) {
		t.Error("the memory did not come back")
	}
}

func TestTheZeroBudgetStillWorks(t *testing.T) {
	scope, calls := NewScope(t.Context(), Budget{}), 0
	err := scope.Each(5, func(_, _ int) error {
		calls++
		return nil
	})
	if err != nil || calls != 5 || scope.Budget().BlockBytes() < 1 || scope.TakeScratch(0) {
		t.Errorf("made %d calls (%v)", calls, err)
	}
}

func TestChecksRunOnlyAfterSuccessAndClosersAlways(t *testing.T) {
	failedWork, failedCheck := errors.New("work"), errors.New("check")
	for workErr, want := range map[error]error{nil: failedCheck, failedWork: failedWork} {
		var closed []int
		err := NewScope(t.Context(), Budget{}).Run(func(s *Scope) error {
			s.OnClose(func() { closed = append(closed, 1) })
			s.OnClose(func() { closed = append(closed, 2) })
			s.OnFinish(func() error { return failedCheck })
			return workErr
		})
		if err != want || !slices.Equal(closed, []int{2, 1}) {
			t.Errorf("closed %v and returned %v, want %v", closed, err, want)
		}
	}
}

func TestEachStopsWhenCancelledOrOnAnError(t *testing.T) {
	cause := errors.New("stop")
	for _, byContext := range []bool{false, true} {
		ctx, cancel := context.WithCancelCause(t.Context())
		var calls atomic.Int64
		err := NewScope(ctx, NewBudget(3, 1, 0)).Each(1<<40, func(_, i int) error {
			calls.Add(1)
			if i == 10 && !byContext {
				return cause
			}
			if i == 10 {
				cancel(cause)
			}
			return nil
		})
		cancel(nil)
		if err != cause || calls.Load() < 11 {
			t.Errorf("%d calls, and the error %v", calls.Load(), err)
		}
	}
}

func TestOneWorkerCannotOrderConcurrentReads(t *testing.T) {
	root := NewScope(t.Context(), NewBudget(3, 1, 0))
	plain, concurrent := root.Child(), root.Child()
	concurrent.AllowConcurrentReads()
	if !plain.UseOneWorker() || plain.Budget().Workers() != 1 || concurrent.UseOneWorker() || root.Budget().Workers() != 3 {
		t.Error("UseOneWorker reached the wrong scopes")
	}
}
