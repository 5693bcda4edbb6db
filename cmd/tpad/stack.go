package main

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

func newStackCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stack IN... (-o OUT | --out-dir DIR --batch-size N)",
		Short: "Pad arrays to one shape and stack them in batches, as pad_sequence does",
		Long: `Pad each input to the greatest length on each axis, and stack them on a new first
axis, as PyTorch's pad_sequence does. They go in argument order, a folder in name
order, and a .npz member by member. Axis numbers are those of the items.

With --out-dir, the items go into batches named 0.npy, 1.npy and so on, each padded
to its own longest. --mask and --lengths then name folders.`,
		Example: `  tpad stack a.npy b.npy -o batch.npy --mask mask.npy --lengths lengths.npy
  tpad stack features -o batch.npy --axis 0 --multiple 8 --align end --value -100
  tpad stack utterances --out-dir batches --batch-size 32 --sort length --axis 0 \
    --compact --mask masks --lengths lengths --record job.json`,
	}
	flags := cmd.Flags()
	c := &stackCommand{writingCommand: writingCommand{app: a, flags: flags}}
	c.addOutputFlags("write the stack to `FILE`", "write numbered batches into `DIR`")
	flags.IntVar(&c.job.BatchSize, "batch-size", 0, "with --out-dir, put `N` items in each batch")
	addSortFlag(flags, &c.job.Sort)
	c.spec = spec.StackFlags(flags)
	spec.AddPathFlag(flags, &c.job.Mask, "mask", "", "also write a bool array to `FILE` (a folder with --out-dir), true on the original data")
	spec.AddPathFlag(flags, &c.job.Lengths, "lengths", "", "also write each item's original shape to `FILE` (a folder with --out-dir)")
	flags.BoolVar(&c.job.Compact, "compact", false, "the mask and lengths keep only the axes of --axis, and lengths count the cells that were kept")
	c.addRecordFlag()
	c.addFilesFromFlag()
	c.addRunnerFlags()
	spec.AddListFlag(flags, "key", "of each .npz, stack only the members in this `LIST`")
	cmd.RunE = a.command(c.run)
	return cmd
}

func addSortFlag(flags *pflag.FlagSet, order *job.Sort) {
	spec.AddChoiceFlag(flags, (*string)(order), "sort", []string{"name", "natural", "length"},
		"order the items first: natural puts s2 before s10, and length the shortest first")
}

type stackCommand struct {
	writingCommand
	spec *spec.Flags
	job  job.Stack
}

func (c *stackCommand) run(scope *work.Scope, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	return c.runJob(scope, c.spec, args, &c.job.Job, c.job.Plan)
}

func (c *stackCommand) check(args []string) error {
	switch {
	case len(args) == 0 && c.filesFrom == "":
		return errors.New("stack needs input files or folders")
	case c.out == "" && c.outDir == "":
		return errors.New("stack needs an output: -o FILE, -o - for standard output, or --out-dir DIR with --batch-size N")
	case c.outDir == "" && c.flags.Changed("batch-size"):
		return errors.New("--batch-size needs --out-dir")
	case c.out == "" && c.job.BatchSize < 1:
		return errors.New("--out-dir needs a --batch-size of 1 or more")
	case c.job.Compact && !c.flags.Changed("axis"):
		return errors.New("--compact keeps only the axes of --axis, so it needs that flag, as in --axis 0")
	case c.job.Compact && c.job.Mask == "" && c.job.Lengths == "":
		c.reporter.Unused("--compact", "it is for --mask and --lengths")
	}
	return nil
}
