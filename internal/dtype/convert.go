package dtype

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"example.com/tpad.git/internal/work/buffer"
)

// Convert stores the packed, aligned items of src in dst as another dtype, or says which
// value does not fit. Every value is kept exactly, except that a float dtype takes the
// nearest one. A record takes a record of the same fields, or one value in every field.
func Convert(dst []byte, to Type, src []byte, from Type) error {
	switch {
	case to.Equivalent(from):
		copy(dst, src)
		convertByteOrder(dst, to, from)
		return nil
	case !canConvert(to, from):
		return fmt.Errorf("%v values do not fit %v", from, to)
	}
	clear(dst) // gaps and the ends of strings are not written
	if to.Kind != Record {
		return convertPlain(dst, to, src, from)
	}
	for i := range itemCount(dst, to, src, from) {
		item, value := itemAt(dst, i, to.Size), itemAt(src, i, from.Size)
		var err error
		if from.Kind == Record {
			err = convertFields(item, to, value, from)
		} else {
			err = to.fillFields(item, func(dst []byte, leaf Type) error { return convertValue(dst, leaf, value, from) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// canConvert reports whether some values of one dtype fit another.
func canConvert(to, from Type) bool {
	switch {
	case from.Kind == Record:
		return SameFields(to, from, canConvert)
	case to.Kind == Record:
		for _, field := range to.namedFields() {
			elem := *field.Type.element()
			takesDigits := elem.IsText() && from.IsInteger()
			if !takesDigits && !canConvert(elem, from) {
				return false
			}
		}
		return true
	case from.IsNumber():
		return to.IsNumber() || to.IsOpaque() || to.IsTime() && from.IsInteger()
	case from.IsText():
		return to.IsText()
	case from.IsTime():
		return to.Kind == from.Kind
	}
	return to.Equivalent(from)
}

// convertByteOrder gives packed items the byte order of an equivalent dtype, in place.
func convertByteOrder(items []byte, to, from Type) {
	to, from = *to.element(), *from.element()
	switch {
	case len(items) == 0:
	case to.Kind == Record:
		for item := range slices.Chunk(items, to.Size) {
			for field, source := range pairedFields(to, from) {
				convertByteOrder(field.in(item), field.Type, source.Type)
			}
		}
	case to.BigEndian != from.BigEndian:
		reverseBytes(items, to.wordSize())
	}
}

// convertFields converts packed records, or the values of a field, field by field.
func convertFields(dst []byte, to Type, src []byte, from Type) error {
	to, from = *to.element(), *from.element()
	if to.Kind != Record {
		return convertUnaligned(dst, to, src, from)
	}
	for i := range itemCount(dst, to, src, from) {
		item, value := itemAt(dst, i, to.Size), itemAt(src, i, from.Size)
		for field, source := range pairedFields(to, from) {
			if err := convertFields(field.in(item), field.Type, source.in(value), source.Type); err != nil {
				return inField(field.Name, err)
			}
		}
	}
	return nil
}

// convertValue converts the one value that a record takes in every field. As in NumPy, a
// string field takes the digits of an integer.
func convertValue(dst []byte, to Type, value []byte, from Type) error {
	if len(dst) < to.Size {
		return nil // the field is an empty subarray
	}
	if !to.IsText() || !from.IsInteger() {
		return convertUnaligned(dst, to, value, from)
	}
	text := from.Spell(value)
	if from.Kind == Bool {
		text = "False"
		if value[0] != 0 {
			text = "True"
		}
	}
	item, err := to.Encode(text)
	copy(dst, item)
	return err
}

// convertUnaligned is convertPlain for values that lie within records.
func convertUnaligned(dst []byte, to Type, src []byte, from Type) error {
	source, result := buffer.Borrow(len(src)), buffer.Borrow(len(dst))
	defer source.Release()
	defer result.Release()
	copy(source.Bytes(), src)
	err := Convert(result.Bytes(), to, source.Bytes(), from)
	copy(dst, result.Bytes())
	return err
}

// convertPlain converts between plain dtypes, into zeroed memory.
func convertPlain(dst []byte, to Type, src []byte, from Type) error {
	from.Swap(src)
	defer from.Swap(src)
	defer to.Swap(dst)
	switch {
	case from.IsText():
		return convertEach(dst, to, src, from, convertText)
	case from.IsTime():
		return convertEach(dst, to, src, from, newTimeConversion(to, from).convert)
	case to.IsOpaque():
		return convertEach(dst, to, src, from, convertZero)
	case to.IsTime():
		return convertEach(dst, to, src, from, convertToTicks)
	}
	return convertNumbers(dst, to, src, from)
}

// An itemConversion converts one native item, or gives the reason why it does not fit.
type itemConversion func(dst []byte, to Type, src []byte, from Type) error

func convertEach(dst []byte, to Type, src []byte, from Type, convert itemConversion) error {
	for i := range itemCount(dst, to, src, from) {
		item := itemAt(src, i, from.Size)
		if err := convert(itemAt(dst, i, to.Size), to, item, from); err != nil {
			return fmt.Errorf("%s does not fit %v: %w", from.Native().spellBriefly(item), to, err)
		}
	}
	return nil
}

// spellBriefly spells a value for an error, with the unit if it is a count of ticks.
func (d Type) spellBriefly(item []byte) string {
	const longest = 80
	text := d.Spell(item)
	if _, err := strconv.Atoi(text); err == nil && d.Kind == Timedelta {
		return text + " of " + d.String()
	}
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*s...", longest, text)
	}
	return text
}

func convertZero(_ []byte, to Type, src []byte, _ Type) error {
	if len(trimNULs(src)) > 0 {
		return &OpaqueError{to}
	}
	return nil
}

func convertToTicks(dst []byte, _ Type, src []byte, from Type) error {
	return int64Type().putNumber(dst, from.Number(src))
}

// convertText copies bytes or code points as they are. Only ASCII passes between the two,
// as in NumPy, because a byte string does not say what its encoding is.
func convertText(dst []byte, to Type, src []byte, from Type) error {
	if to.Kind == from.Kind {
		if len(trimNULs(src)) > len(dst) {
			return errTooLong
		}
		copy(dst, src)
		return nil
	}
	toWidth, fromWidth := to.characterSize(), from.characterSize()
	for i := range len(src) / fromWidth {
		character := uint32(src[i*fromWidth])
		if from.Kind == Unicode {
			character = binary.LittleEndian.Uint32(src[i*fromWidth:])
		}
		switch {
		case character == 0:
		case character >= utf8.RuneSelf:
			return errors.New("only ASCII text passes between bytes and unicode")
		case i*toWidth >= len(dst):
			return errTooLong
		default:
			dst[i*toWidth] = byte(character)
		}
	}
	return nil
}

func (d Type) characterSize() int {
	if d.Kind == Unicode {
		return codePointSize
	}
	return 1
}

// itemCount is the number of items in a conversion. Either dtype may have a size of 0.
func itemCount(dst []byte, to Type, src []byte, from Type) int {
	return max(len(dst)/max(to.Size, 1), len(src)/max(from.Size, 1))
}

// itemAt returns item number i of packed items of the given size.
func itemAt(items []byte, i, size int) []byte {
	start := i * size
	return items[start : start+size]
}
