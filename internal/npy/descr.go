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

const maxNesting = 32

var (
	errTooDeep = fmt.Errorf("records are nested more than the limit of %d deep", maxNesting)
	errPickle  = errors.New("it holds pickled Python objects, which tpad never unpickles; save it with a numeric or string dtype")
)

// parseDescr reads the descr of a header, or the type of a field at some depth.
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

func parseTypeString(text string) (dtype.Type, error) {
	unknown := fmt.Errorf("unsupported dtype %.40q", text)
	code := strings.TrimLeft(text, "<>|=")
	if code == "" || len(text)-len(code) > 1 {
		return dtype.Type{}, unknown
	}
	if code[0] == 'O' {
		return dtype.Type{}, errPickle
	}
	suffix := strings.TrimLeft(code[1:], "0123456789")
	size, err := strconv.Atoi(code[1 : len(code)-len(suffix)])
	d := dtype.Type{Kind: dtype.Kind(code[0]), Size: size, BigEndian: text[0] == '>' && size != 1}

	valid := suffix == ""
	switch d.Kind {
	case dtype.Bool:
		valid = valid && size == 1
	case dtype.Int, dtype.Uint:
		valid = valid && slices.Contains([]int{1, 2, 4, 8}, size)
	case dtype.Float:
		valid = valid && slices.Contains([]int{2, 4, 8, 12, 16}, size)
	case dtype.Complex:
		valid = valid && slices.Contains([]int{8, 16, 24, 32}, size)
	case dtype.Bytes, dtype.Void:
		d.BigEndian = false
	case dtype.Unicode:
		valid = valid && size <= math.MaxInt64/4
		d.Size, d.BigEndian = 4*size, text[0] == '>'
	case dtype.Datetime, dtype.Timedelta:
		d.Unit, valid = dtype.ParseTimeUnit(suffix)
		valid = valid && size == 8
	default:
		valid = false
	}
	if err != nil || !valid {
		return dtype.Type{}, unknown
	}
	return d, nil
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
		if record.Size += field.Type.Size; record.Size < 0 {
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

// addGap merges neighbouring gaps, as NumPy does.
func addGap(fields []dtype.Field, size int) []dtype.Field {
	if last := len(fields) - 1; last >= 0 && fields[last].IsGap() {
		fields[last].Type.Size += size
	} else if size > 0 {
		fields = append(fields, dtype.Field{Type: dtype.Type{Kind: dtype.Void, Size: size}})
	}
	return fields
}

func parseField(entry any, depth int) (field dtype.Field, err error) {
	parts := sequence(entry)
	if len(parts) != 2 && len(parts) != 3 {
		return field, errors.New("a field is not (name, type) or (name, type, shape)")
	}
	name, named := parts[0].(string)
	if pair, _ := parts[0].(tuple); len(pair) == 2 {
		if title, titled := pair[0].(string); titled {
			field.Title = &title
			name, named = pair[1].(string)
		}
	}
	if !named {
		return field, errors.New("the name or title of a field is not text")
	}
	field.Name = name
	if len(parts) == 2 {
		field.Type, err = parseDescr(parts[1], depth)
	} else {
		field.Type, err = parseSubarray(parts[1], parts[2], depth)
	}
	return field, err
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

func parseShape(lengths any) (tensor.Shape, error) {
	values := sequence(lengths)
	valid := values != nil
	shape := make(tensor.Shape, len(values))
	for i, value := range values {
		n, whole := value.(int)
		shape[i], valid = n, valid && whole && n >= 0
	}
	if !valid {
		return nil, errors.New("a shape is not a tuple of lengths of 0 or more")
	}
	return shape, nil
}

// sequence returns the values of a tuple or list, and nil for anything else.
func sequence(value any) []any {
	switch value := value.(type) {
	case tuple:
		return append([]any{}, value...)
	case list:
		return append([]any{}, value...)
	}
	return nil
}

// Descr is the descr of a header as np.save writes it, but for the quotes round
// a plain type string.
func Descr(d dtype.Type) string {
	if d.Kind == dtype.Record {
		return descrLiteral(d)
	}
	return d.Code()
}

func descrLiteral(d dtype.Type) string {
	switch d.Kind {
	case dtype.Subarray:
		return fmt.Sprintf("(%s, %v)", descrLiteral(*d.Elem), words.Tuple(d.Shape))
	case dtype.Record:
		fields := make([]string, len(d.Fields))
		for i, f := range d.Fields {
			name, rest := repr(f.Name), descrLiteral(f.Type)
			if f.Title != nil {
				name = fmt.Sprintf("(%s, %s)", repr(*f.Title), name)
			}
			if f.Type.Kind == dtype.Subarray {
				rest = rest[1 : len(rest)-1] // the shape joins the field's own tuple
			}
			fields[i] = fmt.Sprintf("(%s, %s)", name, rest)
		}
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return repr(d.Code())
}
