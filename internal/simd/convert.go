package simd

import "unsafe"

// A Float16 is the bits of a half-precision float.
type Float16 uint16

// A convertKernel converts n values, and n is a positive multiple of convertStep.
type convertKernel func(dst, src unsafe.Pointer, n int)

const convertStep = 8

// converters are those for one type of number. One that the type lacks is nil.
type converters struct{ toFloat32, toFloat64, fromFloat64 convertKernel }

// ToFloats converts leading values of src, and returns how many. It handles Float16, and
// the integers that both int32 and F hold exactly.
func ToFloats[F float32 | float64, T any](dst []F, src []T) int {
	if unsafe.Sizeof(dst[0]) == 4 {
		return convert(convertersFor[T]().toFloat32, dst, src)
	}
	return convert(convertersFor[T]().toFloat64, dst, src)
}

// FromFloats converts leading values of src, and returns how many. It handles the types that
// ToFloats does, and rounds each value once, a tie to even. Integers are clamped, and a NaN gives
// the lowest. As a Float16 it gives NumPy's nan.
func FromFloats[T any](dst []T, src []float64) int {
	return convert(convertersFor[T]().fromFloat64, dst, src)
}

func convert[To, From any](kernel convertKernel, dst []To, src []From) int {
	n := roundDown(len(src), convertStep)
	if kernel == nil || n == 0 {
		return 0
	}
	dst = dst[:n] // the assembly checks no bounds
	kernel(unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), n)
	return n
}

// ReverseWords reverses the bytes of the leading words of data, and returns how many bytes
// those have. It handles words of 2, 4, 8 and 16 bytes.
func ReverseWords(data []byte, wordSize int) int {
	windows := len(data) / Window
	if !Enabled() || windows == 0 || wordSize < 2 || Window%wordSize != 0 {
		return 0
	}
	var pattern Pattern
	for i := range pattern {
		pattern[i] = byte(roundDown(i, wordSize) + wordSize - 1 - i%wordSize)
	}
	// The windows do not overlap, and each is loaded before it is stored.
	shuffle(unsafe.Pointer(&data[0]), unsafe.Pointer(&data[0]), windows, Window, Window, &pattern)
	return windows * Window
}

// Widen converts leading values of src, and returns how many.
func Widen(dst []float64, src []float32) int {
	n := roundDown(len(src), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	dst = dst[:n] // the assembly checks no bounds
	widen(&dst[0], &src[0], n)
	return n
}

// Narrow converts leading values of src, and returns how many. Every NaN becomes NumPy's nan.
func Narrow(dst []float32, src []float64) int {
	n := roundDown(len(src), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	dst = dst[:n] // the assembly checks no bounds
	narrow(&dst[0], &src[0], n)
	return n
}

// CountBetween counts the leading values that are from least to greatest. It may stop up
// to three values early.
func CountBetween(values []float64, least, greatest float64) int {
	n := roundDown(len(values), float64sPerVector)
	if !hasAVX2() || n == 0 {
		return 0
	}
	return countBetween(&values[0], n, least, greatest)
}
