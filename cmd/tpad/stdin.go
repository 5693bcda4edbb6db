package main

import (
	"slices"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/files/input"
)

// acceptStdinSuffixes lets a command take -:DTYPE:SHAPE and -:NAME as arguments. The parser
// reads them as a flag with the letter ":", so a hidden flag puts them back in their places.
func acceptStdinSuffixes(cmd *cobra.Command) {
	run := cmd.RunE
	var paths []string
	var places []int
	cmd.Flags().FuncP("stdin-suffix", ":", "", func(suffix string) error {
		places = append(places, cmd.Flags().NArg()+len(paths))
		paths = append(paths, input.Stdin+":"+suffix)
		return nil
	})
	cmd.Flags().Lookup("stdin-suffix").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for i, path := range paths {
			args = slices.Insert(args, places[i], path)
		}
		return run(cmd, args)
	}
}
