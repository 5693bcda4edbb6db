package npy

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// maxNesting is how deep records may lie within records.
const maxNesting = 32

var (
	errTooDeep = fmt.Errorf("records are nested more than the limit of %d deep", maxNesting)
	errPickle  = errors.New("it holds pickled Python objects, which tpad never unpickles; save it with a numeric or string dtype")
)

// parseDescr reads the descr of a header, or the type of a field. The depth is the
// number of records that enclose it.
func parseDescr(descr any, depth int) (dtype.Type, error) {
	switch descr := descr.(type) {
	case string:
		return parseTypeString(descr)
	case list:
		return parseRecord(descr, depth+1)
	case tuple:
		if len(descr) == 2 && depth > 0 {
			return parseSubarray(descr[0], descr[1], depth)
		}
	}
	return dtype.Type{}, errors.New("descr is neither a type string nor a list of fields")
}

// parseTypeString reads a plain dtype such as "<M8[ms]": an optional byte order, a kind,
// a size and, for times, a unit.
func parseTypeString(text string) (dtype.Type, error) {
	unsupported := fmt.Errorf("unsupported dtype %.40q", text)
	code := strings.TrimLeft(text, "<>|=")
	order := text[:len(text)-len(code)]
	if code == "" || len(order) > 1 {
		return dtype.Type{}, unsupported
	}
	kind := dtype.Kind(code[0])
	if kind == 'O' {
		return dtype.Type{}, errPickle
	}
	digits, unitText := cutDigits(code[1:])
	size, err := strconv.Atoi(digits)
	if err != nil || !isValidSize(kind, size) {
		return dtype.Type{}, unsupported
	}

	d := dtype.Type{Kind: kind, Size: size}
	if kind == dtype.Unicode {
		d.Size *= codePointSize // the header counts characters
	}
	hasByteOrder := d.Size != 1 && kind != dtype.Bytes && kind != dtype.Void
	d.BigEndian = hasByteOrder && order == ">"
	if unitText != "" {
		unit, ok := dtype.ParseTimeUnit(unitText)
		if !ok || !d.IsTime() {
			return dtype.Type{}, unsupported
		}
		d.Unit = unit
	}
	return d, nil
}

const codePointSize = 4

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
		return true
	case dtype.Unicode:
		return size <= math.MaxInt64/codePointSize
	case dtype.Datetime, dtype.Timedelta:
		return size == 8
	}
	return false
}

func parseRecord(entries list, depth int) (dtype.Type, error) {
	record := dtype.Type{Kind: dtype.Record}
	if depth > maxNesting {
		return record, errTooDeep
	}
	taken := map[string]bool{}
	for _, entry := range entries {
		field, err := parseField(entry, depth)
		if err != nil {
			return record, err
		}
		record.Size += field.Type.Size
		if record.Size < 0 {
			return record, errors.New("the size of a record overflows")
		}
		if field.IsGap() {
			record.Fields = addGap(record.Fields, field.Type.Size)
			continue
		}
		if taken[field.Name] {
			return record, fmt.Errorf("the field %q is repeated", field.Name)
		}
		taken[field.Name] = true
		record.Fields = append(record.Fields, field)
	}
	return record, nil
}

// addGap appends unused bytes to a record. As in NumPy, neighbouring gaps become one.
func addGap(fields []dtype.Field, size int) []dtype.Field {
	last := len(fields) - 1
	if last >= 0 && fields[last].IsGap() {
		fields[last].Type.Size += size
	} else if size > 0 {
		fields = append(fields, dtype.Field{Type: dtype.Type{Kind: dtype.Void, Size: size}})
	}
	return fields
}

func parseField(entry any, depth int) (field dtype.Field, err error) {
	parts, _ := asSequence(entry)
	if len(parts) != 2 && len(parts) != 3 {
		return field, errors.New("a field is not (name, type) or (name, type, shape)")
	}
	name, title, ok := parseFieldName(parts[0])
	if !ok {
		return field, errors.New("the name or title of a field is not text")
	}
	field = dtype.Field{Name: name, Title: title}
	if len(parts) == 2 {
		field.Type, err = parseDescr(parts[1], depth)
	} else {
		field.Type, err = parseSubarray(parts[1], parts[2], depth)
	}
	return field, err
}

// parseFieldName reads a name, or a (title, name) pair.
func parseFieldName(value any) (name string, title *string, ok bool) {
	pair, _ := value.(tuple)
	if len(pair) != 2 {
		name, ok = value.(string)
		return name, nil, ok
	}
	titleText, titleIsText := pair[0].(string)
	name, nameIsText := pair[1].(string)
	return name, &titleText, titleIsText && nameIsText
}

func parseSubarray(descr, lengths any, depth int) (dtype.Type, error) {
	elem, err := parseDescr(descr, depth)
	if err != nil {
		return elem, err
	}
	if n, single := lengths.(int); single {
		lengths = tuple{n}
	}
	shape, err := parseShape(lengths)
	if err != nil || len(shape) == 0 {
		return elem, err
	}
	size, err := shape.Bytes(elem.Size)
	return dtype.Type{Kind: dtype.Subarray, Size: size, Elem: &elem, Shape: shape}, err
}

var errBadShape = errors.New("a shape is not a tuple of lengths of 0 or more")

func parseShape(lengths any) (tensor.Shape, error) {
	values, ok := asSequence(lengths)
	if !ok {
		return nil, errBadShape
	}
	shape := make(tensor.Shape, len(values))
	for axis, value := range values {
		length, isInt := value.(int)
		if !isInt || length < 0 {
			return nil, errBadShape
		}
		shape[axis] = length
	}
	return shape, nil
}

// asSequence returns the values of a tuple or list.
func asSequence(value any) (values []any, ok bool) {
	switch value := value.(type) {
	case tuple:
		return value, true
	case list:
		return value, true
	}
	return nil, false
}

// Descr spells a dtype as np.save does in a header, except that a plain dtype has no quotes.
func Descr(d dtype.Type) string {
	if d.Kind == dtype.Record {
		return descrLiteral(d)
	}
	return d.Code()
}

func descrLiteral(d dtype.Type) string {
	switch d.Kind {
	case dtype.Subarray:
		return "(" + elemAndShape(d) + ")"
	case dtype.Record:
		fields := make([]string, len(d.Fields))
		for i, field := range d.Fields {
			fields[i] = fieldLiteral(field)
		}
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return repr(d.Code())
}

// fieldLiteral spells (name, type), or (name, type, shape) for a subarray.
func fieldLiteral(field dtype.Field) string {
	name := repr(field.Name)
	if field.Title != nil {
		name = fmt.Sprintf("(%s, %s)", repr(*field.Title), name)
	}
	if field.Type.Kind == dtype.Subarray {
		return fmt.Sprintf("(%s, %s)", name, elemAndShape(field.Type))
	}
	return fmt.Sprintf("(%s, %s)", name, descrLiteral(field.Type))
}

func elemAndShape(subarray dtype.Type) string {
	return descrLiteral(*subarray.Elem) + ", " + words.Tuple(subarray.Shape)
}
