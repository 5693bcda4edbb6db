package output

import (
	"fmt"

	"example.com/tpad.git/internal/words"
)

// Reserve announces that at least size more bytes will be written, and refuses at
// once if the disk has no room for them. Allocating them in one go also makes the
// writes faster.
func (f *File) Reserve(size int) error {
	const worthAsking = 1 << 20
	if size < worthAsking || !f.isRegular() {
		return nil
	}
	// Allocating would fill the disk before it failed.
	if free, known := freeSpace(f.file); known && free < size {
		return f.explain(fmt.Errorf("it needs %s, but its disk has only %s of free space", words.Bytes(size), words.Bytes(free)))
	}
	if !f.isDirect() {
		allocate(f.file, f.blocks.total, size)
	}
	return nil
}
