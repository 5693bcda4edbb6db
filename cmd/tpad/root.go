package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/spec"
)

// version is set by a release build. Other builds use their module's.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// commands are in the order in which help lists them.
var commands = []struct {
	name  string
	build func(*app) *cobra.Command
}{
	{"pad", newPadCommand}, {"crop", newCropCommand}, {"stack", newStackCommand}, {"tile", newTileCommand},
	{"undo", newUndoCommand}, {"run", newRunCommand}, {"fixtures", newFixturesCommand}, {"compare", newCompareCommand},
	{"explain", newExplainCommand}, {"info", newInfoCommand}, {"show", newShowCommand},
}

// addCommands adds only the command that the arguments start with, if they do. Building
// them all is a tenth of the time that a small file takes.
func addCommands(root *cobra.Command, a *app, args []string) {
	for _, c := range commands {
		if len(args) > 0 && args[0] == c.name {
			root.AddCommand(c.build(a))
			return
		}
	}
	for _, c := range commands {
		root.AddCommand(c.build(a))
	}
}

func newRootCommand(a *app, args ...string) *cobra.Command {
	color := "auto"
	applyColor := func() { a.console.out, a.console.err = styleFor(os.Stdout, color), styleFor(os.Stderr, color) }
	root := &cobra.Command{
		Use:   "tpad COMMAND",
		Short: "Pad, crop and compare NumPy .npy and .npz files, and take them through a model",
		Long: `tpad writes the bytes that np.save(np.pad(...)) would, in at most 64 MiB of memory.
Each command has its own --help.

An array is a path, "-" for standard input or output, or FILE.npz:NAME.
A headerless input is FILE:DTYPE:SHAPE, as in out.bin:float32:2x3x4.

The exit status is 0 on success, 1 if a check finds a difference or explain finds
no pad, and 2 on error.`,
		Example: `  tpad pad in.npy out.npy --width "1,1;2,0" --mode reflect
  cat in.npy | tpad pad -w 2 -m edge | tpad compare - want.npy
  tpad show out.npy
  tpad run scans --out-dir labels --size 96 --axis -3,-2,-1 -- python model.py`,
		Version:                    buildVersion(),
		SilenceUsage:               true,
		SilenceErrors:              true,
		Args:                       cobra.ArbitraryArgs,
		RunE:                       runRoot,
		PersistentPreRun:           func(*cobra.Command, []string) { applyColor() },
		SuggestionsMinimumDistance: 2,
	}
	flags := root.PersistentFlags()
	flags.BoolVarP(&a.console.quiet, "quiet", "q", false, "drop warnings, progress and compare's text report")
	spec.AddChoiceFlag(flags, &color, "color", []string{"auto", "always", "never"}, "colour the output; auto honours NO_COLOR")
	a.view.Add(flags)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		applyColor()
		if words := cmd.Flags().Args(); cmd == root && len(words) > 0 { // the flag may be right for the command that was meant
			return runRoot(root, words)
		}
		meant := flagForNumPyName(cmd, err)
		if meant != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, meant)
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { _, _ = fmt.Fprint(cmd.OutOrStdout(), helpText(cmd)) })
	cobra.EnableCommandSorting = false // help lists them in this order
	addCommands(root, a, args)
	completeFlags(root, flags)
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false // help lists them in the order in which they were added
		completeFlags(cmd, cmd.Flags())
		acceptStdinSuffixes(cmd)
	}
	refuseUnknownTopics(root)
	return root
}

// flagForNumPyName returns the command's flag for an unknown one that is named as an
// argument of np.pad, or "".
func flagForNumPyName(cmd *cobra.Command, err error) string {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return ""
	}
	flagFor := map[string]string{
		"pad_width":       "width",
		"constant_values": "value",
		"end_values":      "end-value",
		"stat_length":     "stat-length",
		"reflect_type":    "reflect-type",
	}
	name := flagFor[strings.ReplaceAll(unknown.GetSpecifiedName(), "-", "_")]
	if cmd.Flags().Lookup(name) == nil {
		return ""
	}
	return name
}

// refuseUnknownTopics makes an error of a wrong word after help or completion, for
// which Cobra would print help and exit 0.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Short = "Print a completion script for bash, zsh, fish or PowerShell"
			cmd.Long = "Each shell's own --help says how to install its script."
			cmd.Example = "  source <(tpad completion bash)\n  tpad completion zsh --help"
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, runRoot
			for _, shell := range cmd.Commands() {
				shell.RunE = printCompletionScript
			}
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				topic, _, _ := root.Find(args)
				if topic == root && len(args) > 0 {
					return runRoot(root, args)
				}
				return nil
			}
		}
	}
}

func runRoot(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	similar := cmd.SuggestionsFor(args[0])
	for _, other := range cmd.Commands() {
		if slices.Contains(other.SuggestFor, args[0]) { // the meaning counts for more than the spelling: unpad is not pad
			similar = []string{other.Name()}
		}
	}
	if len(similar) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], similar[0])
	}
	return fmt.Errorf("unknown command %q; see %s --help", args[0], cmd.CommandPath())
}
