package output

import (
	"context"
	"io/fs"
	"os"

	"golang.org/x/sync/errgroup"

	"example.com/tpad.git/internal/work"
)

func isPipe(path string) bool {
	info := Stat(path)
	return info != nil && info.Mode()&fs.ModeNamedPipe != 0
}

// saveToPipes writes arrays to their pipes side by side, and closes each when it is done,
// so a reader may open and read the pipes in any order.
func (g *Group) saveToPipes(scope *work.Scope, arrays []Array) error {
	writers, failed := errgroup.WithContext(context.Background())
	for _, a := range arrays {
		writers.Go(func() error {
			f := &File{name: a.Path, group: g}
			opened := make(chan error, 1)
			go func() { opened <- f.open(a.Path) }() // this waits for a reader
			select {
			case <-failed.Done(): // so the reader may never come
				return nil
			case err := <-opened:
				if err != nil {
					return f.explain(err)
				}
			}
			defer f.discard()
			err := scope.Share(len(arrays)).Run(func(scope *work.Scope) error { return f.add(scope, a) })
			if f.file == os.Stdout && len(arrays) > 1 {
				_ = f.file.Close() // its reader may wait for the end before it turns to the next
			}
			return err
		})
	}
	return writers.Wait()
}
