//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// This file declares what both AVX2 and NEON have.

func kernelsFor[T any]() kernels {
	if !Enabled() {
		return kernels{}
	}
	switch any((*T)(nil)).(type) {
	case *float32:
		return kernels{add: addFloat32, greatest: maxFloat32, least: minFloat32, exchange: exchangeFloat32}
	case *float64:
		return kernels{add: addFloat64, greatest: maxFloat64, least: minFloat64, exchange: exchangeFloat64}
	case *int8:
		return kernels{greatest: maxInt8, least: minInt8}
	case *int16:
		return kernels{greatest: maxInt16, least: minInt16}
	case *int32:
		return kernels{greatest: maxInt32, least: minInt32}
	case *int64:
		return kernels{greatest: maxInt64, least: minInt64}
	case *uint8:
		return kernels{greatest: maxUint8, least: minUint8}
	case *uint16:
		return kernels{greatest: maxUint16, least: minUint16}
	case *uint32:
		return kernels{greatest: maxUint32, least: minUint32}
	case *uint64:
		return kernels{greatest: maxUint64, least: minUint64}
	}
	return kernels{}
}

//go:noescape
func shuffle(dst, src unsafe.Pointer, n, dstStep, srcStep int, pattern *Pattern)

// The functions below are kernels.

func addFloat32(sums, rows unsafe.Pointer, width, stride, count int)
func addFloat64(sums, rows unsafe.Pointer, width, stride, count int)

func exchangeFloat32(rows unsafe.Pointer, stride int, network *Exchange, count int)
func exchangeFloat64(rows unsafe.Pointer, stride int, network *Exchange, count int)

func maxFloat32(dst, a, b unsafe.Pointer, width, stride, count int)
func maxFloat64(dst, a, b unsafe.Pointer, width, stride, count int)
func maxInt8(dst, a, b unsafe.Pointer, width, stride, count int)
func maxInt16(dst, a, b unsafe.Pointer, width, stride, count int)
func maxInt32(dst, a, b unsafe.Pointer, width, stride, count int)
func maxInt64(dst, a, b unsafe.Pointer, width, stride, count int)
func maxUint8(dst, a, b unsafe.Pointer, width, stride, count int)
func maxUint16(dst, a, b unsafe.Pointer, width, stride, count int)
func maxUint32(dst, a, b unsafe.Pointer, width, stride, count int)
func maxUint64(dst, a, b unsafe.Pointer, width, stride, count int)
func minFloat32(dst, a, b unsafe.Pointer, width, stride, count int)
func minFloat64(dst, a, b unsafe.Pointer, width, stride, count int)
func minInt8(dst, a, b unsafe.Pointer, width, stride, count int)
func minInt16(dst, a, b unsafe.Pointer, width, stride, count int)
func minInt32(dst, a, b unsafe.Pointer, width, stride, count int)
func minInt64(dst, a, b unsafe.Pointer, width, stride, count int)
func minUint8(dst, a, b unsafe.Pointer, width, stride, count int)
func minUint16(dst, a, b unsafe.Pointer, width, stride, count int)
func minUint32(dst, a, b unsafe.Pointer, width, stride, count int)
func minUint64(dst, a, b unsafe.Pointer, width, stride, count int)
