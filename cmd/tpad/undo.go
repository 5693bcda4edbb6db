package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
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
the axes that were not chosen. --out-dir never replaces a file.`,
		Example: `  tpad undo job.json predictions --out-dir labels
  tpad undo job.json logits.npy -o whole.npy --blend gaussian
  tpad undo job.json upscaled.npy -o picture.npy --scale 4
  tpad undo job.json logits --out-dir per-utterance --axis 0`,
	}
	flags := cmd.Flags()
	c := &undoCommand{writingCommand: writingCommand{app: a, flags: flags}}
	c.addOutputFlags("write the one original to `FILE`", "write the originals into `DIR`")
	spec.AddListFlag(flags, "axis", "where the chosen axes lie in the results, a `LIST`, if not as recorded")
	flags.IntVar(&c.job.Options.Scale, "scale", 1, "results are `N` times as long on the chosen axes")
	spec.AddChoiceFlag(flags, (*string)(&c.job.Options.Blend), "blend", []string{"crop", "mean", "hann", "gaussian"},
		"what a cell gets where tiles overlap (default crop: a copy from the nearer one)")
	flags.String("value", "", "the `VALUE` of cells that no result covers (default 0)")
	c.addRunnerFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

type undoCommand struct {
	writingCommand
	job job.Undo
}

func (c *undoCommand) run(scope *work.Scope, args []string) error {
	switch {
	case len(args) != 2:
		return fmt.Errorf("undo takes RECORD and RESULTS, but has %s", words.Count(len(args), "path", "paths"))
	case c.out == "" && c.outDir == "":
		return errors.New("undo needs an output: -o FILE for one original, or --out-dir DIR")
	case c.job.Options.Scale < 1:
		return fmt.Errorf("--scale %d: it must be 1 or more", c.job.Options.Scale)
	}
	p := spec.NewParser(c.flags)
	c.job.RecordPath, c.job.Results = args[0], input.ParsePath(args[1])
	p.Fail(input.CheckPaths(input.FilePath(c.job.RecordPath), c.job.Results))
	c.job.Options.Axis = spec.ListFlag(p, "axis", table.Entry.Int)
	if value := spec.TableFlag(p, "value", table.Keep); value.Given() {
		c.job.Options.Value = value.Groups[0][0]
		if len(value.Groups) > 1 || value.Groups[0][0] != value.Groups[0][1] {
			p.Fail(value.Errorf("undo takes one value, not a table"))
		}
	}
	if p.Err() != nil {
		return p.Err()
	}
	c.job.Opener, c.job.Out = c.opener, c.destination()
	if c.outDir != "" { // the names are those of the originals themselves
		c.runner.Existing = plan.Refuse
		c.runner.HowToReplace = "choose another --out-dir"
	}
	_, err := c.execute(scope, c.job.Plan)
	return err
}
