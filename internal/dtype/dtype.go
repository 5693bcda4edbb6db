// Package dtype describes NumPy's dtypes, and parses, prints and converts their values.
//
// An item is the bytes of one array element. A plain dtype is one that is neither a
// record nor a subarray. Native items are in the machine's byte order, and the package
// assumes a 64-bit little-endian machine.
package dtype

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/tpad.git/internal/words"
)

// Kind is the family of a dtype. The plain kinds are NumPy's letters.
type Kind byte

const (
	Bool      Kind = 'b'
	Int       Kind = 'i'
	Uint      Kind = 'u'
	Float     Kind = 'f'
	Complex   Kind = 'c'
	Bytes     Kind = 'S'
	Unicode   Kind = 'U'
	Void      Kind = 'V'
	Datetime  Kind = 'M'
	Timedelta Kind = 'm'
	Object    Kind = 'O' // only ever described: its arrays are pickles
	Record    Kind = 'R'
	Subarray  Kind = 'A' // only ever the type of a field
)

// codePointSize is the number of bytes in each character of a Unicode item.
const codePointSize = 4

// A Type is the type of an array's items.
type Type struct {
	Kind      Kind
	BigEndian bool
	StoredAs  Kind         // with a View, the kind that file headers give in place of Float
	Size      int          // bytes; may be 0
	Unit      TimeUnit     // of a Datetime or Timedelta
	Fields    []Field      // of a Record, in storage order; unused bytes are fields too
	Elem      *Type        // of a Subarray
	Shape     []int        // of a Subarray
	View      *FloatFormat // of a Float in a format that NumPy lacks, such as bfloat16
}

// A Field is one part of a record.
type Field struct {
	Name  string
	Title *string
	Type  Type
}

// IsGap reports whether the field only stands for unused bytes.
func (f Field) IsGap() bool {
	return f.Name == "" && f.Title == nil && (f.Type.Kind == Void || f.Type.Kind == Subarray)
}

// IsOpaque reports whether items can only be treated as bytes. Long double is
// among them: a header does not say whether it is x87's or IEEE's.
func (d Type) IsOpaque() bool {
	switch d.Kind {
	case Float:
		return d.Size > 8
	case Complex:
		return d.Size > 16
	}
	return d.Kind == Void
}

// IsInteger reports whether items are integers or bools.
func (d Type) IsInteger() bool { return d.Kind == Bool || d.Kind == Int || d.Kind == Uint }

// IsFloating reports whether items are real or complex floats that tpad can read.
func (d Type) IsFloating() bool {
	return (d.Kind == Float || d.Kind == Complex) && !d.IsOpaque()
}

// IsNumber reports whether items can be read as a Number.
func (d Type) IsNumber() bool { return d.IsInteger() || d.IsFloating() }

// IsTime reports whether items are datetimes or timedeltas.
func (d Type) IsTime() bool { return d.Kind == Datetime || d.Kind == Timedelta }

// IsText reports whether items are byte or unicode strings.
func (d Type) IsText() bool { return d.Kind == Bytes || d.Kind == Unicode }

// Part is the type of each half of a complex number, and otherwise d itself.
func (d Type) Part() Type {
	if d.Kind == Complex {
		d.Kind = Float
		d.Size /= 2
	}
	return d
}

// Equal reports whether two dtypes are the same, byte order included.
func (d Type) Equal(other Type) bool { return d.equal(&other, true) }

// Equivalent reports whether two dtypes differ in byte order at most.
func (d Type) Equivalent(other Type) bool { return d.equal(&other, false) }

func (d *Type) equal(other *Type, orderMatters bool) bool {
	if d.Kind != other.Kind || d.Size != other.Size {
		return false
	}
	switch d.Kind {
	case Subarray:
		return slices.Equal(d.Shape, other.Shape) && d.Elem.equal(other.Elem, orderMatters)
	case Record:
		return slices.EqualFunc(d.Fields, other.Fields, func(a, b Field) bool {
			return a.Name == b.Name && sameTitle(a.Title, b.Title) && a.Type.equal(&b.Type, orderMatters)
		})
	}
	if orderMatters && d.BigEndian != other.BigEndian {
		return false
	}
	return d.Unit == other.Unit && d.View == other.View
}

func sameTitle(a, b *string) bool {
	if a == nil || b == nil {
		return a == b
	}
	return *a == *b
}

// Native returns d with every part little-endian.
func (d Type) Native() Type {
	return d.mapLeaves(func(leaf Type) Type {
		leaf.BigEndian = false
		return leaf
	})
}

// mapLeaves returns d with change applied to each plain dtype in it, except gaps. The result
// shares with d the parts that stay the same.
func (d Type) mapLeaves(change func(Type) Type) Type {
	switch {
	case !d.isChangedBy(change):
	case d.Kind == Subarray:
		d.Elem = new(d.Elem.mapLeaves(change))
	case d.Kind == Record:
		d.Fields = slices.Clone(d.Fields)
		for _, field := range d.namedFields() {
			field.Type = field.Type.mapLeaves(change)
		}
	default:
		return change(d)
	}
	return d
}

func (d Type) isChangedBy(change func(Type) Type) bool {
	elem := *d.element()
	if elem.Kind != Record {
		return !change(elem).Equal(elem)
	}
	for _, field := range elem.namedFields() {
		if field.Type.isChangedBy(change) {
			return true
		}
	}
	return false
}

// Code is NumPy's type string for a plain dtype, such as "<f4".
func (d Type) Code() string {
	if d.View != nil {
		d.Kind = d.StoredAs
	}
	order := '<'
	if d.BigEndian {
		order = '>'
	}
	switch {
	case d.Kind == Object:
		return "|O"
	case d.Kind == Unicode:
		return fmt.Sprintf("%cU%d", order, d.Size/codePointSize)
	case d.Kind == Float: // even of one byte, as ml_dtypes writes float8_e5m2
	case d.Kind == Bytes, d.Kind == Void, d.Size == 1:
		order = '|' // byte order does not apply
	}
	return fmt.Sprintf("%c%c%d%s", order, d.Kind, d.Size, d.Unit)
}

// longestName is the most characters of a dtype's name that String gives.
const longestName = 120

// String names the dtype for people, cutting a long record short.
func (d Type) String() string {
	var name strings.Builder
	d.describe(&name)
	if utf8.RuneCountInString(name.String()) > longestName {
		return fmt.Sprintf("%.*s...}", longestName, name.String())
	}
	return name.String()
}

// describe writes the dtype's name, or at least as much of it as String keeps.
func (d Type) describe(name *strings.Builder) {
	switch d.Kind {
	case Subarray:
		d.Elem.describe(name)
		name.WriteString(" " + words.Tuple(d.Shape))
	case Record:
		name.WriteString("{")
		for i, f := range d.Fields {
			if name.Len() > longestName*utf8.UTFMax {
				return
			}
			if i > 0 {
				name.WriteString(", ")
			}
			fmt.Fprintf(name, "%.*q: ", longestName, f.Name)
			f.Type.describe(name)
			if f.Title != nil {
				fmt.Fprintf(name, " titled %.*q", longestName, *f.Title)
			}
		}
		name.WriteString("}")
	default:
		name.WriteString(d.plainName())
	}
}

func (d Type) plainName() string {
	var name string
	switch d.Kind {
	case Bool:
		name = "bool"
	case Object:
		name = "object"
	case Int:
		name = fmt.Sprint("int", 8*d.Size)
	case Uint:
		name = fmt.Sprint("uint", 8*d.Size)
	case Float:
		name = fmt.Sprint("float", 8*d.Size)
		if d.View != nil {
			name = d.View.Name
		}
	case Complex:
		name = fmt.Sprint("complex", 8*d.Size)
	case Datetime:
		name = "datetime64" + d.Unit.String()
	case Timedelta:
		name = "timedelta64" + d.Unit.String()
	default:
		name = d.Code()[1:] // without the byte order
	}
	if d.BigEndian {
		return "big-endian " + name
	}
	return name
}
