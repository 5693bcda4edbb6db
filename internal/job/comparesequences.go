package job

import (
	"cmp"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/work"
)

// A cursor goes through the arrays of one side.
type cursor struct {
	sequence *input.Sequence
	array    *input.Array // nil after the last
}

func newCursor(in *input.Input) (*cursor, error) {
	sequence, err := in.Sequence()
	if err != nil {
		return nil, err
	}
	array, err := sequence.Next()
	return &cursor{sequence, array}, err
}

func (c *cursor) advance() (err error) {
	if c.array != nil {
		c.array, err = c.sequence.Next()
	}
	return err
}

// sequences compares the arrays of two files in turn. A pair is reported only once both
// arrays have been read to their ends, where a stream may yet prove damaged.
func (c *Compare) sequences(scope *work.Scope, name string, gotInput, wantInput *input.Input) error {
	got, err := newCursor(gotInput)
	if err != nil {
		return err
	}
	want, err := newCursor(wantInput)
	if err != nil {
		return err
	}
	for i := 0; got.array != nil || want.array != nil; i++ {
		gotArray, wantArray := got.array, want.array
		pair, err := c.pair(scope, gotArray, wantArray)
		if err != nil {
			return err
		}
		if err := got.advance(); err != nil {
			return err
		}
		if err := want.advance(); err != nil {
			return err
		}
		c.addHint(scope, &pair, gotArray, wantArray)
		isLast := got.array == nil && want.array == nil
		if isLast && pair.Equal() && c.Pad == nil {
			if err := compareTrailing(&pair, got.sequence, want.sequence); err != nil {
				return err
			}
		}
		pair.Name = input.Numbered(name, i, isLast)
		c.Report(pair)
	}
	return nil
}

// compareTrailing makes a pair differ if both files go on after it, with other bytes. A
// writer that appends may have left a header that counts only some of the cells.
func compareTrailing(pair *compare.Pair, got, want *input.Sequence) error {
	if !got.HasTrailing() || !want.HasTrailing() {
		return nil
	}
	gotDigest, gotErr := got.TrailingDigest()
	wantDigest, wantErr := want.TrailingDigest()
	if gotDigest != wantDigest {
		pair.Overrule(compare.Trailing)
	}
	return cmp.Or(gotErr, wantErr)
}
