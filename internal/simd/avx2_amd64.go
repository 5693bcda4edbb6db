//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Enabled reports whether Shuffle, AddRows, Greatest, Least and RunNetwork have kernels.
func Enabled() bool { return hasAVX2() }

func hasAVX2() bool { return cpu.X86.HasAVX2 }

//go:noescape
func widen(dst *float64, src *float32, n int)

//go:noescape
func narrow(dst *float32, src *float64, n int)

//go:noescape
func countBetween(values *float64, n int, least, greatest float64) int

//go:noescape
func countWithin(got, want *float64, n int, limits *Limits) int

//go:noescape
func measureFailures(got, want *float64, n int, limits *FailureLimits) int

//go:noescape
func addWeighted(sums, values *float64, step int, rows *Rows)

//go:noescape
func divide(sums, totals *float64, n int) bool

//go:noescape
func keepGreater(best *float32, indices *uint32, scores *float32, n int, index uint32)

//go:noescape
func measureComplex(distances, sizes, got, want *float64, n int)

//go:noescape
func invertFloat32(values, edges unsafe.Pointer, n int)

//go:noescape
func invertFloat64(values, edges unsafe.Pointer, n int)

func transpose1(dst, src unsafe.Pointer, dstStride, srcStride, count int)
func transpose2(dst, src unsafe.Pointer, dstStride, srcStride, count int)
func transpose4(dst, src unsafe.Pointer, dstStride, srcStride, count int)
