// Package render draws arrays and their differences, as text and as PNG.
package render

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fatih/color"
)

// A Style says how text for one stream may look.
type Style struct {
	Color bool
	Width int // of the terminal, or 0 if it is not one
}

func (s Style) paint(text string, attributes ...color.Attribute) string {
	if !s.Color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor() // the library would decide for standard output alone
	return c.Sprint(text)
}

// Bad marks an error or a difference.
func (s Style) Bad(text string) string { return s.paint(text, color.FgRed, color.Bold) }

// Caution marks a warning.
func (s Style) Caution(text string) string { return s.paint(text, color.FgYellow) }

func (s Style) good(text string) string { return s.paint(text, color.FgGreen) }

func (s Style) faint(text string) string { return s.paint(text, color.Faint) }

// Printable escapes whatever a terminal would act on, so that names stay text.
func Printable(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		invalid := r == utf8.RuneError && size == 1
		if unicode.IsGraphic(r) && !invalid {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}
