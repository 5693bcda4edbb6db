package npy

import (
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"

	"example.com/tpad.git/internal/simd"
)

// Map makes the data a blockio.Mapper, which saves copying the gaps between short rows.
func (d *arrayData) Map(offset int64, size int, use func([]byte)) bool {
	outer, base, _ := d.reader.file.Outer()
	file, isFile := outer.(*os.File)
	if !isFile {
		return false
	}
	start := base + int64(d.start) + offset
	lead := int(start % int64(os.Getpagesize()))
	mapped, err := unix.Mmap(int(file.Fd()), start-int64(lead), lead+size+simd.Window, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Munmap(mapped) }()
	if !survivesFaults(func() { use(mapped[lead : lead+size]) }) {
		return false
	}
	// A file that has shrunk gives zeros up to the end of its last page, and no fault.
	_, err = d.ReadAt(make([]byte, 1), offset+int64(size-1))
	return err == nil
}

// survivesFaults reports whether do ran to its end. A mapped page that cannot be read, as
// when the disk fails or the file has shrunk, would otherwise end the process.
func survivesFaults(do func()) (hasEnded bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		failure := recover()
		if _, isFault := failure.(interface{ Addr() uintptr }); failure != nil && !isFault {
			panic(failure)
		}
	}()
	do()
	return true
}
