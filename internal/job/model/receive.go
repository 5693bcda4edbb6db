package model

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/transform"
)

// receive reads answers until the model's output ends or something is wrong.
func (s *Session) receive() {
	defer s.update(func() { s.isReceiving = false })
	output := bufio.NewReaderSize(s.process, bufferBytes)
	for batch := 0; s.awaitRoom(batch); {
		count, err := s.receiveSome(output, batch)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			s.fail(s.judgeEnd(batch))
			return
		}
		if err != nil {
			s.fail(err)
			return
		}
		batch += count
	}
}

// receiveSome takes the answer to a batch, and any like it that have come along. It returns how many that was.
func (s *Session) receiveSome(output *bufio.Reader, batch int) (count int, err error) {
	var header bytes.Buffer
	meta, err := s.readHeader(output, &header, batch)
	if err != nil {
		return 0, err
	}
	if err := s.receiveAnswer(output, meta, batch); err != nil || s.hasLengths {
		return 1, err
	}
	alike := 0
	for batch+1+alike < s.batches && skipHeader(output, header.Bytes(), meta.Bytes()) {
		if err = s.store(output, meta, batch+1+alike); err != nil {
			break
		}
		alike++
	}
	if alike > 0 {
		s.update(func() { s.answers.repeat(alike) })
	}
	return 1 + alike, err
}

// skipHeader passes over the next header if it is the given one, and its cells have come too.
func skipHeader(output *bufio.Reader, header []byte, cellBytes int) bool {
	next, _ := output.Peek(output.Buffered())
	if len(next)-len(header) < cellBytes || !bytes.HasPrefix(next, header) {
		return false
	}
	_, _ = output.Discard(len(header))
	return true
}

// receiveAnswer takes the rest of an answer whose first header has come.
func (s *Session) receiveAnswer(output *bufio.Reader, meta tensor.Meta, batch int) (err error) {
	if batch == s.batches {
		return &Error{Batch: batch - 1, IsSlip: true, Err: fmt.Errorf("%s wrote more results than there are batches", s.process.name)}
	}
	answer := Answer{result: meta, queue: s.queue, start: s.queue.End()}
	answer.result.Order = tensor.C // as it is stored
	s.update(func() { s.answers.begin(answer, !s.hasLengths) })
	if err := s.store(output, meta, batch); err != nil {
		return err
	}
	var lengths tensor.Meta
	if s.hasLengths {
		lengths, err = s.readHeader(output, io.Discard, batch)
		if err != nil {
			return err
		}
		if err := s.store(output, lengths, batch); err != nil {
			return err
		}
	}
	s.update(func() { s.answers.finish(lengths) })
	return nil
}

// store keeps an array's cells in C order, in which each tile or item lies in one piece.
func (s *Session) store(output io.Reader, m tensor.Meta, batch int) error {
	if s.discards.Load() {
		_, err := io.CopyN(io.Discard, output, int64(m.Bytes()))
		return err
	}
	var err error
	if m.Order == tensor.C {
		err = s.fillQueue(output, m.Bytes())
	} else {
		err = blockio.Stream(s.transposing, s.queue, transform.InOrder(blockio.FromStream(m, output), tensor.C))
	}
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return err
	}
	return &Error{Batch: batch, Err: fmt.Errorf("cannot keep its result: %w", err)}
}

// fillQueue lets a large result be used while it comes, so that it need not be kept whole.
func (s *Session) fillQueue(output io.Reader, size int) error {
	const step = 512 << 10
	for ; size > step; size -= step {
		if err := s.queue.Fill(output, step); err != nil {
			return err
		}
		s.update(func() { s.stored = s.queue.End() })
	}
	return s.queue.Fill(output, size)
}

// readHeader refuses text at its first byte, since a model that prints may then wait for long.
// It copies the header's bytes to seen.
func (s *Session) readHeader(output *bufio.Reader, seen io.Writer, batch int) (tensor.Meta, error) {
	const longestQuote = 80
	if _, err := output.Peek(1); err != nil {
		return tensor.Meta{}, err
	}
	refuse := func(err error) (tensor.Meta, error) {
		return tensor.Meta{}, &Error{Batch: min(batch, s.batches-1), Err: err}
	}
	lead, _ := output.Peek(min(output.Buffered(), longestQuote))
	if text := npy.TextBefore(lead); text != nil {
		return refuse(fmt.Errorf("%s wrote %q where a .npy array must start; have it print to standard error", s.process.name, text))
	}
	header, err := npy.ReadHeader(io.TeeReader(output, seen))
	if errors.Is(err, npy.ErrTruncatedHeader) {
		return tensor.Meta{}, io.ErrUnexpectedEOF
	}
	if err != nil {
		return refuse(fmt.Errorf("%s wrote an array that cannot be read: %w", s.process.name, err))
	}
	return header.Meta, nil
}

// judgeEnd says what is wrong, if anything, when the output has ended after some whole answers.
func (s *Session) judgeEnd(answers int) error {
	p := s.process
	if answers == s.batches {
		<-p.exited
	} else if _ = p.in.Close(); !p.exitsSoon() {
		return &Error{Batch: answers, Err: fmt.Errorf("%s has closed its output, but goes on running", p.name)}
	}
	if err := p.exitError(); err != nil {
		return &Error{Batch: min(answers, s.batches-1), Err: err}
	}
	if answers < s.batches {
		return &Error{Batch: answers, IsSlip: true, Err: fmt.Errorf("%s exited with 0 after %d of %d results", p.name, answers, s.batches)}
	}
	return nil
}
