package plan

import (
	"bufio"
	"io"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
)

// Stream is the sink that writes into a model's input. Each of its units is one Batches.
type Stream struct {
	To   *bufio.Writer     // is flushed after each unit
	Sent func(batches int) // is then called
}

func (s Stream) Put(scope *work.Scope, files []File) error {
	batches := files[0].Content.(*Batches)
	if err := batches.write(scope, s.To); err != nil {
		return err
	}
	if err := scope.Finish(); err != nil {
		return err
	}
	if err := s.To.Flush(); err != nil {
		return err
	}
	s.Sent(batches.Count)
	return nil
}

func (s Stream) Remove(*work.Scope, output.Removal) error { return nil }

// Batches is the content that is an array in C order, written as equal batches of its rows.
// Small ones take far less work in this way than each by itself.
type Batches struct {
	*Array
	Count  int            // more than 1 only if the array has bytes
	Extras []tensor.Array // that follow each batch
}

func (b *Batches) write(scope *work.Scope, w io.Writer) error {
	batch := b.Meta
	batch.Shape = batch.Shape.With(0, batch.Shape[0]/b.Count)
	f := &framer{scope: scope, to: w, header: npy.EncodeHeader(batch), size: batch.Bytes(), extras: b.Extras}
	if err := f.begin(); err != nil {
		return err
	}
	if err := blockio.Stream(scope, f, b.cells()); err != nil {
		return err
	}
	return f.end()
}

// A framer takes the cells of all batches, and puts in what lies between them.
type framer struct {
	scope      *work.Scope
	to         io.Writer
	header     []byte
	extras     []tensor.Array
	size, left int // the bytes of a batch, and those that the present one lacks
}

func (f *framer) begin() error {
	f.left = f.size
	_, err := f.to.Write(f.header)
	return err
}

func (f *framer) end() error {
	for _, extra := range f.extras {
		if err := (&Array{Array: extra}).writeAlone(f.scope, f.to); err != nil {
			return err
		}
	}
	return nil
}

func (f *framer) Write(cells []byte) (done int, err error) {
	for done < len(cells) {
		if f.left == 0 {
			if err := f.end(); err != nil {
				return done, err
			}
			if err := f.begin(); err != nil {
				return done, err
			}
		}
		n, err := f.to.Write(cells[done:][:min(f.left, len(cells)-done)])
		done += n
		f.left -= n
		if err != nil {
			return done, err
		}
	}
	return done, nil
}
