package scratch

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"

	"example.com/tpad.git/internal/work"
)

// A Queue keeps a stretch of a stream, to be read by its offsets in the stream. What has been
// released makes room for what comes later. One goroutine fills it, while others read and release.
type Queue struct {
	scope     *work.Scope
	chunkSize int
	end       int64 // of the bytes so far

	file       *os.File // nil until memory has run out
	fileChunks int64
	staging    []byte

	mutex sync.Mutex
	first int64   // the number of the first chunk that is held
	held  []chunk // from that one on

	freeMemory, freeInFile []chunk
}

// A chunk is in memory, or else in the file.
type chunk struct {
	memory []byte
	offset int64
}

// NewQueue makes an empty queue. It needs a scope of its own, which frees it.
func NewQueue(scope *work.Scope) *Queue {
	return &Queue{scope: scope, chunkSize: scope.Budget().BlockBytes()}
}

// End is the offset of the next byte to be added. It is for the goroutine that fills the queue.
func (q *Queue) End() int64 { return q.end }

// Fill adds the next size bytes of a stream.
func (q *Queue) Fill(stream io.Reader, size int) error {
	for size > 0 {
		within := int(q.end % int64(q.chunkSize))
		c, err := q.lastChunk(within == 0)
		if err != nil {
			return err
		}
		n := min(size, q.chunkSize-within)
		if c.memory != nil {
			_, err = io.ReadFull(stream, c.memory[within:][:n])
		} else if _, err = io.ReadFull(stream, q.staging[:n]); err == nil {
			_, err = q.file.WriteAt(q.staging[:n], c.offset+int64(within))
		}
		if err != nil {
			return err
		}
		q.end += int64(n)
		size -= n
	}
	return nil
}

// Write adds some bytes.
func (q *Queue) Write(p []byte) (int, error) {
	if err := q.Fill(bytes.NewReader(p), len(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// lastChunk returns the chunk that takes the next byte.
func (q *Queue) lastChunk(isNew bool) (chunk, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if isNew {
		c, err := q.takeChunk()
		if err != nil {
			return c, err
		}
		q.held = append(q.held, c)
	}
	return q.held[len(q.held)-1], nil
}

func (q *Queue) takeChunk() (chunk, error) {
	if c, ok := pop(&q.freeMemory); ok {
		return c, nil
	}
	if c, ok := pop(&q.freeInFile); ok {
		return c, nil
	}
	isWithinShare := (len(q.held)+1)*q.chunkSize <= q.scope.Budget().StoreBytes()
	if q.file == nil && isWithinShare && q.scope.TakeScratch(q.chunkSize) {
		return chunk{memory: make([]byte, q.chunkSize)}, nil
	}
	if q.file == nil {
		file, err := newFile(q.scope)
		if err != nil {
			return chunk{}, err
		}
		q.file, q.staging = file, make([]byte, q.chunkSize)
	}
	q.fileChunks++
	return chunk{offset: (q.fileChunks - 1) * int64(q.chunkSize)}, nil
}

func pop(chunks *[]chunk) (c chunk, ok bool) {
	last := len(*chunks) - 1
	if last < 0 {
		return chunk{}, false
	}
	c, *chunks = (*chunks)[last], (*chunks)[:last]
	return c, true
}

// ReadAt reads bytes that have been added and not released.
func (q *Queue) ReadAt(p []byte, offset int64) (int, error) {
	for done := 0; done < len(p); {
		at := offset + int64(done)
		c, isHeld := q.chunkAt(at)
		if !isHeld {
			return done, errors.New("internal error: a queue was read outside what it holds")
		}
		within := int(at % int64(q.chunkSize))
		part := p[done:][:min(len(p)-done, q.chunkSize-within)]
		if c.memory != nil {
			copy(part, c.memory[within:][:len(part)])
		} else if _, err := q.file.ReadAt(part, c.offset+int64(within)); err != nil {
			return done, err
		}
		done += len(part)
	}
	return len(p), nil
}

// HeldFrom makes the queue a blockio.Holder.
func (q *Queue) HeldFrom(offset int64) []byte {
	c, _ := q.chunkAt(offset)
	if c.memory == nil {
		return nil
	}
	return c.memory[offset%int64(q.chunkSize):]
}

func (q *Queue) chunkAt(offset int64) (chunk, bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	i := offset/int64(q.chunkSize) - q.first
	if i < 0 || i >= int64(len(q.held)) {
		return chunk{}, false
	}
	return q.held[i], true
}

// Release says that no byte before an offset will be read again.
func (q *Queue) Release(offset int64) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for ; q.first < offset/int64(q.chunkSize); q.first++ {
		if c := q.held[0]; c.memory != nil {
			q.freeMemory = append(q.freeMemory, c)
		} else {
			q.freeInFile = append(q.freeInFile, c)
		}
		q.held = q.held[1:]
	}
}
