package dtype

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Reasons why a value does not fit a dtype.
var (
	errNotNumber = errors.New("it is not a number")
	errNotWhole  = errors.New("it is not a whole number")
	errTooLarge  = errors.New("it is too large")
)

// A Number is the exact value of any numeric item: Re + Low + Im*i. Low is 0 except
// for an integer that float64 cannot hold, where it is the integer minus Re.
type Number struct{ Re, Low, Im float64 }

// IsNaN reports whether either part is NaN.
func (n Number) IsNaN() bool { return math.IsNaN(n.Re) || math.IsNaN(n.Im) }

// IsInf reports whether either part is infinite.
func (n Number) IsInf() bool { return math.IsInf(n.Re, 0) || math.IsInf(n.Im, 0) }

// wholeNumber splits an integer into the nearest float64 and the remainder.
func wholeNumber(magnitude uint64, negative bool) Number {
	const lowHalf = 0xFFFF_FFFF
	// Each half has at most 32 significant bits, so it is exact as a float64.
	high := float64(magnitude &^ lowHalf)
	low := float64(magnitude & lowHalf)
	nearest := high + low
	remainder := (high - nearest) + low
	if negative {
		return Number{Re: -nearest, Low: -remainder}
	}
	return Number{Re: nearest, Low: remainder}
}

// IntNumber returns v exactly.
func IntNumber(v int64) Number {
	if v < 0 {
		return wholeNumber(-uint64(v), true)
	}
	return wholeNumber(uint64(v), false)
}

// Number reads one native, aligned item of a numeric or time dtype.
func (d Type) Number(item []byte) Number {
	if d.Size == 8 && !d.IsFloating() { // Widen would round it
		bits := binary.LittleEndian.Uint64(item)
		if d.Kind == Uint {
			return wholeNumber(bits, false)
		}
		return IntNumber(int64(bits))
	}
	var parts [2]float64
	Widen(parts[:], item[:d.Size], d)
	return Number{Re: parts[0], Im: parts[1]}
}

// twosComplement returns the bits of a whole number as a 64-bit integer.
func (n Number) twosComplement() uint64 {
	const beyondInt64 = 1 << 63
	if n.Re >= beyondInt64 {
		// Re may have been rounded up to 2^64, which only fits a uint64 when halved.
		// Doubling it then wraps to 0, and a negative Low wraps it back.
		half := uint64(n.Re / 2)
		return 2*half + uint64(int64(n.Low))
	}
	return uint64(int64(n.Re) + int64(n.Low))
}

// putNumber stores n as a native, aligned item, or says why it does not fit.
func (d Type) putNumber(item []byte, n Number) error {
	if n.Im != 0 && d.Kind != Complex {
		return errors.New("it has an imaginary part")
	}
	if !d.IsFloating() {
		return d.putInteger(item, n)
	}
	format := d.FloatFormat()
	re := n.Re
	if format != Float64 {
		re = n.realRoundedToOdd()
	}
	if err := format.put(item, re); err != nil {
		return err
	}
	if d.Kind == Complex {
		return format.put(item[format.Size:], n.Im)
	}
	return nil
}

// realRoundedToOdd is to Re + Low what roundToOdd is to a float64: rounding the result
// to a narrower format is the same as rounding the exact integer.
func (n Number) realRoundedToOdd() float64 {
	isOdd := math.Float64bits(n.Re)%2 == 1
	if n.Low == 0 || isOdd {
		return n.Re
	}
	towardExact := math.Copysign(math.Inf(1), n.Low)
	return math.Nextafter(n.Re, towardExact)
}

// put stores v at the start of dst. Unlike Narrow, it keeps the sign of a NaN.
func (f *FloatFormat) put(dst []byte, v float64) error {
	const signBit = 0x80 // of the last byte
	if f.overflows(v) {
		if f.Size == 1 { // few people know these ranges, or that most have no infinity
			return fmt.Errorf("%w; the greatest finite value is %v", errTooLarge, f.decode(f.greatest))
		}
		return errTooLarge
	}
	narrowFloats(dst[:f.Size], []float64{v}, f)
	if math.IsNaN(v) && math.Signbit(v) {
		dst[f.Size-1] |= signBit
	}
	return nil
}

func (d Type) putInteger(item []byte, n Number) error {
	if n.Re != math.Floor(n.Re) {
		return errNotWhole
	}
	least, beyond := d.integerRange()
	// Subtracting first keeps Low from being rounded away next to a limit.
	tooLow := (n.Re-least)+n.Low < 0
	tooHigh := (n.Re-beyond)+n.Low >= 0
	if tooLow || tooHigh {
		greatest := Number{Re: beyond, Low: -1}.twosComplement()
		return fmt.Errorf("it is outside %.0f to %d", least, greatest)
	}
	var bits [8]byte
	binary.LittleEndian.PutUint64(bits[:], n.twosComplement())
	copy(item[:d.Size], bits[:])
	return nil
}
