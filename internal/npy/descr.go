package npy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// maxNesting is how deep records may lie within records.
const maxNesting = 32

// maxCommaFields limits the fields that a header spells as in "i2,i2". They cost the header
// only two bytes each. By default np.load reads no header that is long enough for more.
const maxCommaFields = 5000

var errTooDeep = fmt.Errorf("records are nested more than the limit of %d deep", maxNesting)

// A descrParser reads the descr of one header.
type descrParser struct {
	hasObjects  bool
	commaFields int
	elems       map[string]*dtype.Type // by type string, for subarrays to share
}

// parseDescr reads the descr of a header, and reports whether it has Python objects in it.
func parseDescr(descr any) (d dtype.Type, hasObjects bool, err error) {
	p := descrParser{elems: map[string]*dtype.Type{}}
	d, err = p.parse(descr, 0)
	for err == nil && d.Kind == dtype.Subarray {
		if tensor.Shape(d.Shape).Cells() != 1 {
			return d, false, errors.New("descr is a subarray, which only a field can be")
		}
		d = *d.Elem // np.load takes a subarray of one value
	}
	return d, p.hasObjects, err
}

// ParseType reads a dtype that a user gives by NumPy's name or code, or by a view's name.
func ParseType(text string) (dtype.Type, error) {
	d, hasObjects, err := parseDescr(text)
	if err == nil && (hasObjects || d.Size == 0) {
		err = fmt.Errorf("the dtype %.40q has no fixed size", text)
	}
	return d, err
}

// parse reads a descr, or the type of a field. The depth is the number of records that
// enclose it.
func (p *descrParser) parse(descr any, depth int) (dtype.Type, error) {
	switch descr := descr.(type) {
	case string:
		return p.parseTypeString(descr, depth)
	case list:
		return p.parseRecord(descr, depth+1)
	case tuple:
		if len(descr) == 2 {
			return p.parseSubarray(descr[0], descr[1], depth)
		}
	}
	return dtype.Type{}, errors.New("descr is neither a type string nor a list of fields")
}

// parseTypeString reads a plain dtype, a subarray such as "3f4", or a record such as "i2,3f4",
// whose fields are named f0, f1 and so on.
func (p *descrParser) parseTypeString(text string, depth int) (dtype.Type, error) {
	if d, ok := parsePlainType(text); ok {
		p.hasObjects = p.hasObjects || d.Kind == dtype.Object
		return d, nil
	}
	var fields list
	for rest := text; len(fields) == 0 || rest != ""; {
		descr, afterItem, ok := cutCommaItem(rest)
		_, hasShape := descr.(tuple)
		isAlone := len(fields) == 0 && afterItem == ""
		if !ok || isAlone && !hasShape {
			return dtype.Type{}, fmt.Errorf("unsupported dtype %.40q", text)
		}
		p.commaFields++
		if p.commaFields > maxCommaFields {
			return dtype.Type{}, fmt.Errorf("its type strings hold more than the limit of %d fields", maxCommaFields)
		}
		if isAlone {
			return p.parse(descr, depth)
		}
		fields = append(fields, tuple{fmt.Sprint("f", len(fields)), descr})
		rest = strings.TrimLeft(strings.TrimPrefix(afterItem, ","), " ")
	}
	return p.parseRecord(fields, depth+1)
}

func (p *descrParser) parseRecord(entries list, depth int) (dtype.Type, error) {
	record := dtype.Type{Kind: dtype.Record, Fields: make([]dtype.Field, 0, len(entries))}
	if depth > maxNesting {
		return record, errTooDeep
	}
	taken := map[string]bool{}
	for i, entry := range entries {
		entries[i] = nil // so that a long header is not held in two forms at once
		field, err := p.parseField(entry, depth)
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
			return record, fmt.Errorf("the field %.120q is repeated", field.Name)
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

func (p *descrParser) parseField(entry any, depth int) (field dtype.Field, err error) {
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
		field.Type, err = p.parse(parts[1], depth)
	} else {
		field.Type, err = p.parseSubarray(parts[1], parts[2], depth)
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

func (p *descrParser) parseSubarray(descr, lengths any, depth int) (dtype.Type, error) {
	elem, err := p.parse(descr, depth)
	if err != nil {
		return elem, err
	}
	if n, single := lengths.(int); single {
		if elem.Size == 0 && (elem.IsText() || elem.Kind == dtype.Void) {
			// To NumPy, a lone number after a string or void of no size is its size.
			return p.parseTypeString(strings.TrimSuffix(elem.Code(), "0")+strconv.Itoa(n), depth)
		}
		lengths = tuple{n}
	}
	shape, err := parseShape(lengths)
	if err != nil || len(shape) == 0 {
		return elem, err
	}
	size, err := shape.Bytes(elem.Size)
	return dtype.Type{Kind: dtype.Subarray, Size: size, Elem: p.share(descr, elem), Shape: shape}, err
}

// share returns one pointer for all the subarrays of a type string, to save memory.
func (p *descrParser) share(descr any, elem dtype.Type) *dtype.Type {
	text, isText := descr.(string)
	if !isText {
		return new(elem)
	}
	if p.elems[text] == nil {
		p.elems[text] = new(elem)
	}
	return p.elems[text]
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
	var text strings.Builder
	writeDescr(&text, d)
	return text.String()
}

func writeDescr(text *strings.Builder, d dtype.Type) {
	switch d.Kind {
	case dtype.Subarray:
		text.WriteString("(")
		writeElemAndShape(text, d)
		text.WriteString(")")
	case dtype.Record:
		text.WriteString("[")
		for i, field := range d.Fields {
			if i > 0 {
				text.WriteString(", ")
			}
			writeField(text, field)
		}
		text.WriteString("]")
	default:
		text.WriteString(repr(d.Code()))
	}
}

// writeField spells (name, type), or (name, type, shape) for a subarray.
func writeField(text *strings.Builder, field dtype.Field) {
	name := repr(field.Name)
	if field.Title != nil {
		name = fmt.Sprintf("(%s, %s)", repr(*field.Title), name)
	}
	text.WriteString("(" + name + ", ")
	if field.Type.Kind == dtype.Subarray {
		writeElemAndShape(text, field.Type)
	} else {
		writeDescr(text, field.Type)
	}
	text.WriteString(")")
}

func writeElemAndShape(text *strings.Builder, subarray dtype.Type) {
	writeDescr(text, *subarray.Elem)
	text.WriteString(", " + words.Tuple(subarray.Shape))
}
