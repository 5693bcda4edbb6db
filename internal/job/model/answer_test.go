package model

import (
	"bytes"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

func TestAnswersThatAreAlikeTakeOneEntry(t *testing.T) {
	scope := work.NewScope(t.Context(), work.NewBudget(1, 4, 1<<10))
	defer scope.Close()
	queue := scratch.NewQueue(scope)
	results := []string{"ab", "cd", "ef", "g", "hi", "jk"}
	var list answerList
	for _, text := range results {
		meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{len(text)}}
		list.begin(Answer{result: meta, queue: queue, start: queue.End()}, true)
		if err := queue.Fill(bytes.NewBufferString(text), len(text)); err != nil {
			t.Fatal(err)
		}
		list.finish(tensor.Meta{})
	}
	if len(list.firsts) != 3 {
		t.Errorf("there are %d entries for 3 runs", len(list.firsts))
	}
	if got, err := list.at(1).AndFollowing(4).ReadAll(scope); string(got) != "cdef" {
		t.Errorf("answers 1 and 2 together are %q (%v)", got, err)
	}
	for batch, want := range results {
		if got, err := list.at(batch).Result().ReadAll(scope); string(got) != want {
			t.Errorf("answer %d is %q, want %q (%v)", batch, got, want, err)
		}
		list.release(batch + 1)
	}
	if len(list.firsts) != 1 {
		t.Errorf("%d entries are left", len(list.firsts))
	}
}

func TestRowsEndWithinTheirAnswer(t *testing.T) {
	a := Answer{result: tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 2}, Shape: tensor.Shape{5, 3}}, start: 100}
	if got := a.endOfRows(2); got != 112 {
		t.Errorf("the first 2 rows end at %d, want 112", got)
	}
}
