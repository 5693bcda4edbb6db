package output

import (
	"fmt"
	"os"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/words"
)

// largeBytes is the size from which a file is worth extra system calls.
const largeBytes = 1 << 20

// A disk is what is known of a file system. The zero disk refuses nothing.
type disk struct {
	known      bool
	free       int  // bytes
	compresses bool // or may, depending on its settings
}

// describeDisk is a variable so that tests can be other disks.
var describeDisk = diskOf

// checkRoom refuses a number of bytes that cannot fit.
func (d disk) checkRoom(size int) error {
	const bestCompression = 128 // btrfs reaches 32, and ZFS about this
	stored := size
	if d.compresses {
		stored /= bestCompression
	}
	if d.known && d.free < stored {
		return fmt.Errorf("it needs %s, but its disk has only %s of free space", words.Bytes(size), words.Bytes(d.free))
	}
	return nil
}

// Reserve announces that at least size more bytes will be written, and refuses at
// once if the disk has no room for them. Allocating them in one go also makes the
// writes faster.
func (f *File) Reserve(size int) error {
	if size < largeBytes || !f.isRegular() {
		return nil
	}
	disk := describeDisk(f.file)
	if err := disk.checkRoom(size); err != nil { // allocating would fill the disk before it failed
		return f.explain(err)
	}
	if !f.isDirect() && !disk.compresses { // allocated blocks are not compressed
		allocate(f.file, f.blocks.total, size)
		f.allocated = f.blocks.total + size
	}
	return nil
}

// CheckRoomIn refuses a number of bytes that cannot fit in a folder, which need not exist yet.
func CheckRoomIn(dir string, size int) error {
	folder, err := os.Open(input.Join(nearestFolder(dir), "."))
	if err != nil { // writing will say why
		return nil
	}
	defer func() { _ = folder.Close() }()
	return describeDisk(folder).checkRoom(size)
}
