package job

import (
	"errors"
	"testing"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// countedTiles are tiles of one byte, their own number, that count what happens to them.
type countedTiles struct {
	opened, checked, closed int
	checkErr                error
}

func (c *countedTiles) array(number int) tensor.Array {
	meta := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{1}}
	return tensor.New(meta, func(scope *work.Scope, _ tensor.Access) (tensor.Reader, error) {
		c.opened++
		scope.OnFinish(func() error {
			c.checked++
			return c.checkErr
		})
		scope.OnClose(func() { c.closed++ })
		return tensor.Constant{byte(number)}, nil
	})
}

// readInRounds reads each of count tiles three times.
func (c *countedTiles) readInRounds(t *testing.T, count int) error {
	return work.NewScope(t.Context(), work.Budget{}).Run(func(scope *work.Scope) error {
		tiles := newOpenTiles(scope, c.array)
		cell := tensor.NewBlock(tensor.Whole(tensor.Shape{1}), tensor.C, 1)
		defer cell.Release()
		for i := range 3 * count {
			if err := tiles.read(i%count, cell.Block); err != nil {
				return err
			}
			if int(cell.Bytes()[0]) != i%count || c.opened-c.closed > scope.Budget().OpenFiles() {
				t.Fatalf("tile %d reads as %d, with %d open", i%count, cell.Bytes()[0], c.opened-c.closed)
			}
		}
		return nil
	})
}

func TestEveryOpenedTileIsCheckedAndClosed(t *testing.T) {
	const few, many = 10, 200
	for _, count := range []int{few, many} {
		var c countedTiles
		err := c.readInRounds(t, count)
		if err != nil || c.checked != c.opened || c.closed != c.opened || count == few && c.opened != few {
			t.Errorf("%d tiles: %+v, %v", count, c, err)
		}
		c = countedTiles{checkErr: errors.New("it changed")}
		err = c.readInRounds(t, count)
		if err != c.checkErr || c.closed != c.opened {
			t.Errorf("%d tiles that fail their check: %+v, %v", count, c, err)
		}
	}
}
