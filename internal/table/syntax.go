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

// Python's deepest spelling of a table is (((1+2j), ...), ...).
const maxDepth = 4

type parser struct{ rest string }

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// parseGroups splits text at its semicolons.
func parseGroups(text string) (groups []node, trailing bool, err error) {
	p := parser{rest: text}
	for {
		group, err := p.sequence("", 0)
		if err != nil {
			return nil, false, err
		}
		groups = append(groups, group)
		trailing = p.take(";")
		if p.skipSpace(); p.rest == "" {
			return groups, trailing, nil
		}
		if !trailing {
			return nil, false, fmt.Errorf("unexpected %q", p.rest)
		}
	}
}

// sequence reads nodes up to the closing bracket, or outside brackets up to
// whatever is not a comma. As in Python, (x) is x, but [x] and (x,) are sequences.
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
	start := p.rest
	for _, pair := range []string{"()", "[]"} {
		if p.take(pair[:1]) {
			n, err := p.sequence(pair[1:], depth+1)
			if depth == 0 {
				n = keepBrackets(n, start[:len(start)-len(p.rest)])
			}
			return n, err
		}
	}
	for _, opener := range []string{`'`, `"`, `b'`, `b"`} {
		if p.take(opener) {
			text, rest, closed := strings.Cut(p.rest, opener[len(opener)-1:])
			if !closed {
				return node{}, errors.New("a closing quote is missing")
			}
			p.rest = rest
			return node{entry: Entry{Text: text, Literal: text}}, nil
		}
	}
	return p.word(depth)
}

// keepBrackets lets a token such as [PAD], which is not Python, mean itself to an array of text.
func keepBrackets(n node, typed string) node {
	word := n
	if len(n.children) == 1 {
		word = n.children[0]
	}
	if _, err := strconv.ParseFloat(word.entry.Text, 64); err == nil || word.sequence || strings.ContainsAny(typed, `,'"`) {
		return n
	}
	word.entry.Literal = typed
	return word
}

func (p *parser) word(depth int) (node, error) {
	stops := ",;"
	if depth > 0 {
		stops += ")]"
	}
	end := strings.IndexAny(p.rest+",", stops)
	text := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	if text == "" {
		return node{}, errors.New("an entry is empty")
	}
	return node{entry: Entry{Text: text, Literal: text, Default: text == "_" || strings.EqualFold(text, "none")}}, nil
}
