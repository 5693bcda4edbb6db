package suite

import (
	"bytes"
	"fmt"
	"math"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
)

// A constant is a value to pad with, as --value takes it.
type constant struct{ label, text string }

// usualConstant stands out from counted data. It is not 0, which an unwritten cell may
// hold, and its bytes differ, so that memset cannot make it.
func usualConstant(d dtype.Type) string {
	switch d.Kind {
	case dtype.Bool:
		return "1"
	case dtype.Uint:
		return "200"
	case dtype.Complex:
		return "-7+3j"
	}
	return "-7"
}

// fraction needs every digit of a float dtype. It is spelled exactly, so that a harness
// need not round it.
func fraction(d dtype.Type) string {
	format := d.FloatFormat()
	text := dtype.SpellFloat(format.Round(-4.0 / 3))
	if d.Kind == dtype.Complex {
		text += "+" + dtype.SpellFloat(format.Round(2.0/3)) + "j"
	}
	return text
}

// constants lists the values that a dtype is padded with, besides the usual one.
func constants(d dtype.Type) []constant {
	list := []constant{{"zero", "0"}}
	switch {
	case d.IsFloating():
		limits := d.FloatFormat().Limits()
		list = append(list,
			constant{"fraction", fraction(d)},
			constant{"nan", "nan"},
			constant{"inf", "inf"},
			constant{"minus-inf", "-inf"},
			constant{"minus-zero", "-0.0"},
			constant{"subnormal", dtype.SpellFloat(limits.LeastSubnormal)},
			constant{"greatest", dtype.SpellFloat(limits.Greatest)},
			constant{"least", dtype.SpellFloat(-limits.Greatest)},
			constant{"imaginary", "0+2j"},
		)
	case d.Kind != dtype.Bool:
		least, greatest := integerExtremes(d)
		// The float of the same size cannot hold it, and all its bytes differ.
		allDigits := uint64(0x7654_3210_FEDC_BA99)>>(64-8*d.Size) | 1
		list = append(list,
			constant{"all-digits", fmt.Sprint(allDigits)},
			constant{"greatest", fmt.Sprint(greatest)},
			constant{"least", fmt.Sprint(least)},
		)
		if d.Kind == dtype.Uint { // read as signed, it is negative
			list = append(list, constant{"high-bit", fmt.Sprint(greatest - allDigits + 1)})
		}
	}
	var held []constant
	for _, c := range list {
		if _, ok := encode(d, c.text); ok {
			held = append(held, c)
		}
	}
	return held
}

func integerExtremes(d dtype.Type) (least int64, greatest uint64) {
	if d.Kind == dtype.Uint {
		return 0, lowBits(8 * d.Size)
	}
	greatest = lowBits(8*d.Size - 1)
	return -int64(greatest) - 1, greatest
}

// encode makes an item, if the dtype holds the value. Some float8 kinds have no infinity or no -0.
func encode(d dtype.Type, text string) (item []byte, ok bool) {
	item, err := d.Encode(text)
	if err != nil {
		return nil, false
	}
	asked, _ := d.ParseNumber(text)
	held := d.Number(item)
	return item, asked.IsNaN() || held == asked && math.Signbit(held.Re) == math.Signbit(asked.Re)
}

// A special is a few values of one kind, to plant in ordinary data. For a complex dtype
// they are parts.
type special struct {
	label string
	items [][]byte
}

// specialCells lists the special values that a mode gets. A mode that computes gets none
// from which it would make a NaN, whose bits depend on the processor.
func specialCells(d dtype.Type, mode spec.Mode) []special {
	part := d.Part()
	var specials []special
	add := func(label string, texts ...string) {
		var items [][]byte
		for _, text := range texts {
			if item, ok := encode(part, text); ok && HasSpecial(part, item) {
				items = append(items, item)
			}
		}
		if items != nil {
			specials = append(specials, special{label, items})
		}
	}
	if !d.IsFloating() {
		least, greatest := integerExtremes(d)
		add("extremes", fmt.Sprint(greatest), fmt.Sprint(least))
		return specials
	}
	limits, spell := d.FloatFormat().Limits(), dtype.SpellFloat
	add("extremes", spell(limits.Greatest), spell(-limits.Greatest), spell(limits.LeastSubnormal))
	add("subnormal", spell(limits.LeastSubnormal), spell(-limits.GreatestSubnormal))
	add("minus-zero", "-0.0")
	add("nan", "nan")
	if !computes(mode) || mode.Mode == pad.Maximum || mode.Mode == pad.Minimum {
		add("inf", "inf", "-inf")
	}
	allOnes := bytes.Repeat([]byte{0xFF}, part.Size)
	if !computes(mode) && part.Number(allOnes).IsNaN() { // only a true copy keeps its sign and payload
		specials = append(specials, special{"nan-bits", [][]byte{allOnes}})
	}
	return specials
}
