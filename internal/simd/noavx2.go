//go:build !amd64 || purego

package simd

import "unsafe"

const unreachable = "simd: not enabled"

func hasAVX2() bool { return false }

func convertersFor[T any]() converters { return converters{} }

func widen(*float64, *float32, int) { panic(unreachable) }

func narrow(*float32, *float64, int) { panic(unreachable) }

func countBetween(*float64, int, float64, float64) int { panic(unreachable) }

func countWithin(_, _ *float64, _ int, _ *Limits) int { panic(unreachable) }

func measureFailures(_, _ *float64, _ int, _ *FailureLimits) int { panic(unreachable) }

func addWeighted(_, _ *float64, _ int, _ *Rows) { panic(unreachable) }

func divide(_, _ *float64, _ int) bool { panic(unreachable) }

func keepGreater(*float32, *uint32, *float32, int, uint32) { panic(unreachable) }

func measureComplex(_, _, _, _ *float64, _ int) { panic(unreachable) }

func invertFloat32(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func invertFloat64(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func transpose1(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func transpose2(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func transpose4(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }
