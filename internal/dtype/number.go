package dtype

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Number is the exact value of any numeric item: Re + Low + Im*i. Low is
// what rounding a 64-bit integer to Re left over, and otherwise 0.
type Number struct{ Re, Low, Im float64 }

// IsNaN reports whether either part is NaN.
func (n Number) IsNaN() bool { return math.IsNaN(n.Re) || math.IsNaN(n.Im) }

// IsInf reports whether either part is infinite.
func (n Number) IsInf() bool { return math.IsInf(n.Re, 0) || math.IsInf(n.Im, 0) }

func wholeNumber(size uint64, negative bool) Number {
	high, low := float64(size&^0xFFFFFFFF), float64(size&0xFFFFFFFF)
	n := Number{Re: high + low}
	n.Low = high - n.Re + low
	if negative {
		n.Re, n.Low = -n.Re, -n.Low
	}
	return n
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
	if d.Size == 8 && !d.IsFloating() {
		word := binary.LittleEndian.Uint64(item)
		if d.Kind == Uint {
			return wholeNumber(word, false)
		}
		return IntNumber(int64(word))
	}
	var parts [2]float64
	Widen(parts[:], item[:d.Size], d)
	return Number{Re: parts[0], Im: parts[1]}
}

// word is a whole number in two's complement.
func (n Number) word() uint64 {
	if n.Re >= 1<<63 {
		return uint64(n.Re/2)*2 + uint64(int64(n.Low))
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
	if b := math.Float64bits(n.Re); n.Low != 0 && b&1 == 0 && d.IsShortFloat() {
		// Round to odd, so that the integer is rounded only once in all.
		n.Re = math.Nextafter(n.Re, math.Copysign(math.Inf(1), n.Low))
	}
	part := d.Part()
	for i, v := range []float64{n.Re, n.Im}[:d.Size/part.Size] {
		if math.IsInf(d.FloatFormat().Round(v), 0) && !math.IsInf(v, 0) {
			return errors.New("it is too large")
		}
		word := item[i*part.Size:][:part.Size]
		Narrow(word, []float64{v}, part)
		if math.Signbit(v) {
			word[part.Size-1] |= 0x80 // Narrow drops the sign of a NaN
		}
	}
	return nil
}

var errNotWhole = errors.New("it is not a whole number")

func (d Type) putInteger(item []byte, n Number) error {
	if n.Re != math.Floor(n.Re) {
		return errNotWhole
	}
	least, beyond := d.integerRange()
	if n.Re-least+n.Low < 0 || n.Re-beyond+n.Low >= 0 {
		return fmt.Errorf("it is outside %.0f to %d", least, Number{Re: beyond, Low: -1}.word())
	}
	copy(item[:d.Size], binary.LittleEndian.AppendUint64(nil, n.word()))
	return nil
}

var errNotNumber = errors.New("it is not a number")

// ParseNumber reads a number as it will be stored in a numeric dtype: exactly
// for integers, and through float64, as NumPy does, for decimals into floats.
func (d Type) ParseNumber(text string) (Number, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	switch text {
	case "true":
		return Number{Re: 1}, nil
	case "false":
		return Number{}, nil
	}
	realText, imagText := splitComplex(text)
	re, err := parseReal(realText)
	if err != nil {
		return Number{}, err
	}
	im, err := parseReal(imagText)
	if err != nil {
		return Number{}, err
	}
	n := Number{Re: re, Im: im}
	if d.IsFloating() && strings.ContainsAny(realText, ".e") || n.IsNaN() || math.Abs(re) > 1<<64 {
		return n, nil
	}
	// An exponent that underflows may be too large to expand.
	if mantissa, _, _ := strings.Cut(realText, "e"); re == 0 {
		if strings.ContainsAny(mantissa, "123456789") {
			return n, errNotWhole
		}
		return Number{Im: im}, nil
	}
	exact, ok := new(big.Rat).SetString(realText)
	if !ok || !exact.IsInt() {
		return n, errNotWhole
	}
	n.Low, _ = exact.Sub(exact, new(big.Rat).SetFloat64(re)).Float64()
	return n, nil
}

// splitComplex splits "1+2j" into "1" and "+2".
func splitComplex(text string) (re, im string) {
	body, imaginary := strings.CutSuffix(text, "j")
	if !imaginary {
		return text, "0"
	}
	for i := len(body) - 1; i > 0; i-- {
		if (body[i] == '+' || body[i] == '-') && body[i-1] != 'e' {
			return strings.TrimSpace(body[:i]), body[i:i+1] + strings.TrimSpace(body[i+1:])
		}
	}
	return "0", body
}

func parseReal(text string) (float64, error) {
	switch text {
	case "nan", "+nan":
		return NaN(), nil
	case "-nan":
		return math.Copysign(NaN(), -1), nil
	}
	v, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, errors.New("it is too large")
	}
	if err != nil || strings.ContainsAny(text, "x_") {
		return 0, errNotNumber
	}
	return v, nil
}
