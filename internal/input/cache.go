package input

import (
	"slices"
	"sync"

	"example.com/tpad.git/internal/work"
)

// An archiveCache keeps the last few archives open, so that naming thousands of their
// members does not read a directory for each.
type archiveCache struct {
	mutex   sync.Mutex
	entries []*cachedArchive // oldest first
}

type cachedArchive struct {
	path  string
	input *Input
	scope *work.Scope // in which it is open
	users int
}

// open opens a file, which stays open at least until the scope closes.
func (c *archiveCache) open(scope *work.Scope, o *Opener, path string) (*Input, error) {
	if info := Stat(path); info == nil || !info.Mode().IsRegular() {
		return o.openFile(scope, path)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.entries, func(e *cachedArchive) bool { return e.path == path })
	if i < 0 {
		own := scope.Child()
		in, err := o.openFile(own, path)
		if err != nil {
			own.Close()
			return nil, err
		}
		c.makeRoom()
		i = len(c.entries)
		c.entries = append(c.entries, &cachedArchive{path: path, input: in, scope: own})
	}
	entry := c.entries[i]
	entry.users++
	scope.OnClose(func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		entry.users--
	})
	in := *entry.input
	in.opener = o
	return &in, nil
}

// makeRoom closes the oldest archive that is not in use, if there are many.
func (c *archiveCache) makeRoom() {
	const kept = 8
	idle := slices.IndexFunc(c.entries, func(e *cachedArchive) bool { return e.users == 0 })
	if len(c.entries) >= kept && idle >= 0 {
		c.entries[idle].scope.Close()
		c.entries = slices.Delete(c.entries, idle, idle+1)
	}
}

func (c *archiveCache) close() {
	for _, entry := range c.entries {
		entry.scope.Close()
	}
}
