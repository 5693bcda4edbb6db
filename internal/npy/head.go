package npy

import "io"

// A headCache answers reads of a file's first bytes from memory. Telling the format and
// parsing the header take several small reads, which so become one system call.
type headCache struct {
	file   io.ReaderAt
	head   [256]byte // most headers have 128
	filled int
}

func newHeadCache(file io.ReaderAt) *headCache {
	c := &headCache{file: file}
	c.filled, _ = file.ReadAt(c.head[:], 0) // an error comes again with a read of the missing bytes
	return c
}

func (c *headCache) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= 0 && offset <= int64(c.filled-len(p)) {
		return copy(p, c.head[offset:]), nil
	}
	return c.file.ReadAt(p, offset)
}
