package table

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A node is an entry, or else a comma-separated sequence of nodes.
type node struct {
	entry    Entry
	children []node
	sequence bool
}

// maxDepth limits open brackets. A table needs three at most, as in (((1+2j), 0), (0, 0)).
const maxDepth = 4

type parser struct {
	rest string // the text that has not been read yet
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

// take consumes the token if it comes next.
func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// parseGroups reads groups that are separated by semicolons. It also reports whether
// a semicolon follows the last one.
func parseGroups(text string) (groups []node, trailing bool, err error) {
	p := parser{rest: text}
	for {
		group, err := p.sequence("", 0)
		if err != nil {
			return nil, false, err
		}
		groups = append(groups, group)
		semicolon := p.take(";")
		p.skipSpace()
		if p.rest == "" {
			return groups, semicolon, nil
		}
		if !semicolon {
			return nil, false, fmt.Errorf("unexpected %q", p.rest)
		}
	}
}

// sequence reads comma-separated nodes, and then the closing bracket. Outside brackets,
// closer is empty. As in Python, (x) is x, but [x] and (x,) are sequences.
func (p *parser) sequence(closer string, depth int) (node, error) {
	if depth > maxDepth {
		return node{}, errors.New("the brackets are nested too deep")
	}
	seq := node{sequence: true}
	for {
		if closer != "" && p.take(closer) {
			return seq, nil
		}
		child, err := p.node(depth)
		if err != nil {
			return node{}, err
		}
		seq.children = append(seq.children, child)
		if p.take(",") {
			continue
		}
		if closer != "" && !p.take(closer) {
			return node{}, fmt.Errorf("a %q is missing", closer)
		}
		if len(seq.children) == 1 && closer != "]" {
			return child, nil
		}
		return seq, nil
	}
}

func (p *parser) node(depth int) (node, error) {
	p.skipSpace()
	switch {
	case strings.HasPrefix(p.rest, "("):
		return p.bracketed("(", ")", depth)
	case strings.HasPrefix(p.rest, "["):
		return p.bracketed("[", "]", depth)
	case p.take(`'`), p.take(`b'`):
		return p.quoted(`'`)
	case p.take(`"`), p.take(`b"`):
		return p.quoted(`"`)
	}
	return p.word(depth)
}

func (p *parser) bracketed(opener, closer string, depth int) (node, error) {
	start := p.rest
	p.take(opener)
	n, err := p.sequence(closer, depth+1)
	if err != nil || depth > 0 {
		return n, err
	}
	typed := strings.TrimSuffix(start, p.rest)
	return keepBrackets(n, typed), nil
}

// keepBrackets turns one word in brackets, such as the token [PAD], into an entry whose
// Literal includes the brackets. Numbers, quoted text and longer sequences stay as they are.
func keepBrackets(n node, typed string) node {
	inner := n
	if len(n.children) == 1 {
		inner = n.children[0]
	}
	_, err := strconv.ParseFloat(inner.entry.Text, 64)
	isNumber := err == nil
	if isNumber || inner.sequence || strings.ContainsAny(typed, `,'"`) {
		return n
	}
	inner.entry.Literal = typed
	return inner
}

// quoted reads the rest of a string whose opening quote has been taken.
func (p *parser) quoted(quote string) (node, error) {
	text, rest, closed := strings.Cut(p.rest, quote)
	if !closed {
		return node{}, errors.New("a closing quote is missing")
	}
	p.rest = rest
	return node{entry: Entry{Text: text, Literal: text}}, nil
}

// word reads an entry that has no quotes. Outside brackets, it may contain closing ones.
func (p *parser) word(depth int) (node, error) {
	stops := ",;"
	if depth > 0 {
		stops += ")]"
	}
	end := strings.IndexAny(p.rest, stops)
	if end < 0 {
		end = len(p.rest)
	}
	text := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	if text == "" {
		return node{}, errors.New("an entry is empty")
	}
	isDefault := text == "_" || strings.EqualFold(text, "none")
	return node{entry: Entry{Text: text, Literal: text, Default: isDefault}}, nil
}
