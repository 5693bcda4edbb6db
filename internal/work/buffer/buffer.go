// Package buffer lends out reusable memory. Reuse keeps a job's memory small and in
// the processor's cache.
package buffer

import (
	"math/bits"
	"sync"
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

// pools[k] holds buffers of 2^k bytes. Larger buffers are rare, and left to the collector.
var pools [24]sync.Pool

// A Buffer is borrowed memory. Only a Buffer can be released, so the pools never
// receive memory that belongs to someone else.
type Buffer struct {
	// Writing is held by code that may share the buffer with other goroutines.
	Writing sync.Mutex

	bytes []byte
	pool  *sync.Pool // nil for a buffer that is too large to keep
}

// Borrow returns n bytes of undefined content. They are aligned for any number, and
// have enough spare capacity for a vector instruction to run past their end.
func Borrow(n int) *Buffer {
	const smallest = 16
	class := bits.Len(uint(max(n, smallest) - 1)) // the least k with 2^k >= n
	if class >= len(pools) {
		return &Buffer{bytes: allocate(n, n)}
	}
	pool := &pools[class]
	b, reused := pool.Get().(*Buffer)
	if !reused {
		return &Buffer{bytes: allocate(n, 1<<class), pool: pool}
	}
	b.bytes = b.bytes[:n]
	return b
}

// allocate asks for huge pages for a large buffer, as NumPy does. With small pages it takes
// thousands of faults to fill, and reading its columns is slow.
func allocate(n, capacity int) []byte {
	const large = 4 << 20
	memory := make([]byte, n, capacity+simd.Window)
	if n >= large {
		preferHugePages(memory)
	}
	return memory
}

// BorrowOf borrows n numbers. It returns them with the buffer to release.
func BorrowOf[T any](n int) ([]T, *Buffer) {
	b := Borrow(n * sizeOf[T]())
	return Cast[T](b.bytes), b
}

// Bytes is the borrowed memory. It must not be used after Release.
func (b *Buffer) Bytes() []byte { return b.bytes }

// Release gives the memory back. Call it once.
func (b *Buffer) Release() {
	if b.pool != nil {
		b.pool.Put(b)
	}
}

// Cast reads suitably aligned bytes as numbers, in place.
func Cast[T any](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/sizeOf[T]())
}

// BytesOf is the reverse of Cast.
func BytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
