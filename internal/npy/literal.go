package npy

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A header is a Python literal. Its values are string, int, bool and these.
type (
	tuple []any
	list  []any
	dict  map[string]any
)

// maxLiteralDepth limits open brackets. It is enough for maxNesting records, each of
// which opens a list and a tuple, and more tuples for a subarray.
const maxLiteralDepth = 4 * maxNesting

type literalParser struct {
	rest  string // the text that has not been read yet
	depth int    // how many brackets are open
}

func parseLiteral(text string) (any, error) {
	p := literalParser{rest: text}
	value, err := p.value()
	p.skipSpace()
	if err == nil && p.rest != "" {
		err = p.unexpected()
	}
	return value, err
}

func (p *literalParser) skipSpace() {
	for p.rest != "" && isSpace(p.rest[0]) {
		p.rest = p.rest[1:]
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// take consumes the token if it comes next.
func (p *literalParser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *literalParser) unexpected() error {
	if p.rest == "" {
		return errors.New("it ends too early")
	}
	return fmt.Errorf("unexpected %.16q", strings.TrimRight(p.rest, " \n"))
}

func (p *literalParser) value() (any, error) {
	switch {
	case p.take("True"):
		return true, nil
	case p.take("False"):
		return false, nil
	case p.take("'"), p.take("u'"):
		return p.quoted('\'')
	case p.take(`"`), p.take(`u"`):
		return p.quoted('"')
	case p.take("{"):
		return p.dict()
	case p.take("["):
		values, _, err := p.values("]")
		return list(values), err
	case p.take("("):
		values, comma, err := p.values(")")
		if len(values) == 1 && !comma { // (x) is x, and only (x,) is a tuple
			return values[0], err
		}
		return tuple(values), err
	}
	return p.integer()
}

// items calls readItem for each comma-separated item up to the closing bracket. It
// reports whether there was any comma.
func (p *literalParser) items(closer string, readItem func() error) (comma bool, err error) {
	p.depth++
	if p.depth > maxLiteralDepth {
		return false, errTooDeep
	}
	for !p.take(closer) {
		if err := readItem(); err != nil {
			return comma, err
		}
		if p.take(closer) {
			break
		}
		if !p.take(",") {
			return comma, p.unexpected()
		}
		comma = true
	}
	p.depth--
	return comma, nil
}

func (p *literalParser) values(closer string) (values []any, comma bool, err error) {
	comma, err = p.items(closer, func() error {
		value, err := p.value()
		values = append(values, value)
		return err
	})
	return values, comma, err
}

func (p *literalParser) dict() (dict, error) {
	entries := dict{}
	_, err := p.items("}", func() error {
		key, err := p.value()
		if err != nil {
			return err
		}
		name, isText := key.(string)
		if !isText || !p.take(":") {
			return p.unexpected()
		}
		if _, repeated := entries[name]; repeated {
			return fmt.Errorf("the key %q is repeated", name)
		}
		entries[name], err = p.value()
		return err
	})
	return entries, err
}

func (p *literalParser) integer() (int, error) {
	_, rest := cutDigits(strings.TrimPrefix(p.rest, "-"))
	number := p.rest[:len(p.rest)-len(rest)]
	n, err := strconv.Atoi(number)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("the number %.24s is too large", number)
	}
	looksOctal := strings.HasPrefix(number, "0") && n != 0 // Python 2 read 010 as 8
	if err != nil || looksOctal {
		return 0, p.unexpected()
	}
	p.rest = strings.TrimPrefix(rest, "L") // Python 2's long
	return n, nil
}

// cutDigits splits text after its leading decimal digits.
func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

// quoted reads the rest of a string whose opening quote has been taken.
func (p *literalParser) quoted(quote byte) (string, error) {
	var text strings.Builder
	for p.rest != "" && p.rest[0] != '\n' {
		if p.rest[0] == quote {
			p.rest = p.rest[1:]
			return text.String(), nil
		}
		escapable := quote
		if strings.HasPrefix(p.rest, `\'`) || strings.HasPrefix(p.rest, `\"`) {
			escapable = p.rest[1] // Python lets either quote be escaped; Go does not
		}
		r, _, rest, err := strconv.UnquoteChar(p.rest, escapable)
		if err != nil {
			break
		}
		text.WriteRune(r)
		p.rest = rest
	}
	return "", p.unexpected()
}

// repr spells a string as Python's repr does.
func repr(text string) string {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out := []byte{byte(quote)}
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case unicode.IsPrint(r):
			out = utf8.AppendRune(out, r)
		case r <= 0xFF:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(quote)))
}
