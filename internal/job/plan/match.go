package plan

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"time"

	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/work"
	"example.com/tpad.git/internal/work/buffer"
)

// This file finds out whether a file that is there already holds some content.

// A mismatch says why a file is stale.
type mismatch string

func (m mismatch) Error() string { return string(m) }

const errMismatch = mismatch("this job gives something else")

// An oldFile is one that is in an output's place.
type oldFile struct {
	*io.SectionReader
	modified time.Time
}

// Holds reports whether a regular file holds some content.
func Holds(scope *work.Scope, path string, content Content) (bool, error) {
	why, err := whyStale(scope, path, content)
	return why == "" && err == nil, err
}

// whyStale is empty if a regular file holds some content. If the scope samples, it looks at
// only a part of each large array.
func whyStale(scope *work.Scope, path string, content Content) (mismatch, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	err = content.match(scope, oldFile{io.NewSectionReader(file, 0, info.Size()), info.ModTime()})
	if why, isMismatch := errors.AsType[mismatch](err); isMismatch {
		return why, nil
	}
	return "", err
}

// A matcher is a writer that takes only the bytes that come next in a file.
type matcher struct{ file io.Reader }

func (m matcher) Write(p []byte) (int, error) {
	memory := buffer.Borrow(len(p))
	defer memory.Release()
	if _, err := io.ReadFull(m.file, memory.Bytes()); err != nil || !bytes.Equal(memory.Bytes(), p) {
		return 0, errMismatch // a file that cannot be read is of no more use than a wrong one
	}
	return len(p), nil
}

func (m matcher) expectEnd() error {
	if _, err := io.ReadFull(m.file, make([]byte, 1)); err != io.EOF {
		return errMismatch
	}
	return nil
}

func (t Text) match(_ *work.Scope, file oldFile) error {
	m := matcher{file}
	if err := t(m); err != nil {
		return err
	}
	return m.expectEnd()
}

func (a *Array) match(scope *work.Scope, file oldFile) error {
	return a.matchIn(scope, file.SectionReader)
}

// matchIn samples only a file that has offsets.
func (a *Array) matchIn(scope *work.Scope, file io.Reader) error {
	const small = 64 << 10 // bytes that are read about as fast as their sample
	m := matcher{file}
	section, hasOffsets := file.(*io.SectionReader)
	err := a.each(func(next *Array) error {
		if _, err := m.Write(next.header()); err != nil {
			return err
		}
		if hasOffsets && scope.IsSampling() && next.Bytes() > small && next.DType.Size <= small {
			return matchSample(scope, section, next.cells())
		}
		whole := scope.Child()
		whole.SetSampling(false)
		return blockio.Stream(whole, m, next.cells())
	})
	if err != nil {
		return err
	}
	return m.expectEnd()
}

// matchSample compares a sample of the cells that come next in a file, and moves past them all.
func matchSample(scope *work.Scope, file *io.SectionReader, want tensor.Array) error {
	size := int64(want.Bytes())
	end, _ := file.Seek(size, io.SeekCurrent) // it fails only for a size that no file has
	if end < size || end > file.Size() {
		return errMismatch
	}
	got := blockio.FromFile(want.Meta, io.NewSectionReader(file, end-size, size))
	return scope.Child().Run(func(scope *work.Scope) error {
		access := tensor.Access{Order: want.Order, Random: true}
		gotReader, _ := got.Open(scope, access) // a file is open already
		wantReader, err := want.Open(scope, access)
		if err != nil {
			return err
		}
		for box := range sample(want.Meta) {
			if err := matchBox(gotReader, wantReader, box, want.Meta); err != nil {
				return err
			}
		}
		return nil
	})
}

func matchBox(got, want tensor.Reader, box tensor.Box, m tensor.Meta) error {
	gotBlock, wantBlock := tensor.NewBlock(box, m.Order, m.DType.Size), tensor.NewBlock(box, m.Order, m.DType.Size)
	defer gotBlock.Release()
	defer wantBlock.Release()
	if err := want.Read(wantBlock.Block); err != nil {
		return err
	}
	if got.Read(gotBlock.Block) != nil || !bytes.Equal(gotBlock.Bytes(), wantBlock.Bytes()) {
		return errMismatch
	}
	return nil
}

// sample yields short stretches from the first cell to the last. Then it yields the ends of
// some lines along each axis, since that is where each side's padding lies.
func sample(m tensor.Meta) iter.Seq[tensor.Box] {
	const stretchBytes, bytesPerStretch, fewest, most = 2 << 10, 256 << 10, 3, 256
	stretches := tensor.Consecutive(tensor.Whole(m.Shape), m.Order, stretchBytes/m.DType.Size)
	count := min(max(m.Bytes()/bytesPerStretch, fewest), most)
	return func(yield func(tensor.Box) bool) {
		last := stretches.Count() - 1
		for i := range count {
			if !yield(stretches.At(last/(count-1)*i + last%(count-1)*i/(count-1))) { // last*i/(count-1), with no overflow
				return
			}
		}
		first := tensor.Box{Start: make([]int, len(m.Shape)), Shape: tensor.Ones(len(m.Shape))}
		middle := first
		for axis, n := range m.Shape {
			middle = middle.Along(axis, n/2, 1)
		}
		for _, cell := range []tensor.Box{first, middle} {
			for axis, n := range m.Shape {
				if !yield(cell.Along(axis, 0, 1)) || !yield(cell.Along(axis, n-1, 1)) {
					return
				}
			}
		}
	}
}

func (a *Archive) match(scope *work.Scope, file oldFile) error {
	_, stored, err := npy.OpenFile("", file.SectionReader)
	if err != nil || stored == nil || len(stored.Members) != len(a.Members) {
		return errMismatch
	}
	left := stored.Members
	next := func() *npy.Member {
		m := left[0]
		left = left[1:]
		return m
	}
	copied := func(m *npy.Member) error {
		if !next().IsCopyOf(m, a.Compress) {
			return errMismatch
		}
		return nil
	}
	return a.each(copied, func(m *npy.Member) error {
		got := next()
		content, err := got.Content()
		if err != nil || got.Key() != m.Key() || got.IsCompressed() != a.Compress {
			return errMismatch
		}
		return a.withChanged(scope, m, func(scope *work.Scope, array *Array) error { return array.matchIn(scope, content) })
	})
}
