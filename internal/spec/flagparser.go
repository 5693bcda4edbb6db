package spec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/spec/table"
)

// A Parser reads the text of flags one after another, and remembers the first error.
// A flag that was not given reads as the zero value.
type Parser struct {
	flags *pflag.FlagSet
	err   error
}

// NewParser starts reading flags that have been set.
func NewParser(flags *pflag.FlagSet) *Parser { return &Parser{flags: flags} }

// Err is the first error so far.
func (p *Parser) Err() error { return p.err }

// Fail notes an error, unless it is nil or there is one already.
func (p *Parser) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *Parser) text(name string) (text string, given bool) {
	if !p.flags.Changed(name) {
		return "", false
	}
	return p.flags.Lookup(name).Value.String(), true
}

// ValueFlag reads a flag that has a single value.
func ValueFlag[T any](p *Parser, name string, parse func(string) (T, error)) T {
	var value T
	text, given := p.text(name)
	if !given {
		return value
	}
	value, err := parse(text)
	if err != nil {
		p.Fail(fmt.Errorf("--%s %q: %w", name, text, err))
	}
	return value
}

// ListFlag reads a flag's list.
func ListFlag[T any](p *Parser, name string, convert func(table.Entry) (T, error)) table.List[T] {
	text, given := p.text(name)
	if !given {
		return table.List[T]{}
	}
	list, err := table.ParseList("--"+name, text, convert)
	p.Fail(err)
	return list
}

// TableFlag reads a flag's table.
func TableFlag[T any](p *Parser, name string, convert func(table.Entry) (T, error)) table.Table[T] {
	text, given := p.text(name)
	if !given {
		return table.Table[T]{}
	}
	parsed, err := table.Parse("--"+name, text, convert)
	if size, ok := errors.AsType[*table.GroupSizeError](err); ok && size.Flat != nil {
		err = fmt.Errorf("%w; %s", err, flatListHint(name, size))
	}
	p.Fail(err)
	return parsed
}

// flatListHint shows what a flat list such as 1,1,2,0 may have meant.
func flatListHint(name string, flat *table.GroupSizeError) string {
	if name == "value" { // more likely a colour than a value for each axis
		return fmt.Sprintf("for a colour round an image of (height, width, channels), use --axis 0,1 --fill \"0,1=[%s]\"; in a table, semicolons separate axes", strings.Join(flat.Flat, ","))
	}
	hint := fmt.Sprintf("separate axes with semicolons, as in %q", flat.AsTable())
	if name == "width" && flat.Size%2 == 0 {
		hint += ", or use --torch-width for PyTorch's list (pairs, last axis first) or --onnx-pads for ONNX's (every before, then every after)"
	}
	return hint
}

// KeysFlag reads --key, the names of members of an archive. It returns nil if the flag was not given.
func KeysFlag(p *Parser) []string {
	list := ListFlag(p, "key", table.Keep)
	var keys []string
	for _, entry := range list.Values {
		if entry == nil {
			p.Fail(list.Errorf("a member named _ or None goes in quotes"))
			return nil
		}
		keys = append(keys, entry.Literal)
	}
	return keys
}
