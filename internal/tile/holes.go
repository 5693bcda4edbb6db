package tile

import (
	"bytes"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// DropsCells reports whether some axis goes on past its last core.
func (g Grid) DropsCells() bool {
	return slices.ContainsFunc(g, func(l Line) bool { return l.covered() < l.length() })
}

// HasHoles reports whether there may be cells that no tile covers.
func (j Joining) HasHoles() bool { return j.Kept != nil || j.Grid.DropsCells() }

// FillHoles gives a value to the cells of a joined array that no tile covers.
func (j Joining) FillHoles(a tensor.Array, value tensor.Constant) tensor.Array {
	return tensor.New(a.Meta, func(scope *work.Scope, access tensor.Access) (tensor.Reader, error) {
		reader, err := a.Open(scope, access)
		return tensor.ReaderFunc(func(b tensor.Block) error {
			switch hasTiles, hasHoles := j.survey(b.Box()); {
			case !hasTiles:
				return value.Read(b)
			case !hasHoles:
				return reader.Read(b)
			}
			return j.readAmongHoles(b, reader, value)
		}), err
	})
}

func (j Joining) survey(box tensor.Box) (hasTiles, mayHaveHoles bool) {
	for axis, line := range j.Grid {
		mayHaveHoles = mayHaveHoles || box.Start[axis]+box.Shape[axis] > line.covered()
	}
	for p := range j.pieces(box) {
		hasTiles, mayHaveHoles = hasTiles || p.isKept, mayHaveHoles || !p.isKept
		if hasTiles && (mayHaveHoles || j.Kept == nil) {
			break
		}
	}
	return hasTiles, mayHaveHoles
}

func (j Joining) readAmongHoles(b tensor.Block, reader tensor.Reader, value tensor.Constant) error {
	const hole, covered = 0, 1
	cells, marks := tensor.NewBlock(b.Box(), tensor.C, b.Item), tensor.NewBlock(b.Box(), tensor.C, 1)
	defer cells.Release()
	defer marks.Release()
	cells.Skip = b.Skip
	if err := reader.Read(cells.Block); err != nil {
		return err
	}
	clear(marks.Bytes())
	for p := range j.pieces(b.Box()) {
		if p.isKept {
			_ = tensor.Constant{covered}.Read(marks.Sub(p.box)) // a constant cannot fail
		}
	}

	item := make([]byte, b.Item)
	copy(item, value[min(b.Skip, len(value)):])
	for from := 0; ; {
		skipped := bytes.IndexByte(marks.Bytes()[from:], hole)
		if skipped < 0 {
			break
		}
		from += skipped
		length := bytes.IndexByte(marks.Bytes()[from:], covered)
		if length < 0 {
			length = len(marks.Bytes()) - from
		}
		repeat(cells.Bytes()[from*b.Item:][:length*b.Item], item)
		from += length
	}
	tensor.Copy(b.View, cells.View)
	return nil
}

// repeat fills dst with copies of an item.
func repeat[T any](dst, item []T) {
	for done := copy(dst, item); done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
