//go:build !amd64 || purego

package simd

import "unsafe"

// Enabled reports whether the vector instructions are available.
func Enabled() bool { return false }

func kernelsFor[T any]() kernels { return kernels{} }

func convertersFor[T any]() converters { return converters{} }

const unreachable = "simd: not enabled"

func shuffle(_, _ unsafe.Pointer, _, _, _ int, _ *Pattern) { panic(unreachable) }

func widen(*float64, *float32, int) { panic(unreachable) }

func narrow(*float32, *float64, int) { panic(unreachable) }

func countWithin(_, _ *float64, _ int, _ *Limits) int { panic(unreachable) }

func mixAdd(*Mixture, int, *float32, *float64, int, float64, float64) { panic(unreachable) }

func mixFinish(*Mixture, int) { panic(unreachable) }
