package tensor

import (
	"math/bits"
	"sync"
	"unsafe"

	"example.com/tpad.git/internal/simd"
)

// pools[k] holds buffers of 2^k bytes. Reusing them keeps a stream's memory in
// the processor's cache. Larger ones are rare, and left to the collector.
var pools [24]sync.Pool

// Borrow returns n bytes of undefined content, aligned for any number, and with
// the spare capacity that lets Copy use vectors up to their end.
func Borrow(n int) []byte {
	class := bits.Len(uint(max(n, 16) - 1))
	if class >= len(pools) {
		return make([]byte, n, n+simd.Window)
	}
	if first, ok := pools[class].Get().(*byte); ok {
		return unsafe.Slice(first, 1<<class+simd.Window)[:n]
	}
	return make([]byte, n, 1<<class+simd.Window)
}

// Return gives back what Borrow returned.
func Return(b []byte) {
	if class := bits.Len(uint(cap(b) - simd.Window - 1)); class < len(pools) {
		pools[class].Put(unsafe.SliceData(b))
	}
}

// Cast reads suitably aligned bytes as numbers, in place.
func Cast[T any](b []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(zero)))
}

// BorrowOf borrows n numbers, and returns them with the bytes to give back.
func BorrowOf[T any](n int) ([]T, []byte) {
	var zero T
	b := Borrow(n * int(unsafe.Sizeof(zero)))
	return Cast[T](b), b
}

// BytesOf is the reverse of Cast.
func BytesOf[T any](values []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(zero)))
}
