//go:build !purego

package simd

// Enabled reports whether Shuffle, AddRows, Greatest, Least and RunNetwork have kernels.
// Every arm64 processor has NEON.
func Enabled() bool { return true }
