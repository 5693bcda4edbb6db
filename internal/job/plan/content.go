package plan

import (
	"io"
	"math"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/blockio"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/work"
)

// Content is what goes into one file: an Array, Batches, an Archive, a Text or a Promise.
type Content interface {
	// announce counts the content as work to do, and returns a size that its file will reach.
	announce(*work.Scope) (int, error)
	write(*work.Scope, io.Writer) error
	// match returns a mismatch unless the file holds the content.
	match(*work.Scope, oldFile) error
	// EachArray goes through the arrays in the file, which uses them up.
	EachArray(*work.Scope, func(*Array) error) error
}

// An Array is the content of a .npy file.
type Array struct {
	tensor.Array
	Raw      bool                        // write the data alone, in C order
	Describe func(say func(line string)) // for a dry run; may be nil
	// Next, if set, returns the array that follows in the same file, or nil. This one can
	// then no longer be read.
	Next func() (*Array, error)
}

func (a *Array) announce(scope *work.Scope) (int, error) {
	scope.Meter().TotalBytes.Add(int64(a.Bytes()))
	return a.Bytes(), nil
}

// each calls do for this array and for those that follow it.
func (a *Array) each(do func(*Array) error) error {
	for a != nil {
		err := do(a)
		if err != nil || a.Next == nil {
			return err
		}
		a, err = a.Next()
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Array) write(scope *work.Scope, w io.Writer) error {
	file, isFile := w.(*output.File)
	return a.each(func(next *Array) error {
		if next != a && isFile {
			size, _ := next.announce(scope)
			if err := file.Reserve(size); err != nil {
				return err
			}
		}
		err := next.writeAlone(scope, w)
		if err != nil || !isFile {
			return err
		}
		return file.Flush() // the next array may be long in coming
	})
}

func (a *Array) writeAlone(scope *work.Scope, w io.Writer) error {
	if _, err := w.Write(a.header()); err != nil {
		return err
	}
	return blockio.Stream(scope, w, a.cells())
}

func (a *Array) header() []byte {
	if a.Raw {
		return nil
	}
	return npy.EncodeHeader(a.Meta)
}

// cells is the array in the order in which it is stored.
func (a *Array) cells() tensor.Array {
	if a.Raw {
		return transform.InOrder(a.Array, tensor.C)
	}
	return a.Array
}

func (a *Array) EachArray(_ *work.Scope, do func(*Array) error) error { return a.each(do) }

// An Archive is the content of a .npz file that is made from the members of another.
type Archive struct {
	Members  []*npy.Member
	Changed  []*npy.Member // those that are not just copied, in the same order
	Change   func(*work.Scope, *npy.Member) (*Array, error)
	Compress bool
}

// each calls copied or changed for each member in turn.
func (a *Archive) each(copied, changed func(*npy.Member) error) error {
	left := a.Changed
	for _, m := range a.Members {
		do := copied
		if len(left) > 0 && m == left[0] {
			do, left = changed, left[1:]
		}
		if err := do(m); err != nil {
			return err
		}
	}
	return nil
}

// announce looks at the header of every member that changes, so that a refusal comes before any work.
func (a *Archive) announce(scope *work.Scope) (int, error) {
	const bestDeflateRatio = 1032
	total := 0
	add := func(size int) { total += min(size, math.MaxInt64-total) }
	copied := func(m *npy.Member) error {
		add(m.StoredSize())
		return nil
	}
	err := a.each(copied, func(m *npy.Member) error {
		glance := scope.Child()
		defer glance.Close() // finishing it would read the member to its end
		array, err := a.Change(glance, m)
		if err != nil {
			return err
		}
		size, err := array.announce(scope)
		add(size)
		return err
	})
	if a.Compress {
		total /= bestDeflateRatio
	}
	return total, err
}

// withChanged calls use with a member's new content, in a scope of its own.
func (a *Archive) withChanged(scope *work.Scope, m *npy.Member, use func(*work.Scope, *Array) error) error {
	return scope.Child().Run(func(scope *work.Scope) error {
		array, err := a.Change(scope, m)
		if err != nil {
			return err
		}
		return use(scope, array)
	})
}

func (a *Archive) write(scope *work.Scope, w io.Writer) error {
	var patcher io.WriterAt
	if file, isFile := w.(*output.File); isFile {
		patcher = file.Patcher()
	}
	archive := npy.NewArchiveWriter(w, patcher, a.Compress)
	err := a.each(archive.Copy, func(m *npy.Member) error {
		return archive.Add(m, func(w io.Writer) error {
			return a.withChanged(scope, m, func(scope *work.Scope, array *Array) error { return array.write(scope, w) })
		})
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func (a *Archive) EachArray(scope *work.Scope, do func(*Array) error) error {
	for _, m := range a.Changed {
		err := a.withChanged(scope, m, func(_ *work.Scope, array *Array) error { return array.each(do) })
		if err != nil {
			return err
		}
	}
	return nil
}

// A Text writes the content of a file that holds no array.
type Text func(io.Writer) error

func (t Text) announce(*work.Scope) (int, error) { return 0, nil }

func (t Text) write(_ *work.Scope, w io.Writer) error { return t(w) }

func (t Text) EachArray(*work.Scope, func(*Array) error) error { return nil }
