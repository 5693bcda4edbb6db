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

// writeToPipes writes to pipes side by side, and closes each when it is done,
// so a reader may open and read the pipes in any order.
func (g *Group) writeToPipes(scope *work.Scope, requests []Request) error {
	writers, failed := errgroup.WithContext(context.Background())
	for _, r := range requests {
		writers.Go(func() error {
			f := &File{name: r.Path, group: g}
			opened := make(chan error, 1)
			go func() { opened <- f.open() }() // this waits for a reader
			select {
			case <-failed.Done(): // so the reader may never come
				return nil
			case err := <-opened:
				if err != nil {
					return f.explain(err)
				}
			}
			defer f.discard()
			err := scope.Share(len(requests)).Run(func(scope *work.Scope) error { return r.writeTo(scope, f) })
			if f.file == os.Stdout && len(requests) > 1 {
				_ = f.file.Close() // its reader may wait for the end before it turns to the next
			}
			return err
		})
	}
	return writers.Wait()
}
