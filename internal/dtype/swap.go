package dtype

import (
	"math/bits"
	"slices"

	"example.com/tpad.git/internal/simd"
	"example.com/tpad.git/internal/work/buffer"
)

// Swap turns packed, aligned items of a plain dtype from their stored byte
// order to the machine's, or back.
func (d Type) Swap(items []byte) {
	if d.BigEndian {
		reverseBytes(items, d.wordSize())
	}
}

// wordSize is the size of the pieces of a plain item that byte order applies to.
func (d Type) wordSize() int {
	if d.Kind == Unicode {
		return codePointSize
	}
	return d.Part().Size
}

// reverseBytes reverses each word of data in place.
func reverseBytes(data []byte, wordSize int) {
	data = data[simd.ReverseWords(data, wordSize):]
	switch wordSize {
	case 2:
		words := buffer.Cast[uint16](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes16(word)
		}
	case 4:
		words := buffer.Cast[uint32](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
	case 8:
		words := buffer.Cast[uint64](data)
		for i, word := range words {
			words[i] = bits.ReverseBytes64(word)
		}
	default:
		for word := range slices.Chunk(data, wordSize) {
			slices.Reverse(word)
		}
	}
}
