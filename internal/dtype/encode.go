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

// An OpaqueError refuses a value other than 0 for items that can only be treated as bytes.
type OpaqueError struct{ Type Type }

func (e *OpaqueError) Error() string {
	if len(e.Type.PossibleViews()) > 0 {
		return "opaque bytes take only 0"
	}
	return "the header does not say how its bytes are laid out, so it takes only 0"
}

// Encode turns what a user typed into an item, exactly, or refuses it. As in
// NumPy, a record takes the value in every field.
func (d Type) Encode(text string) ([]byte, error) {
	var item []byte
	for _, leaf := range d.Leaves() {
		value, err := leaf.Type.encodePlain(text)
		if err != nil && leaf.Name != "" {
			err = fmt.Errorf("field %q: %w", leaf.Name, err)
		}
		if err != nil {
			return nil, fmt.Errorf("%q does not fit %v: %w", text, d, err)
		}
		if d.Kind != Record {
			return value, nil
		}
		if len(bytes.Trim(value, "\x00")) == 0 {
			continue
		}
		if d.Size > MaxHeldItem {
			return nil, fmt.Errorf("%q: %w", text, ErrHugeRecord)
		}
		if item == nil {
			item = make([]byte, d.Size)
		}
		for i := range leaf.Count() {
			copy(leaf.valueIn(item, i), value)
		}
	}
	return item, nil
}

func (d Type) encodePlain(text string) (item []byte, err error) {
	switch {
	case d.IsText():
		item, err = d.encodeText(text)
	case d.IsTime():
		item, err = d.encodeTime(text)
	case d.IsOpaque():
		if n, err := (Type{Kind: Int, Size: 8}).ParseNumber(text); err == nil && n == (Number{}) {
			return nil, nil
		}
		return nil, &OpaqueError{d}
	default:
		item, err = d.encodeNumber(text)
	}
	d.Swap(item)
	return item, err
}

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
		return nil, errors.New("it is too long")
	}
	return item, nil
}

// Convert stores packed items as another dtype, under the rules of Encode. It
// may change src.
func Convert(dst []byte, to Type, src []byte, from Type) error {
	switch {
	case to.Native().Equal(from.Native()):
		copy(dst, src)
		others := to.Leaves()
		for i, leaf := range from.Leaves() {
			if leaf.Type.BigEndian != others[i].Type.BigEndian {
				leaf.swapIn(dst, from.Size)
			}
		}
		return nil
	case from.IsNumber() && to.IsNumber():
		return convertNumbers(dst, to, src, from)
	case from.IsInteger() && !to.IsText(), from.IsText() && to.IsText(), from.Kind == Datetime && to.Kind == Datetime:
		return convertAsText(dst, to, src, from)
	}
	return fmt.Errorf("%v values do not fit %v", from, to)
}

func convertNumbers(dst []byte, to Type, src []byte, from Type) error {
	from.Swap(src)
	for i := range len(src) / from.Size {
		item := src[i*from.Size:][:from.Size]
		if err := to.putNumber(dst[i*to.Size:], from.Number(item)); err != nil {
			return fmt.Errorf("%s does not fit %v: %w", from.Native().Format(item), to, err)
		}
	}
	to.Swap(dst)
	return nil
}

func convertAsText(dst []byte, to Type, src []byte, from Type) error {
	clear(dst)
	for i := range len(src) / max(from.Size, 1) {
		item := src[i*from.Size:][:from.Size]
		text := from.Format(item)
		if from.IsText() {
			from.Swap(item)
			text = from.Text(item)
		}
		value, err := to.Encode(text)
		if err != nil {
			return err
		}
		copy(dst[i*to.Size:], value)
	}
	return nil
}
