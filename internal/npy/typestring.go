package npy

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
)

const (
	orderMarks    = "<>|="
	codePointSize = 4
)

// typeAliases gives the kind and size that NumPy's letters and names stand for. Those of C's
// long, long double and pointers are as on x86-64 Linux.
var typeAliases = []struct{ code, letters, names string }{
	{"b1", "?", "bool bool_"},
	{"i1", "b", "int8 byte"},
	{"i2", "h", "int16 short"},
	{"i4", "i", "int32 intc"},
	{"i8", "lqnp", "int64 long longlong intp int int_"},
	{"u1", "B", "uint8 ubyte"},
	{"u2", "H", "uint16 ushort"},
	{"u4", "I", "uint32 uintc"},
	{"u8", "LQNP", "uint64 ulong ulonglong uintp uint"},
	{"f2", "e", "float16 half"},
	{"f4", "f", "float32 single"},
	{"f8", "d", "float64 double float"},
	{"f16", "g", "float128 longdouble"},
	{"c8", "F", "complex64 csingle"},
	{"c16", "D", "complex128 cdouble complex"},
	{"c32", "G", "complex256 clongdouble"},
	{"S0", "S", "bytes bytes_"},
	{"S1", "c", ""},
	{"U0", "U", "str str_ unicode"},
	{"V0", "V", "void"},
	{"M8", "M", ""},
	{"m8", "m", ""},
	{"O8", "OT", "object object_"}, // StringDType, T, is pickled too
}

// parsePlainType reads a name such as "float32", or an optional byte order followed by a
// letter, by a kind and a size, or by a time type and its unit.
func parsePlainType(text string) (d dtype.Type, ok bool) {
	order, code := cutOrder(text)
	if code == "f1" { // np.save writes this for float8_e5m2, although np.load refuses it
		return dtype.Type{Kind: dtype.Float, Size: 1, StoredAs: dtype.Float, View: dtype.Float8E5M2}, true
	}
	if d, ok := parseKindAndSize(code, order); ok {
		return d, true
	}
	if unit, found := strings.CutPrefix(code, "datetime64"); found {
		return parseTimeType(dtype.Datetime, unit, order)
	}
	if unit, found := strings.CutPrefix(code, "timedelta64"); found {
		return parseTimeType(dtype.Timedelta, unit, order)
	}
	for _, alias := range typeAliases {
		isLetter := len(code) == 1 && strings.Contains(alias.letters, code)
		isName := len(text) > 1 && slices.Contains(strings.Fields(alias.names), text)
		if isLetter || isName {
			return parseKindAndSize(alias.code, order)
		}
	}
	for _, format := range dtype.Views() {
		if text == format.Name {
			return dtype.Type{Kind: dtype.Void, Size: format.Size}.Viewed(format), true
		}
	}
	return d, false
}

// cutOrder splits text after its byte order mark, if it starts with one.
func cutOrder(text string) (order, rest string) {
	if strings.IndexAny(text, orderMarks) == 0 {
		return text[:1], text[1:]
	}
	return "", text
}

func parseKindAndSize(code, order string) (d dtype.Type, ok bool) {
	if len(code) < 2 {
		return d, false
	}
	kind := dtype.Kind(code[0])
	if strings.HasPrefix(code, "M8[") || strings.HasPrefix(code, "m8[") {
		return parseTimeType(kind, code[2:], order)
	}
	size, err := strconv.Atoi(strings.TrimLeft(code[1:], " "))
	if err != nil || !isValidSize(kind, size) {
		return d, false
	}
	d = dtype.Type{Kind: kind, Size: size}
	if kind == dtype.Unicode {
		d.Size *= codePointSize // the header counts characters
	}
	hasByteOrder := d.Size != 1 && kind != dtype.Bytes && kind != dtype.Void && kind != dtype.Object
	d.BigEndian = hasByteOrder && order == ">"
	return d, true
}

func parseTimeType(kind dtype.Kind, unitText, order string) (d dtype.Type, ok bool) {
	unit, ok := dtype.ParseTimeUnit(unitText)
	return dtype.Type{Kind: kind, Size: 8, BigEndian: order == ">", Unit: unit}, ok
}

// isValidSize reports whether NumPy has a type string with this kind and size.
func isValidSize(kind dtype.Kind, size int) bool {
	switch kind {
	case dtype.Bool:
		return size == 1
	case dtype.Int, dtype.Uint:
		return slices.Contains([]int{1, 2, 4, 8}, size)
	case dtype.Float:
		return slices.Contains([]int{2, 4, 8, 12, 16}, size)
	case dtype.Complex:
		return slices.Contains([]int{8, 16, 24, 32}, size)
	case dtype.Bytes, dtype.Void:
		return size >= 0
	case dtype.Unicode:
		return size >= 0 && size <= math.MaxInt64/codePointSize
	case dtype.Datetime, dtype.Timedelta:
		return size == 8
	case dtype.Object:
		return size == 4 || size == 8
	}
	return false
}

// cutCommaItem reads the first item of a string such as "i2, (2,3)f4". It returns the item
// as a descr, which is a type string or (type, shape), and the text from its comma on.
func cutCommaItem(text string) (descr any, rest string, ok bool) {
	outerOrder, text := cutOrder(text)
	afterShape := strings.TrimLeft(text, "0123456789(), ")
	shapeText := strings.TrimSpace(text[:len(text)-len(afterShape)])
	order, code := cutOrder(afterShape)
	if outerOrder != "" && order != "" && outerOrder != order {
		return nil, "", false
	}
	if comma := strings.Index(code, ","); comma >= 0 {
		code, rest = code[:comma], code[comma:]
	}
	code = strings.TrimRight(code, " ")
	if order == ">" || outerOrder == ">" {
		code = ">" + code // NumPy drops the other marks, and so takes "<float32" here
	}
	if _, isPlain := parsePlainType(code); !isPlain {
		return nil, "", false
	}
	if shapeText == "" {
		return code, rest, true
	}
	shape, err := parseLiteral("(" + shapeText + ")")
	return tuple{code, shape}, rest, err == nil
}
