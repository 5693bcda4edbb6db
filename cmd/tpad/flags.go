package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/table"
)

func addViewFlag(flags *pflag.FlagSet, view *string) {
	flags.Var(&choice{view, []string{"bfloat16"}}, "view", "read 2-byte void items as this type")
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c *choice) String() string { return *c.value }

func (c *choice) Type() string { return strings.Join(c.words, "|") }

func (c *choice) Set(text string) error {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("it takes %s", strings.Join(c.words, " or "))
	}
	*c.value = word
	return nil
}

func completeChoices(cmd *cobra.Command, flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		if c, ok := f.Value.(*choice); ok {
			completeWords(cmd, f.Name, c.words)
		}
	})
}

// completeWords completes the last entry of a flag's table or list.
func completeWords(cmd *cobra.Command, flag string, words []string) {
	// This fails only for a flag that the command lacks, which needs no completion.
	_ = cmd.RegisterFlagCompletionFunc(flag, func(_ *cobra.Command, _ []string, typed string) (matches []string, _ cobra.ShellCompDirective) {
		head := typed[:strings.LastIndexAny(typed, ",;")+1]
		for _, word := range words {
			if strings.HasPrefix(head+word, typed) {
				matches = append(matches, head+word)
			}
		}
		return matches, cobra.ShellCompDirectiveNoFileComp
	})
}

// checkPaths refuses empty paths, which come of unset shell variables, and standard
// input named twice.
func checkPaths(inputs []string, outputs ...string) error {
	if slices.Contains(inputs, "") || slices.Contains(outputs, "") {
		return errors.New("a path is empty")
	}
	if i := slices.Index(inputs, "-"); i >= 0 && slices.Contains(inputs[i+1:], "-") {
		return errors.New(`standard input ("-") can be read only once`)
	}
	return nil
}

// A pathFlag is a flag that names a file or folder.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }

func (p *pathFlag) Type() string { return "path" }

func (p *pathFlag) Set(text string) error {
	if text == "" {
		return errors.New("the path is empty")
	}
	*p = pathFlag(text)
	return nil
}

func addPathFlag(flags *pflag.FlagSet, path *string, name, short, usage string) {
	flags.VarP((*pathFlag)(path), name, short, usage)
}

// A growingList is a list flag that may be repeated, to add entries.
type growingList []string

func (l *growingList) String() string { return strings.Join(*l, ",") }

func (l *growingList) Type() string { return "list" }

func (l *growingList) Set(text string) error {
	*l = append(*l, text)
	return nil
}

// tableFlag parses a flag's table, if the flag was given.
func tableFlag[T any](flags *pflag.FlagSet, name string, convert func(table.Entry) (T, error)) (table.Table[T], error) {
	if !flags.Changed(name) {
		return table.Table[T]{}, nil
	}
	return table.Parse("--"+name, flags.Lookup(name).Value.String(), convert)
}

// listFlag parses a flag's list, if the flag was given.
func listFlag[T any](flags *pflag.FlagSet, name string, convert func(table.Entry) (T, error)) (table.List[T], error) {
	if !flags.Changed(name) {
		return table.List[T]{}, nil
	}
	return table.ParseList("--"+name, flags.Lookup(name).Value.String(), convert)
}
