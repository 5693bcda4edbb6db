package input

import (
	"io/fs"
	"os"
	"sync"

	"example.com/tpad.git/internal/npy"
)

// An indexCache keeps the indexes of archives whose members have been named, so that
// naming thousands of members does not read a directory for each. It keeps no file open.
// The caller locks it.
type indexCache struct {
	sync.Mutex
	entries map[string]cachedIndex // by the file's name
	bytes   int
}

type cachedIndex struct {
	index *npy.Index
	info  fs.FileInfo // of the file that it was made from
}

func (e cachedIndex) bytes() int {
	const overhead = 512
	return e.index.Bytes() + overhead
}

// find returns a file's index, or nil if there is none or the file has changed.
func (c *indexCache) find(name string, info fs.FileInfo) *npy.Index {
	e, ok := c.entries[name]
	if !ok || !os.SameFile(e.info, info) || e.info.Size() != info.Size() || !e.info.ModTime().Equal(info.ModTime()) {
		return nil
	}
	return e.index
}

// add makes room by dropping indexes at random. Dropping the oldest would always drop
// the next one needed, when archives are used in turn.
func (c *indexCache) add(name string, info fs.FileInfo, index *npy.Index) {
	const mostBytes = 12 << 20
	c.drop(name)
	added := cachedIndex{index, info}
	c.bytes += added.bytes()
	for other := range c.entries {
		if c.bytes <= mostBytes {
			break
		}
		c.drop(other)
	}
	c.entries[name] = added
}

func (c *indexCache) drop(name string) {
	if e, ok := c.entries[name]; ok {
		c.bytes -= e.bytes()
		delete(c.entries, name)
	}
}
