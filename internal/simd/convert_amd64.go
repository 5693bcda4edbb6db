//go:build !purego

package simd

import "unsafe"

// convertersFor relies on every processor with AVX2 having F16C too.
func convertersFor[T any]() converters {
	if !hasAVX2() {
		return converters{}
	}
	switch any((*T)(nil)).(type) {
	case *int8:
		return converters{toFloat32: int8ToFloat32, toFloat64: int8ToFloat64, fromFloat64: float64ToInt8}
	case *uint8:
		return converters{toFloat32: uint8ToFloat32, toFloat64: uint8ToFloat64, fromFloat64: float64ToUint8}
	case *int16:
		return converters{toFloat32: int16ToFloat32, toFloat64: int16ToFloat64, fromFloat64: float64ToInt16}
	case *uint16:
		return converters{toFloat32: uint16ToFloat32, toFloat64: uint16ToFloat64, fromFloat64: float64ToUint16}
	case *int32:
		return converters{toFloat64: int32ToFloat64, fromFloat64: float64ToInt32}
	case *Float16:
		return converters{toFloat32: float16ToFloat32, toFloat64: float16ToFloat64, fromFloat64: float64ToFloat16}
	}
	return converters{}
}

func int8ToFloat32(dst, src unsafe.Pointer, n int)
func int8ToFloat64(dst, src unsafe.Pointer, n int)
func uint8ToFloat32(dst, src unsafe.Pointer, n int)
func uint8ToFloat64(dst, src unsafe.Pointer, n int)
func int16ToFloat32(dst, src unsafe.Pointer, n int)
func int16ToFloat64(dst, src unsafe.Pointer, n int)
func uint16ToFloat32(dst, src unsafe.Pointer, n int)
func uint16ToFloat64(dst, src unsafe.Pointer, n int)
func int32ToFloat64(dst, src unsafe.Pointer, n int)
func float16ToFloat32(dst, src unsafe.Pointer, n int)
func float16ToFloat64(dst, src unsafe.Pointer, n int)
func float64ToFloat16(dst, src unsafe.Pointer, n int)
func float64ToInt8(dst, src unsafe.Pointer, n int)
func float64ToUint8(dst, src unsafe.Pointer, n int)
func float64ToInt16(dst, src unsafe.Pointer, n int)
func float64ToUint16(dst, src unsafe.Pointer, n int)
func float64ToInt32(dst, src unsafe.Pointer, n int)
