package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/spec"
)

// completeFlags has the shell complete the flags that take known words.
func completeFlags(cmd *cobra.Command, flags *pflag.FlagSet) {
	flags.VisitAll(func(f *pflag.Flag) {
		switch choice, isChoice := f.Value.(*spec.ChoiceFlag); {
		case isChoice:
			completeWords(cmd, f.Name, choice.Words)
		case f.Name == "mode":
			completeWords(cmd, f.Name, spec.ModeNames())
		case f.Name == "modes":
			completeWords(cmd, f.Name, append(spec.ModeNames(), "reflect-odd", "symmetric-odd"))
		case f.Name == "dtypes":
			completeWords(cmd, f.Name, suite.DTypeNames())
		case f.Name == "without":
			completeWords(cmd, f.Name, suite.AllTags())
		case f.Name == "with":
			completeWords(cmd, f.Name, []string{suite.Negative})
		case f.Name == "view":
			completeWords(cmd, f.Name, dtype.FormatNames(dtype.Views()))
		case f.Name == "align" || f.Name == "crop-align":
			completeWords(cmd, f.Name, []string{"start", "center", "end"})
		}
	})
}

// completeWords completes the last entry of a flag's table or list.
func completeWords(cmd *cobra.Command, flag string, words []string) {
	complete := func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		earlierEntries := typed[:strings.LastIndexAny(typed, ",;")+1]
		var matches []string
		for _, word := range words {
			if strings.HasPrefix(earlierEntries+word, typed) {
				matches = append(matches, earlierEntries+word)
			}
		}
		return matches, cobra.ShellCompDirectiveNoFileComp
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails only for an unknown flag
}
