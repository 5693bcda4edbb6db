package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/render"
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
	o := &stackOptions{spec: newSpecFlags(cmd.Flags())}
	flags := cmd.Flags()
	addPathFlag(flags, &o.Out, "output", "o", "write the stack to `FILE`")
	o.spec.addTargets()
	o.spec.addFill()
	addPathFlag(flags, &o.Mask, "mask", "", "also write a bool array to `FILE`, true on the original data")
	addPathFlag(flags, &o.Lengths, "lengths", "", "also write each item's original shape to `FILE`")
	addWritingFlags(flags, &o.Writing, &o.dryRun)
	o.spec.addCompletion(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		defer o.spec.close()
		return o.run(a, args)
	}
	return cmd
}

type stackOptions struct {
	spec *specFlags
	job.Stack
	dryRun bool
}

func (o *stackOptions) run(a *app, args []string) (err error) {
	switch {
	case len(args) == 0:
		return errors.New("stack needs input files or folders")
	case o.Out == "":
		return errors.New(`stack needs an output: -o FILE, or -o - for standard output`)
	case o.dryRun:
		o.DryRun = a.printPlan(false)
	}
	if o.Spec, o.Others, err = o.spec.read(a.env, false, args); err != nil {
		return err
	}
	o.Inputs = args
	whole, err := a.env.Stack(o.Stack)
	if err == nil && o.dryRun {
		a.console.print(fmt.Sprintf("%s: %s\n", render.Printable(o.Out), describeOutput(whole)))
	}
	return err
}
