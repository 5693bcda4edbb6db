package buffer

import (
	"slices"
	"testing"

	"example.com/tpad.git/internal/simd"
)

func TestBuffersHaveTheirLengthAndRoomForAVector(t *testing.T) {
	for range 2 { // the second round reuses the buffers of the first
		for _, n := range []int{0, 1, 16, 17, 32, 4095, 4096, 4097, 8 << 20, 8<<20 + 1} {
			b := Borrow(n)
			if len(b.Bytes()) != n || cap(b.Bytes()) < n+simd.Window {
				t.Errorf("asked for %d bytes, and got %d with capacity %d", n, len(b.Bytes()), cap(b.Bytes()))
			}
			b.Release()
		}
	}
}

func TestNumbersShareTheirBytes(t *testing.T) {
	numbers, b := BorrowOf[uint16](2)
	defer b.Release()
	numbers[0], numbers[1] = 0x0201, 0x0403
	want := []byte{1, 2, 3, 4}
	if !slices.Equal(b.Bytes(), want) || !slices.Equal(BytesOf(numbers), want) {
		t.Errorf("the bytes are %v and %v", b.Bytes(), BytesOf(numbers))
	}
}
