package scratch

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	"example.com/tpad.git/internal/work"
)

func newTestQueue(t *testing.T, chunkSize, memory int) *Queue {
	dir := t.TempDir()
	scope := work.NewScope(t.Context(), work.NewBudget(1, chunkSize, memory))
	scope.SetScratchDir(func() string { return dir })
	t.Cleanup(scope.Close)
	return NewQueue(scope)
}

func TestAQueueGivesBackWhatItHoldsInRoomThatIsUsedAgain(t *testing.T) {
	const longestHeld = 300
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		chunkSize, memory := 1+r.IntN(40), r.IntN(2*longestHeld)
		q := newTestQueue(t, chunkSize, memory)
		stream := make([]byte, 5000)
		for i := range stream {
			stream[i] = byte(r.Uint32())
		}
		source := bytes.NewReader(stream)
		for start, end := 0, 0; end < len(stream); {
			size := r.IntN(min(longestHeld-(end-start), len(stream)-end) + 1)
			if err := q.Fill(source, size); err != nil {
				t.Fatal(err)
			}
			end += size
			from := start + r.IntN(end-start+1)
			got := make([]byte, r.IntN(end-from+1))
			if _, err := q.ReadAt(got, int64(from)); err != nil || !bytes.Equal(got, stream[from:][:len(got)]) || q.End() != int64(end) {
				t.Fatalf("seed %d: wrong bytes at %d (%v)", seed, from, err)
			}
			start += r.IntN(end - start + 1)
			q.Release(int64(start))
		}
		chunks := len(q.held) + len(q.freeMemory) + len(q.freeInFile)
		if inMemory := (chunks - int(q.fileChunks)) * chunkSize; inMemory > memory || chunks > longestHeld/chunkSize+2 {
			t.Errorf("seed %d: it took %d chunks of %d bytes, with %d bytes in memory", seed, chunks, chunkSize, inMemory)
		}
	}
}

func TestAQueueReportsAShortStreamAndAReadOfWhatIsGone(t *testing.T) {
	for _, memory := range []int{0, 100} {
		q := newTestQueue(t, 4, memory)
		if err := q.Fill(bytes.NewReader(make([]byte, 10)), 11); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a short stream gives %v", err)
		}
		q.Release(4)
		if _, err := q.ReadAt(make([]byte, 1), 3); err == nil {
			t.Error("a released byte was read")
		}
	}
}
