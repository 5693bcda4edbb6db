package simd

import "unsafe"

// A transposeKernel transposes count squares that lie side by side in dst, and one below
// the other in src. The strides are the bytes from one row to the next.
type transposeKernel func(dst, src unsafe.Pointer, dstStride, srcStride, count int)

// TransposeSide is the side of the squares that Transpose moves, or 0 if it has no kernel for the item size.
func TransposeSide(item int) int {
	switch {
	case !hasAVX2():
		return 0
	case item == 1 || item == 2:
		return 8
	case item == 4 || item == 8:
		return 4
	}
	return 0
}

// Transpose fills rows of dst with the columns of src. Both counts are positive multiples
// of TransposeSide. It checks no bounds.
func Transpose(dst, src unsafe.Pointer, dstStride, srcStride, rows, columns, item int) {
	kernel := [...]transposeKernel{1: transpose1, 2: transpose2, 4: transpose4, 8: transpose8}[item]
	side := TransposeSide(item)
	// The processor fetches long rows ahead by itself, but not short ones. So this asks for those of a later tile.
	const shortRow = 256
	if rows*item <= shortRow {
		prefetchRows(src, srcStride, columns, rows*item)
	}
	for row := 0; row < rows; row += side {
		kernel(unsafe.Add(dst, row*dstStride), unsafe.Add(src, row*item), dstStride, srcStride, columns/side)
	}
}
