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
func screen(errs *float64, p *Pairs, from, to int, limits *Limits) int

//go:noescape
func passClearly(errs *float64, p *Pairs, from, to int, limits *Limits) int

//go:noescape
func stepsWithin16(got, want *byte, n int, most uint64) bool

//go:noescape
func stepsWithin32(got, want *byte, n int, most uint64) bool

//go:noescape
func stepsWithin64(got, want *byte, n int, most uint64) bool

//go:noescape
func screenInt8(errs *uint16, got, want *byte, n int, limits *ShortLimits) bool

//go:noescape
func screenUint8(errs *uint16, got, want *byte, n int, limits *ShortLimits) bool

//go:noescape
func screenInt16(errs *uint16, got, want *byte, n int, limits *ShortLimits) bool

//go:noescape
func screenUint16(errs *uint16, got, want *byte, n int, limits *ShortLimits) bool

//go:noescape
func survey(ranks unsafe.Pointer, n int) (passes int, greatest int64)

//go:noescape
func halve(dst, src unsafe.Pointer, n int)

//go:noescape
func gather(dst, src unsafe.Pointer, n, apart int)

//go:noescape
func surveyShorts(ranks unsafe.Pointer, n int) (passes int, greatest int64)

//go:noescape
func halveShorts(dst, src unsafe.Pointer, n int)

//go:noescape
func gatherShorts(dst, src unsafe.Pointer, n, apart int)

//go:noescape
func raiseHeat(heat *float32, ranks unsafe.Pointer, n int, least, most float64)

//go:noescape
func raiseHeatShorts(heat *float32, ranks unsafe.Pointer, n int)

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
func transpose8(dst, src unsafe.Pointer, dstStride, srcStride, count int)

//go:noescape
func moveRuns(dst, src unsafe.Pointer, n, dstStep, srcStep, size int)

//go:noescape
func shuffleOver(dst, src unsafe.Pointer, n, dstStep, srcStep int, pattern *Pattern)

// prefetchRows asks for both ends of count rows, which start twice that many strides past src.
//
//go:noescape
func prefetchRows(src unsafe.Pointer, stride, count, size int)
