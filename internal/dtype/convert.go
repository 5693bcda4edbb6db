package dtype

import "fmt"

// Convert stores the packed items of src in dst as another dtype, or says which value
// does not fit, by the rules of Encode. It may change src.
func Convert(dst []byte, to Type, src []byte, from Type) error {
	switch {
	case to.Native().Equal(from.Native()):
		convertByteOrder(dst, to, src, from)
		return nil
	case from.IsNumber() && to.IsNumber():
		return convertNumbers(dst, to, src, from)
	case from.IsInteger() && !to.IsText(),
		from.IsText() && to.IsText(),
		from.Kind == Datetime && to.Kind == Datetime:
		return convertThroughText(dst, to, src, from)
	}
	return fmt.Errorf("%v values do not fit %v", from, to)
}

// convertByteOrder converts between dtypes that differ in byte order at most.
func convertByteOrder(dst []byte, to Type, src []byte, from Type) {
	copy(dst, src)
	toLeaves := to.Leaves()
	for i, leaf := range from.Leaves() {
		if leaf.Type.BigEndian != toLeaves[i].Type.BigEndian {
			leaf.reverseBytesIn(dst, from.Size)
		}
	}
}

func convertNumbers(dst []byte, to Type, src []byte, from Type) error {
	from.Swap(src)
	for i := range len(src) / from.Size {
		item := itemAt(src, i, from.Size)
		if err := to.putNumber(itemAt(dst, i, to.Size), from.Number(item)); err != nil {
			return fmt.Errorf("%s does not fit %v: %w", from.Native().Spell(item), to, err)
		}
	}
	to.Swap(dst)
	return nil
}

// convertThroughText spells each item, and encodes the text as if a user had typed it.
func convertThroughText(dst []byte, to Type, src []byte, from Type) error {
	clear(dst) // Encode may leave out trailing zeros
	if from.Size == 0 {
		return nil
	}
	for i := range len(src) / from.Size {
		item := itemAt(src, i, from.Size)
		var text string
		if from.IsText() {
			from.Swap(item)
			text = from.Text(item)
		} else {
			text = from.Spell(item)
		}
		value, err := to.Encode(text)
		if err != nil {
			return err
		}
		copy(dst[i*to.Size:], value)
	}
	return nil
}

// itemAt returns item number i of packed items of the given size.
func itemAt(items []byte, i, size int) []byte {
	start := i * size
	return items[start : start+size]
}
