package spec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
)

// A ChoiceFlag is a flag that takes one of a few words.
type ChoiceFlag struct {
	Value *string
	Words []string
}

// AddChoiceFlag adds a flag that takes one of a few words.
func AddChoiceFlag(flags *pflag.FlagSet, value *string, name string, words []string, usage string) {
	flags.Var(&ChoiceFlag{value, words}, name, usage)
}

func (c *ChoiceFlag) String() string { return *c.Value }

// Type is what the help shows after the flag.
func (c *ChoiceFlag) Type() string { return strings.Join(c.Words, "|") }

// Set takes a word in any letter case.
func (c *ChoiceFlag) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.Words, word) {
		return fmt.Errorf("it takes %s", strings.Join(c.Words, " or "))
	}
	*c.Value = word
	return nil
}

// AddPathFlag adds a flag that names a file or folder.
func AddPathFlag(flags *pflag.FlagSet, value *string, name, short, usage string) {
	flags.VarP((*pathFlag)(value), name, short, usage)
}

type pathFlag string

func (p *pathFlag) String() string { return string(*p) }

func (p *pathFlag) Type() string { return "path" }

func (p *pathFlag) Set(text string) error {
	if text == "" { // most likely an unset shell variable
		return errors.New("the path is empty")
	}
	*p = pathFlag(text)
	return nil
}

// AddListFlag adds a list flag that may be given again, to add entries.
func AddListFlag(flags *pflag.FlagSet, name, usage string) {
	flags.Var(new(repeatableList), name, usage)
}

type repeatableList []string

func (l *repeatableList) String() string { return strings.Join(*l, ",") }

func (l *repeatableList) Type() string { return "list" }

func (l *repeatableList) Set(text string) error {
	*l = append(*l, text)
	return nil
}

// A ViewFlag is the value of --view.
type ViewFlag struct {
	Chosen *dtype.View // nil if the flag was not given
}

// Add adds the flag.
func (v *ViewFlag) Add(flags *pflag.FlagSet) {
	flags.Var(v, "view", "read void items as bfloat16 or a float8 kind; for integers, as in uint16=bfloat16")
}

func (v *ViewFlag) String() string {
	if v.Chosen == nil {
		return ""
	}
	return v.Chosen.String()
}

// Type is what the help shows after the flag.
func (v *ViewFlag) Type() string { return "TYPE" }

// Set takes a view in any letter case.
func (v *ViewFlag) Set(text string) (err error) {
	v.Chosen, err = dtype.ParseView(text)
	return err
}
