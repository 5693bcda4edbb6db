package simd

import "unsafe"

// MovesRuns reports whether MoveRuns takes runs of a size. Longer ones are best left to memmove.
func MovesRuns(size int) bool { return hasAVX2() && vectorBytes <= size && size <= 1024 }

// MoveRuns copies n runs, which start dstStep bytes apart in dst and srcStep bytes apart in
// src. With no call between them, the processor waits for the memory of many at once. It
// checks no bounds, and n is at least 1.
func MoveRuns(dst, src unsafe.Pointer, n, dstStep, srcStep, size int) {
	moveRuns(dst, src, n, dstStep, srcStep, size)
}
