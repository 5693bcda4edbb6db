package compare

import (
	"bytes"
	"encoding/hex"
	"fmt"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// spell formats two items that differ. Where their usual spellings would be the
// same, it says more, or gives the part that differs.
func (w *worker) spell(got, want []byte) (gotText, wantText string) {
	gotText, wantText = w.got.DType.Spell(got), w.want.DType.Spell(want)
	const longest = 1000
	if gotText != wantText && max(len(gotText), len(wantText)) <= longest {
		return gotText, wantText
	}
	for _, f := range w.fields {
		g, x := extract(f.got, got, 1), extract(f.want, want, 1)
		for i := range f.got.Count() {
			if a, b, differ := spellValues(&f, g.Bytes()[i*f.got.Type.Size:][:f.got.Type.Size], x.Bytes()[i*f.want.Type.Size:][:f.want.Type.Size]); differ {
				return valueName(f.got, i) + a, valueName(f.got, i) + b
			}
		}
	}
	return fmt.Sprintf("%.*s", longest, gotText), fmt.Sprintf("%.*s", longest, wantText) // NaNs, under --nan-differs
}

func valueName(leaf dtype.Leaf, i int) string {
	switch {
	case leaf.Name == "":
		return ""
	case len(leaf.Shape) == 0:
		return fmt.Sprintf("%q=", leaf.Name)
	}
	return fmt.Sprintf("%q[%s]=", leaf.Name, words.Ints(tensor.Consecutive(tensor.Whole(leaf.Shape), tensor.C, 1).At(i).Start, ", "))
}

// spellValues tells two native values apart, if they differ at all.
func spellValues(f *field, got, want []byte) (gotText, wantText string, differ bool) {
	a, b := f.got.Type.Native(), f.want.Type.Native()
	switch {
	case a.IsNumber() && !f.sameType:
		gotText, wantText = a.SpellExactly(got), b.SpellExactly(want)
		return gotText, wantText, gotText != wantText
	case bytes.Equal(bytes.TrimRight(got, "\x00"), bytes.TrimRight(want, "\x00")):
		return "", "", false
	case a.IsNumber() || a.IsTime():
		if gotText, wantText = a.Spell(got), b.Spell(want); gotText == wantText {
			gotText, wantText = gotText+" (bytes "+hex.EncodeToString(got)+")", wantText+" (bytes "+hex.EncodeToString(want)+")"
		}
		return gotText, wantText, true
	}
	from := 0
	for from < min(len(got), len(want)) && got[from] == want[from] {
		from++
	}
	from &^= 3 // a whole character
	excerpt := func(d dtype.Type, item []byte) string {
		item = item[from:min(from+32, len(item))]
		d.Size = len(item)
		return fmt.Sprintf("%s from byte %d", d.Spell(item), from)
	}
	return excerpt(a, got), excerpt(b, want), true
}
