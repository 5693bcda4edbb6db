//go:build !amd64 || purego

package simd

import "unsafe"

const unreachable = "simd: not enabled"

func hasAVX2() bool { return false }

func convertersFor[T any]() converters { return converters{} }

func widen(*float64, *float32, int) { panic(unreachable) }

func narrow(*float32, *float64, int) { panic(unreachable) }

func countBetween(*float64, int, float64, float64) int { panic(unreachable) }

func screen(_ *float64, _ *Pairs, _, _ int, _ *Limits) int { panic(unreachable) }

func passClearly(_ *float64, _ *Pairs, _, _ int, _ *Limits) int { panic(unreachable) }

func stepsWithin16(_, _ *byte, _ int, _ uint64) bool { panic(unreachable) }

func stepsWithin32(_, _ *byte, _ int, _ uint64) bool { panic(unreachable) }

func stepsWithin64(_, _ *byte, _ int, _ uint64) bool { panic(unreachable) }

func screenInt8(_ *uint16, _, _ *byte, _ int, _ *ShortLimits) bool { panic(unreachable) }

func screenUint8(_ *uint16, _, _ *byte, _ int, _ *ShortLimits) bool { panic(unreachable) }

func screenInt16(_ *uint16, _, _ *byte, _ int, _ *ShortLimits) bool { panic(unreachable) }

func screenUint16(_ *uint16, _, _ *byte, _ int, _ *ShortLimits) bool { panic(unreachable) }

func survey(_ unsafe.Pointer, _ int) (int, int64) { panic(unreachable) }

func halve(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func gather(_, _ unsafe.Pointer, _, _ int) { panic(unreachable) }

func surveyShorts(_ unsafe.Pointer, _ int) (int, int64) { panic(unreachable) }

func halveShorts(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func gatherShorts(_, _ unsafe.Pointer, _, _ int) { panic(unreachable) }

func raiseHeat(_ *float32, _ unsafe.Pointer, _ int, _, _ float64) { panic(unreachable) }

func raiseHeatShorts(_ *float32, _ unsafe.Pointer, _ int) { panic(unreachable) }

func addWeighted(_, _ *float64, _ int, _ *Rows) { panic(unreachable) }

func divide(_, _ *float64, _ int) bool { panic(unreachable) }

func keepGreater(*float32, *uint32, *float32, int, uint32) { panic(unreachable) }

func measureComplex(_, _, _, _ *float64, _ int) { panic(unreachable) }

func invertFloat32(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func invertFloat64(_, _ unsafe.Pointer, _ int) { panic(unreachable) }

func transpose1(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func transpose2(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func transpose4(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func transpose8(_, _ unsafe.Pointer, _, _, _ int) { panic(unreachable) }

func moveRuns(_, _ unsafe.Pointer, _, _, _, _ int) { panic(unreachable) }

func shuffleOver(_, _ unsafe.Pointer, _, _, _ int, _ *Pattern) { panic(unreachable) }

func prefetchRows(_ unsafe.Pointer, _, _, _ int) { panic(unreachable) }
