package dtype

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// ParseNumber reads a number that is meant for a numeric dtype. Integers are read
// exactly. A decimal that is meant for a float is rounded to float64, as in NumPy.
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
	isDecimalForFloat := d.IsFloating() && strings.ContainsAny(realText, ".e")
	fitsNoInteger := n.IsNaN() || math.Abs(re) > 1<<64
	if isDecimalForFloat || fitsNoInteger {
		return n, nil
	}
	return makeExact(n, realText)
}

// makeExact sets n.Low so that Re + Low is the whole number that realText spells.
func makeExact(n Number, realText string) (Number, error) {
	if n.Re == 0 {
		// The text may be 1e-999999999, which big.Rat would take too long to expand.
		mantissa, _, _ := strings.Cut(realText, "e")
		if strings.ContainsAny(mantissa, "123456789") {
			return n, errNotWhole
		}
		return Number{Im: n.Im}, nil // the integer -0 is 0
	}
	exact, ok := new(big.Rat).SetString(realText)
	if !ok || !exact.IsInt() {
		return n, errNotWhole
	}
	rounded := new(big.Rat).SetFloat64(n.Re)
	remainder := new(big.Rat).Sub(exact, rounded)
	n.Low, _ = remainder.Float64()
	return n, nil
}

// splitComplex splits "1+2j" into "1" and "+2".
func splitComplex(text string) (re, im string) {
	body, hasImaginary := strings.CutSuffix(text, "j")
	if !hasImaginary {
		return text, "0"
	}
	for i := len(body) - 1; i > 0; i-- {
		isSign := body[i] == '+' || body[i] == '-'
		inExponent := body[i-1] == 'e'
		if isSign && !inExponent {
			sign := body[i : i+1]
			return strings.TrimSpace(body[:i]), sign + strings.TrimSpace(body[i+1:])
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
		return 0, errTooLarge
	}
	isGoSyntax := strings.ContainsAny(text, "x_") // ParseFloat also takes hexadecimal and underscores
	if err != nil || isGoSyntax {
		return 0, errNotNumber
	}
	return v, nil
}
