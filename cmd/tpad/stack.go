package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/option"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

func newStackCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "stack IN... -o OUT",
		Short: "Pad arrays to one shape and stack them",
		Long: `Pad each input to the greatest length on each axis, and stack them on a new first
axis, in argument order (a folder: in name order). --shape, --multiple or --like
sets the items' shape instead. Axis numbers are those of the items.`,
		Example: `  tpad stack a.npy b.npy -o batch.npy --mask mask.npy --lengths lengths.npy
  tpad stack features -o batch.npy --axis 0 --multiple 8 --align end --value -100`,
	}
	c, flags := &stackCommand{app: a}, cmd.Flags()
	option.AddPath(flags, &c.job.Out, "output", "o", "write the stack to `FILE`")
	c.spec = spec.StackFlags(flags)
	option.AddPath(flags, &c.job.Mask, "mask", "", "also write a bool array to `FILE`, true on the original data")
	option.AddPath(flags, &c.job.Lengths, "lengths", "", "also write each item's original shape to `FILE`")
	a.addWritingFlags(flags)
	cmd.RunE = a.command(c.run)
	return cmd
}

type stackCommand struct {
	*app
	spec *spec.Flags
	job  job.Stack
}

func (c *stackCommand) run(scope *work.Scope, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("stack needs input files or folders")
	case c.job.Out == "":
		return errors.New(`stack needs an output: -o FILE, or -o - for standard output`)
	}
	s, err := c.loadSpec(scope, c.spec, args)
	if err != nil {
		return err
	}
	c.job.Opener, c.job.Runner, c.job.Spec = c.opener, c.runner, s
	if c.runner.DryRun {
		c.job.DryRun = c.printPadded(s)
	}
	whole, err := c.job.Run(scope, args)
	if err == nil && c.runner.DryRun {
		c.console.print(fmt.Sprintf("%s: %s\n", render.Printable(c.job.Out), describeOutput(whole)))
	}
	return err
}
