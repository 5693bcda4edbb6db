package tensor

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// MaxHeldItem is the largest item that is ever held whole. Larger ones can be
// copied and zero-filled, but not compared, shown or built field by field.
const MaxHeldItem = 8 << 20

// Encode turns what a user typed into an item, exactly, or refuses it. As in
// NumPy, a record takes the value in every field.
func (d DType) Encode(text string) (Constant, error) {
	var item Constant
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
			return nil, fmt.Errorf("%q: records over %s can only be filled with zeros; use --mode empty", text, FormatBytes(MaxHeldItem))
		}
		if item == nil {
			item = make(Constant, d.Size)
		}
		if err := value.Read(Tile{View: View{leaf.Layout, item}}); err != nil {
			return nil, err
		}
	}
	return item, nil
}

func (d DType) encodePlain(text string) (item Constant, err error) {
	switch {
	case d.IsText():
		item, err = d.encodeText(text)
	case d.IsTime():
		item, err = d.encodeTime(text)
	case d.IsOpaque():
		if n, err := (DType{Kind: Int, Size: 8}).ParseNumber(text); err == nil && n == (Number{}) {
			return nil, nil
		}
		if d.Size == 2 {
			return nil, errors.New("opaque bytes take only 0; if they are bfloat16, add --view bfloat16")
		}
		return nil, errors.New("the header does not say how its bytes are laid out, so it takes only 0")
	default:
		item, err = d.encodeNumber(text)
	}
	d.Swap(item)
	return item, err
}

func (d DType) encodeNumber(text string) (Constant, error) {
	n, err := d.ParseNumber(text)
	if err != nil {
		return nil, err
	}
	item := make(Constant, d.Size, largestNumber)
	return item, d.putNumber(item, n)
}

func (d DType) encodeText(text string) (Constant, error) {
	if d.Size == 0 && text == "0" { // the default constant, and there is nothing to fill
		return nil, nil
	}
	if !utf8.ValidString(text) {
		return nil, errors.New("it is not valid UTF-8")
	}
	var item Constant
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
func Convert(dst []byte, to DType, src []byte, from DType) error {
	switch {
	case to.Native().Equal(from.Native()):
		copy(dst, src)
		others := to.Leaves()
		for i, leaf := range from.Leaves() {
			if leaf.Type.BigEndian != others[i].Type.BigEndian {
				leaf.Type.BigEndian = true
				count := len(dst) / max(from.Size, 1)
				values := leaf.Extract(dst, count)
				Copy(View{leaf.across(count, from.Size), dst}, values.View)
				values.Release()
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

func convertNumbers(dst []byte, to DType, src []byte, from DType) error {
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

func convertAsText(dst []byte, to DType, src []byte, from DType) error {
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

// across is the leaf's layout over a row of items.
func (l Leaf) across(count, item int) Layout {
	return Layout{l.Offset, slices.Concat(Shape{count}, l.Shape), slices.Concat([]int{item}, l.Strides), l.Item}
}

// Extract returns the leaf's values from a number of packed items, packed
// and in the machine's byte order. The caller releases the tile.
func (l Leaf) Extract(items []byte, count int) Tile {
	layout := l.across(count, len(items)/max(count, 1))
	values := NewTile(Whole(layout.Shape), C, l.Item)
	Copy(values.View, View{layout, items})
	l.Type.Swap(values.Data)
	return values
}
