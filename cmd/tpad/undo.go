package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newUndoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo RECORD RESULTS (-o OUT | --out-dir DIR)",
		Short: "Unpad, unstack or stitch a model's results back into the inputs' shapes",
		Long: `Reverse the pad, stack or tile that wrote RECORD with --record, giving one array
for each of its inputs, under that input's name. The inputs are not needed.

RESULTS stands where the outputs stood: a file if there was one, and otherwise a
folder with the same names. Results may have another dtype, and other lengths on
the axes that were not chosen. --out-dir replaces no file without --replace.`,
		Example: `  tpad undo job.json predictions --out-dir labels
  tpad undo job.json scores.npy -o labels.npy --blend gaussian --argmax 0
  tpad undo job.json frames --out-dir per-utterance --scale 1/4
  tpad undo job.json embeddings --out-dir per-item --pooled`,
	}
	flags := cmd.Flags()
	c := &undoCommand{writingCommand: writingCommand{app: a, flags: flags}}
	c.addOutputFlags("write the one original to `FILE`", "write the originals into `DIR`")
	c.results = addResultFlags(flags, restore.FlagNames{Axis: "--axis", Value: "--value", Lengths: "--lengths"})
	spec.AddPathFlag(flags, &c.lengths, "lengths", "", "after a stack on one axis, take each item's length from the model's `FILE`; a folder for a folder")
	c.addReplaceFlag()
	c.addRunnerFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

type undoCommand struct {
	writingCommand
	results *resultFlags
	lengths string
}

func (c *undoCommand) run(scope *work.Scope, args []string) error {
	switch {
	case len(args) != 2:
		return fmt.Errorf("undo takes RECORD and RESULTS, but has %s", words.Count(len(args), "path", "paths"))
	case c.out == "" && c.outDir == "":
		return errors.New("undo needs an output: -o FILE for one original, or --out-dir DIR")
	}
	options, err := c.results.parse(c.lengths != "")
	if err != nil {
		return err
	}
	undo := job.Undo{Opener: c.opener, RecordPath: args[0], Results: input.ParsePath(args[1]), Out: c.destination(), Options: options}
	paths := []input.Path{input.FilePath(undo.RecordPath), undo.Results}
	if c.lengths != "" {
		undo.Lengths = input.ParsePath(c.lengths)
		paths = append(paths, undo.Lengths)
	}
	if err := input.CheckPaths(paths...); err != nil {
		return err
	}
	_, err = c.execute(scope, undo.Plan)
	return err
}
