package simd

import "unsafe"

// Invert turns each leading value v into 2e - v, where e is its edge, and returns how many
// it handled. Every NaN becomes NumPy's nan.
func Invert[F float32 | float64](values, edges []F) int {
	itemSize := int(unsafe.Sizeof(values[0]))
	n := roundDown(len(edges), vectorBytes/itemSize)
	if !hasAVX2() || n == 0 {
		return 0
	}
	values = values[:n] // the assembly checks no bounds
	if itemSize == 4 {
		invertFloat32(unsafe.Pointer(&values[0]), unsafe.Pointer(&edges[0]), n)
	} else {
		invertFloat64(unsafe.Pointer(&values[0]), unsafe.Pointer(&edges[0]), n)
	}
	return n
}
