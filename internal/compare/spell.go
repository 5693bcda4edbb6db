package compare

import (
	"encoding/hex"
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// spell formats two items that differ. If their usual spellings are the same or very
// long, it gives only the first value in them that differs.
func (w *worker) spell(got, want []byte) (gotText, wantText string) {
	gotText, wantText = w.got.DType.Spell(got), w.want.DType.Spell(want)
	const longest = 1000
	if gotText != wantText && max(len(gotText), len(wantText)) <= longest {
		return gotText, wantText
	}
	for _, f := range w.fields {
		gotValues, wantValues := extract(f.got, got, 1), extract(f.want, want, 1)
		for i := range f.got.Count() {
			gotValue := itemRange(gotValues.Bytes(), f.got.Type.Size, i, 1)
			wantValue := itemRange(wantValues.Bytes(), f.want.Type.Size, i, 1)
			a, b, differ := spellValues(&f, gotValue, wantValue)
			if differ {
				return valueName(f.got, i) + a, valueName(f.got, i) + b
			}
		}
	}
	return fmt.Sprintf("%.*s", longest, gotText), fmt.Sprintf("%.*s", longest, wantText) // NaNs, under --nan-differs
}

// valueName labels value number i of a record's leaf.
func valueName(leaf dtype.Leaf, i int) string {
	name, shape := leaf.Name(), leaf.Shape()
	switch {
	case name == "":
		return ""
	case len(shape) == 0:
		return fmt.Sprintf("%q=", name)
	}
	index := tensor.Consecutive(tensor.Whole(shape), tensor.C, 1).At(i).Start
	return fmt.Sprintf("%q[%s]=", name, words.Ints(index, ", "))
}

// spellValues tells two native values apart, if they differ at all.
func spellValues(f *field, got, want []byte) (gotText, wantText string, differ bool) {
	a, b := f.got.Type.Native(), f.want.Type.Native()
	switch {
	case a.IsNumber() && !f.sameType:
		gotText, wantText = a.SpellExactly(got), b.SpellExactly(want)
		return gotText, wantText, gotText != wantText
	case equalButForTrailingZeros(got, want):
		return "", "", false
	case a.IsNumber() || a.IsTime():
		gotText, wantText = a.Spell(got), b.Spell(want)
		if gotText == wantText {
			gotText += " (bytes " + hex.EncodeToString(got) + ")"
			wantText += " (bytes " + hex.EncodeToString(want) + ")"
		}
		return gotText, wantText, true
	}
	from := 0
	for from < min(len(got), len(want)) && got[from] == want[from] {
		from++
	}
	const characterBytes, excerptBytes = 4, 32
	from -= from % characterBytes
	excerpt := func(d dtype.Type, item []byte) string {
		item = item[from:min(from+excerptBytes, len(item))]
		d.Size = len(item)
		return fmt.Sprintf("%s from byte %d", d.Spell(item), from)
	}
	return excerpt(a, got), excerpt(b, want), true
}
