//go:build !(amd64 || arm64) || purego

package simd

import "unsafe"

// Enabled reports whether Shuffle, AddRows, Greatest, Least and RunNetwork have kernels.
func Enabled() bool { return false }

func kernelsFor[T any]() kernels { return kernels{} }

func shuffle(_, _ unsafe.Pointer, _, _, _ int, _ *Pattern) { panic(unreachable) }
