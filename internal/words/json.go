package words

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// PrintableJSON escapes the characters that encoding/json leaves raw although a terminal
// acts on them, such as DEL, U+009B and U+202E. The values stay the same.
func PrintableJSON(text string) string {
	isHidden := func(r rune) bool { return r > '~' && !unicode.IsGraphic(r) }
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if !isHidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
