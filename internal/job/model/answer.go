package model

import (
	"sort"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work/scratch"
)

// An Answer is what the model has written for one batch. Its cells lie in the queue, right
// after those of the answer before.
type Answer struct {
	result, lengths tensor.Meta
	queue           *scratch.Queue
	start           int64
}

// Result is the answer's first array, in C order.
func (a Answer) Result() tensor.Array { return a.array(a.result, 0) }

// Lengths is its second, if the model writes one.
func (a Answer) Lengths() tensor.Array { return a.array(a.lengths, a.result.Bytes()) }

// AndFollowing is the result with a first axis of another length. The rows past its
// own are those of the next answers, for as long as those are like it.
func (a Answer) AndFollowing(rows int) tensor.Array {
	meta := a.result
	meta.Shape = meta.Shape.With(0, rows)
	return a.array(meta, 0)
}

// endOfRows is the offset in the queue by which the result's first rows have come.
func (a Answer) endOfRows(rows int) int64 {
	return a.start + int64(rows*(a.result.Bytes()/a.result.Shape[0]))
}

func (a Answer) array(m tensor.Meta, offset int) tensor.Array {
	return blockio.FromFileAt(m, a.queue, int(a.start)+offset)
}

// An answerList has the answers that have not been released. Of neighbours that are alike it
// keeps only the first, since there may be a million.
type answerList struct {
	firsts                 []numberedAnswer
	released, whole, begun int
}

type numberedAnswer struct {
	Answer
	batch int
}

// begin adds an answer whose header has come. One with lengths to follow is like no other.
func (l *answerList) begin(a Answer, isOneArray bool) {
	last := len(l.firsts) - 1
	if !isOneArray || last < 0 || !l.firsts[last].result.Equal(a.result) {
		l.firsts = append(l.firsts, numberedAnswer{a, l.begun})
	}
	l.begun++
}

// finish says that all of the last answer has come.
func (l *answerList) finish(lengths tensor.Meta) {
	l.firsts[len(l.firsts)-1].lengths = lengths
	l.whole++
}

// repeat adds whole answers that are like the last.
func (l *answerList) repeat(count int) {
	l.begun += count
	l.whole += count
}

// firstAfter finds the first of the kept answers that is for a later batch.
func (l *answerList) firstAfter(batch int) int {
	return sort.Search(len(l.firsts), func(i int) bool { return l.firsts[i].batch > batch })
}

// endOfAlike is the first batch after this one whose answer is different, or has not begun.
func (l *answerList) endOfAlike(batch int) int {
	if next := l.firstAfter(batch); next < len(l.firsts) {
		return l.firsts[next].batch
	}
	return l.begun
}

func (l *answerList) at(batch int) Answer {
	first := l.firsts[l.firstAfter(batch)-1]
	first.start += int64(batch-first.batch) * int64(first.result.Bytes())
	return first.Answer
}

// release frees the room of the first count answers, or of those that are whole.
func (l *answerList) release(count int) {
	count = min(count, l.whole)
	if count <= l.released {
		return
	}
	last := l.at(count - 1)
	last.queue.Release(last.start + int64(last.result.Bytes()+last.lengths.Bytes()))
	l.released = count
	for len(l.firsts) > 1 && l.firsts[1].batch <= count {
		l.firsts = l.firsts[1:]
	}
}
