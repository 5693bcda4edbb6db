package dtype

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unicode/utf8"
)

// MaxHeldItem is the largest item that is ever held whole. Larger ones can be
// copied and zero-filled, but not compared, shown or built field by field.
const MaxHeldItem = 8 << 20

// LargestNumber is the size of a complex128.
const LargestNumber = 16

// ErrHugeRecord refuses a constant for a record that is over MaxHeldItem.
var ErrHugeRecord = errors.New("records over 8.0 MiB can only be filled with zeros")

var errTooLong = errors.New("it is too long")

// An OpaqueError refuses a value other than 0 for items that can only be treated as bytes.
type OpaqueError struct{ Type Type }

func (e *OpaqueError) Error() string {
	if len(e.Type.PossibleViews()) > 0 {
		return "opaque bytes take only 0"
	}
	return "the header does not say how its bytes are laid out, so it takes only 0"
}

// Encode turns what a user typed into an item in d's byte order, or says why it does
// not fit. As in NumPy, a record takes the value in every field. The result may be
// shorter than an item, in which case the remaining bytes are zeros.
func (d Type) Encode(text string) ([]byte, error) {
	if d.Kind == Record {
		return d.encodeRecord(text)
	}
	item, err := d.encodePlain(text)
	if err != nil {
		return nil, fmt.Errorf("%q does not fit %v: %w", text, d, err)
	}
	return item, nil
}

func (d Type) encodeRecord(text string) ([]byte, error) {
	allZero := true
	err := d.fillFields(nil, func(_ []byte, leaf Type) error {
		value, err := leaf.encodePlain(text)
		allZero = allZero && len(trimNULs(value)) == 0
		return err
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q does not fit %v: %w", text, d, err)
	case allZero:
		return nil, nil // so that huge records can take 0
	case d.Size > MaxHeldItem:
		return nil, fmt.Errorf("%q: %w", text, ErrHugeRecord)
	}
	item := make([]byte, d.Size)
	return item, d.fillFields(item, func(dst []byte, leaf Type) error {
		value, err := leaf.encodePlain(text)
		copy(dst, value)
		return err
	})
}

// fillFields has put store a value for each plain dtype in a record, and repeats it through
// subarrays. Where the item is nil or has no room for the value, put is given no bytes.
func (d Type) fillFields(item []byte, put func(dst []byte, leaf Type) error) error {
	if d.Kind != Record {
		return put(item, d)
	}
	for offset, field := range d.namedFields() {
		elem := field.Type.element()
		var values, first []byte
		if len(item) > 0 && field.Type.Size > 0 {
			values = item[offset : offset+field.Type.Size]
			first = values[:elem.Size]
		}
		if err := elem.fillFields(first, put); err != nil {
			return inField(field.Name, err)
		}
		for done := len(first); done < len(values); done *= 2 {
			copy(values[done:], values[:done])
		}
	}
	return nil
}

// A fieldError is the reason why a value does not fit a field.
type fieldError struct {
	path   string // dotted
	reason error
}

func (e *fieldError) Error() string { return fmt.Sprintf("field %.120q: %v", e.path, e.reason) }
func (e *fieldError) Unwrap() error { return e.reason }

// inField puts a field's name in front of an error that arose within the field.
func inField(name string, err error) error {
	if inner, ok := errors.AsType[*fieldError](err); ok {
		return &fieldError{name + "." + inner.path, inner.reason}
	}
	return &fieldError{name, err}
}

// trimNULs drops the zero bytes at the end of an item.
func trimNULs(item []byte) []byte { return bytes.TrimRight(item, "\x00") }

func (d Type) encodePlain(text string) (item []byte, err error) {
	switch {
	case d.IsText():
		item, err = d.encodeText(text)
	case d.IsTime():
		item, err = d.encodeTime(text)
	case d.IsOpaque():
		if !meansZero(text) {
			return nil, &OpaqueError{d}
		}
		return nil, nil
	default:
		item, err = d.encodeNumber(text)
	}
	d.Swap(item)
	return item, err
}

func meansZero(text string) bool {
	n, err := int64Type().ParseNumber(text)
	return err == nil && n == Number{}
}

func int64Type() Type { return Type{Kind: Int, Size: 8} }

func (d Type) encodeNumber(text string) ([]byte, error) {
	n, err := d.ParseNumber(text)
	if err != nil {
		return nil, err
	}
	item := make([]byte, d.Size, LargestNumber)
	return item, d.putNumber(item, n)
}

func (d Type) encodeText(text string) ([]byte, error) {
	if d.Size == 0 && text == "0" { // the default constant, and there is nothing to fill
		return nil, nil
	}
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not valid UTF-8")
	}
	var item []byte
	for _, r := range text {
		switch {
		case d.Kind == Unicode:
			item = binary.LittleEndian.AppendUint32(item, uint32(r))
		case r < utf8.RuneSelf:
			item = append(item, byte(r))
		default:
			return nil, errors.New("byte strings take only ASCII text")
		}
	}
	if len(item) > d.Size {
		return nil, errTooLong
	}
	return item, nil
}
