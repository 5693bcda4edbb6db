// Package option holds the kinds of flag that several commands take.
package option

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
)

// A Choice is a flag that takes one of a few words.
type Choice struct {
	Value *string
	Words []string
}

// AddChoice adds a flag that takes one of a few words.
func AddChoice(flags *pflag.FlagSet, value *string, name string, words []string, usage string) {
	flags.Var(&Choice{value, words}, name, usage)
}

func (c *Choice) String() string { return *c.Value }

// Type is what the help shows after the flag.
func (c *Choice) Type() string { return strings.Join(c.Words, "|") }

// Set takes a word in any letter case.
func (c *Choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.Words, word) {
		return fmt.Errorf("it takes %s", strings.Join(c.Words, " or "))
	}
	*c.Value = word
	return nil
}

// AddPath adds a flag that names a file or folder.
func AddPath(flags *pflag.FlagSet, value *string, name, short, usage string) {
	flags.VarP((*path)(value), name, short, usage)
}

type path string

func (p *path) String() string { return string(*p) }

func (p *path) Type() string { return "path" }

func (p *path) Set(text string) error {
	if text == "" { // most likely an unset shell variable
		return errors.New("the path is empty")
	}
	*p = path(text)
	return nil
}

// AddRepeatableList adds a list flag that may be given again, to add entries.
func AddRepeatableList(flags *pflag.FlagSet, name, usage string) {
	flags.Var(new(repeatableList), name, usage)
}

type repeatableList []string

func (l *repeatableList) String() string { return strings.Join(*l, ",") }

func (l *repeatableList) Type() string { return "list" }

func (l *repeatableList) Set(text string) error {
	*l = append(*l, text)
	return nil
}

// A View is the value of --view.
type View struct {
	Chosen *dtype.View // nil if the flag was not given
}

// Add adds the flag.
func (v *View) Add(flags *pflag.FlagSet) {
	flags.Var(v, "view", "read void items as bfloat16 or a float8 kind; for integers, as in uint16=bfloat16")
}

func (v *View) String() string {
	if v.Chosen == nil {
		return ""
	}
	return v.Chosen.String()
}

// Type is what the help shows after the flag.
func (v *View) Type() string { return "TYPE" }

// Set takes a view in any letter case.
func (v *View) Set(text string) (err error) {
	v.Chosen, err = dtype.ParseView(text)
	return err
}
