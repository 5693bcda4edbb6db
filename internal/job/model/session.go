package model

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/scratch"
)

// bufferBytes is what is gathered for one write to the model, or one read from it.
const bufferBytes = 64 << 10

// A Session sends batches to a model and receives its answers, both at once. Neither waits
// for the other, so no order of the model's reads and writes can block them.
type Session struct {
	process     *Process
	batches     int
	hasLengths  bool // each result is followed by a second array
	queue       *scratch.Queue
	transposing *work.Scope // of results in Fortran order
	discards    atomic.Bool // answers are only counted
	running     sync.WaitGroup

	mutex   sync.Mutex
	changed sync.Cond

	sent        int // batches, whose inputs have passed their checks
	isSending   bool
	sendErr     error
	isReceiving bool
	err         error // that has ended the session, but for the answers that are whole

	answers answerList
	stored  int64 // bytes of the queue that can be read, even if their answer is not whole
	wanted  int   // answers that have been asked for
	step    int   // by which that last grew
	starved int   // callers that have their answer, and wait for its batch to be sent
}

// An Error is a failure of the model at some batch, counted from 0.
type Error struct {
	Batch int
	// IsSlip says that answers may have been matched to the wrong batches.
	IsSlip bool
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }

// A Sender writes all the batches, and calls sent whenever some more have gone.
type Sender func(scope *work.Scope, to *bufio.Writer, sent func(batches int)) error

// Begin starts sending and receiving. The model is stopped when the scope closes or is cancelled.
func Begin(scope *work.Scope, process *Process, batches int, hasLengths bool, send Sender) *Session {
	const sharers = 2         // the sender, and whoever takes the answers
	const transposingPart = 8 // transposing gets only an eighth, which is added to what those two hold
	sending, receiving := scope.Share(sharers), scope.Child()
	s := &Session{process: process, batches: batches, hasLengths: hasLengths, queue: scratch.NewQueue(receiving), isSending: true, isReceiving: true}
	s.transposing = scope.Share(transposingPart)
	s.changed.L = &s.mutex
	s.running.Go(func() { s.send(sending, send) })
	s.running.Go(s.receive)
	scope.OnCancel(func() { s.fail(scope.Err()) })
	scope.OnClose(func() {
		s.fail(errors.New("the session is over"))
		process.Stop()
		s.running.Wait()
		receiving.Close()
	})
	return s
}

// update makes a change that others may be waiting for.
func (s *Session) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	s.changed.Broadcast()
}

// fail notes an error, unless there is one already.
func (s *Session) fail(err error) {
	s.update(func() {
		if s.err == nil {
			s.err = err
		}
	})
}

func (s *Session) send(scope *work.Scope, send Sender) {
	err := scope.Run(func(scope *work.Scope) error {
		return send(scope, bufio.NewWriterSize(s.process, bufferBytes), func(batches int) { s.update(func() { s.sent += batches }) })
	})
	isRefused, sent := errors.Is(err, errNotReading), 0
	s.update(func() {
		s.isSending, sent = false, s.sent
		if !isRefused {
			s.sendErr = err
		}
	})
	_ = s.process.in.Close()
	// A model need not read all of its last batch. But it cannot answer one that it never got,
	// and as a rule it is about to exit, with a status that says more.
	if isRefused && sent+1 < s.batches && !s.process.exitsSoon() {
		s.fail(&Error{Batch: sent, Err: fmt.Errorf("%s has closed its input, but goes on running", s.process.name)})
	}
}

// failure is why the session has ended, or nil. A bad input comes first, since the model
// then fails too. The caller holds the lock.
func (s *Session) failure() error {
	if s.sendErr != nil {
		return s.sendErr
	}
	return s.err
}

// await waits until a test of the answer to a batch passes. The caller holds the lock.
func (s *Session) await(batch int, isReady func() bool) error {
	for {
		switch {
		case s.sendErr != nil && batch >= s.sent:
			return s.sendErr
		case isReady():
			return nil
		case s.err != nil:
			return s.failure()
		}
		s.changed.Wait()
	}
}

// Want says that the answers to the first count batches will be needed at the same time.
func (s *Session) Want(count int) {
	s.update(func() {
		if count > s.wanted {
			s.wanted, s.step = count, count-s.wanted
		}
	})
}

// Header returns the answer to a batch as soon as it has begun. Its cells may not have come.
func (s *Session) Header(batch int) (Answer, error) {
	s.Want(batch + 1)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.await(batch, func() bool { return batch < s.answers.begun }); err != nil {
		return Answer{}, err
	}
	return s.answers.at(batch), nil
}

// AwaitRows waits for the first rows of a result whose Header has come. Nothing that is made
// from them may be trusted before Answer has returned.
func (s *Session) AwaitRows(batch, rows int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	end := s.answers.at(batch).endOfRows(rows)
	return s.await(batch, func() bool { return batch < s.answers.whole || s.stored >= end })
}

// Answer waits for all of the answer to a batch whose Header has come. It can be read until it is released.
func (s *Session) Answer(batch int) (Answer, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.await(batch, func() bool { return batch < s.answers.whole })
	isChecked := func() bool { return batch < s.sent || !s.isSending }
	if err == nil && !isChecked() {
		// The model has answered early. It may write more before it reads on, so that must be taken.
		s.starved++
		s.changed.Broadcast()
		err = s.await(batch, isChecked)
		s.starved--
	}
	if err != nil {
		return Answer{}, err
	}
	return s.answers.at(batch), nil
}

// AlikeAfter counts the answers after one that have begun, and are like it.
func (s *Session) AlikeAfter(batch int) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.answers.endOfAlike(batch) - batch - 1
}

// Release says that the answers to the first count batches will not be read again.
func (s *Session) Release(count int) { s.update(func() { s.answers.release(count) }) }

// ReleaseRows is Release for the first rows of a result whose Header has come.
func (s *Session) ReleaseRows(batch, rows int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if batch >= s.answers.released {
		s.queue.Release(min(s.answers.at(batch).endOfRows(rows), s.stored))
	}
}

// Finish waits for the model to exit. It is an error if it writes any more, or fails.
func (s *Session) Finish() error {
	s.Want(math.MaxInt)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.isReceiving && s.failure() == nil {
		s.changed.Wait()
	}
	return s.failure()
}

// Explain is given the error that has stopped the taking of answers. It lets the model go on
// for a moment, since too few or too many results would show that the cause is a slip.
func (s *Session) Explain(err error) error {
	const moment = time.Second
	wrong, isModels := errors.AsType[*Error](err)
	if isModels && wrong.IsSlip {
		return err
	}
	s.discards.Store(true)
	timer := time.AfterFunc(moment, func() { s.fail(err) })
	defer timer.Stop()
	end, ok := errors.AsType[*Error](s.Finish())
	if !ok || !end.IsSlip {
		return err
	}
	slip := &Error{Batch: end.Batch, IsSlip: true, Err: fmt.Errorf("%w; then %w", err, end)}
	if isModels {
		slip.Batch = wrong.Batch
	}
	return slip
}

// awaitRoom holds the receiver back while it is well ahead of whoever takes the answers. It
// reports whether the session goes on.
func (s *Session) awaitRoom(batch int) bool {
	const aheadBytes, answerBytes = 4 << 20, 1 << 10 // the second is the most that it costs to keep one
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for s.err == nil {
		ahead := batch - s.wanted
		if ahead < max(s.step, 1) || s.starved > 0 || batch == s.batches {
			return true
		}
		bytes := s.queue.End() - s.answers.at(s.wanted).start + int64(ahead*answerBytes)
		if bytes < aheadBytes {
			return true
		}
		s.changed.Wait()
	}
	return false
}
