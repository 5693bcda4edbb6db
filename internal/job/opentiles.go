package job

import (
	"sync"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// openTiles reads tiles that are files, and keeps some of them open. A join comes back to
// a tile for each block that it covers, and opening it costs more than reading those rows.
type openTiles struct {
	scope *work.Scope
	array func(number int) tensor.Array

	// Workers take turns at a tile, so that it is never open twice. Many tiles share each lock.
	turns [64]sync.Mutex

	mutex sync.Mutex
	idle  map[int]openTile // by number; a tile is taken out while it is being read
}

type openTile struct {
	scope  *work.Scope
	reader tensor.Reader
}

// newOpenTiles keeps tiles open until the scope closes, at the latest.
func newOpenTiles(scope *work.Scope, array func(number int) tensor.Array) *openTiles {
	o := &openTiles{scope: scope, array: array, idle: map[int]openTile{}}
	scope.OnFinish(func() error {
		for _, t := range o.idle {
			if err := t.scope.Finish(); err != nil {
				return err
			}
		}
		return nil
	})
	scope.OnClose(func() {
		for _, t := range o.idle {
			t.scope.Close()
		}
	})
	return o
}

// read fills a block of one tile.
func (o *openTiles) read(number int, b tensor.Block) error {
	turn := &o.turns[number%len(o.turns)]
	turn.Lock()
	defer turn.Unlock()
	t, err := o.take(number)
	if err == nil {
		err = t.reader.Read(b)
	}
	if err != nil {
		t.scope.Close()
		return err
	}
	if spare, ok := o.putBack(number, t); ok {
		return spare.scope.Finish()
	}
	return nil
}

// take returns a tile for the caller's use alone. Its scope is set even after an error.
func (o *openTiles) take(number int) (openTile, error) {
	o.mutex.Lock()
	t, isOpen := o.idle[number]
	delete(o.idle, number)
	o.mutex.Unlock()
	if isOpen {
		return t, nil
	}
	scope, array := o.scope.Child(), o.array(number)
	reader, err := array.Open(scope, tensor.Access{Order: array.Order, Random: true})
	return openTile{scope, reader}, err
}

// putBack keeps a tile, and returns any other that must be closed to make room. That one is
// chosen at random: tiles are read in rounds, so the one that was used longest ago is needed next.
func (o *openTiles) putBack(number int, t openTile) (spare openTile, ok bool) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if len(o.idle) >= o.scope.Budget().OpenFiles() {
		for other := range o.idle {
			spare, ok = o.idle[other], true
			delete(o.idle, other)
			break
		}
	}
	o.idle[number] = t
	return spare, ok
}
