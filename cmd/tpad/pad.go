package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

func newPadCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pad [IN [OUT]]",
		Short: "Pad one array or many, as np.pad and torch's F.pad do",
		Long: `Pad an array as np.pad does. IN and OUT default to standard input and output.
With --out-dir, every path is an input: a file or a folder.

Give the size as widths (--width, --torch-width or --onnx-pads) or as a target
shape (--shape, --like or --min-shape). A negative width crops. --multiple rounds
up the target shape or, without one, the array's own.

A LIST has one entry for each axis, separated by commas. In a TABLE, ";" separates
axes and "," separates before from after: 2 is for both sides of every axis, and
"1,1;2,0" gives two axes their own pairs. "_" stands for the default. Python's
spelling, "((1,1),(2,0))", works too.

Modes: constant, edge, reflect, symmetric, wrap, linear_ramp, maximum, minimum,
mean, median and empty (zeros); also the names that PyTorch, SciPy and OpenCV
use, such as replicate, circular, nearest and BORDER_REFLECT_101.`,
		Example: `  tpad pad in.npy out.npy --width "1,1;2,0" --mode reflect
  tpad pad in.npy out.npy -w 1 --mode "constant,edge;wrap" --value 9
  tpad pad in.npy out.npy --multiple 32 --align center --mask mask.npy
  tpad pad in.npy out.npy --torch-width 1,1,2,0 --mode replicate
  tpad pad features --out-dir padded --axis 0 --shape 128 --skip-existing
  tpad pad scans --out-dir in --shape max --multiple 16 --mask masks --record job.json`,
	}
	c := &padCommand{writingCommand: writingCommand{app: a, flags: cmd.Flags()}, spec: spec.PadFlags(cmd.Flags())}
	spec.AddPathFlag(c.flags, &c.job.Mask, "mask", "", "also write a bool array to `FILE`, true on the original data; a folder with --out-dir")
	c.addRecordFlag()
	c.addFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

func newCropCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:        "crop [IN [OUT]]",
		Short:      "Crop, trim or unpad an array, or take a slice of it",
		SuggestFor: []string{"unpad", "trim", "slice"},
		Long: `Remove cells from the ends of an array's axes. IN and OUT default to standard input
and output. With --out-dir, every path is an input: a file or a folder.

To undo a pad, give the same --width, or give --like with the original array and
the same --align. See tpad pad --help for LIST and TABLE.`,
		Example: `  tpad crop padded.npy out.npy --width "1,1;2,0"
  tpad crop volume.npy middle.npy --shape 16,16,_ --align center
  tpad crop prediction.npy out.npy --like in.npy --align center
  tpad crop volume.npy plane.npy --slice "10,::-1"`,
	}
	c := &padCommand{writingCommand: writingCommand{app: a, flags: cmd.Flags()}, spec: spec.CropFlags(cmd.Flags())}
	c.addFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

// padCommand is pad or crop, which differ only in their flags.
type padCommand struct {
	writingCommand
	spec *spec.Flags
	job  job.Pad
}

func (c *padCommand) addFlags() {
	c.flags.BoolVar(&c.job.Raw, "raw", false, "write the data in C order with no header, as ndarray.tofile does")
	c.addOutputFlags("write to `FILE`; the same as giving OUT", "treat every path as an input file or folder, and write into `DIR`")
	c.addFilesFromFlag()
	c.addRunnerFlags()
	spec.AddListFlag(c.flags, "key", "of a .npz, change only the members in this `LIST` and copy the rest")
	c.flags.BoolVar(&c.job.Compress, "compress", false, "compress a .npz output, as np.savez_compressed does")
}

func (c *padCommand) run(scope *work.Scope, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	if c.outDir == "" {
		paths := append(args, "-", "-")
		c.job.HasPositionalOut = paths[1] != "-"
		args, c.out = paths[:1], cmp.Or(c.out, paths[1])
	}
	return c.runJob(scope, c.spec, args, &c.job.Job, c.job.Plan)
}

func (c *padCommand) check(args []string) error {
	switch toFolder := c.outDir != ""; {
	case c.record != "" && c.flags.Changed("interior"):
		return errors.New("--record cannot describe the gaps of --interior; crop --slice takes them out again")
	case toFolder && len(args) == 0 && c.filesFrom == "":
		return errors.New("--out-dir needs input files or folders")
	case toFolder && c.job.Raw && c.record != "":
		return errors.New("undo cannot read a folder of headerless files, so --record and --raw do not combine with --out-dir")
	case toFolder:
		return nil
	case len(args) > 2:
		return fmt.Errorf("%d paths are given, but only IN and OUT are taken; for many inputs use --out-dir DIR", len(args))
	case len(args) == 2 && c.out != "":
		return fmt.Errorf("-o %s gives OUT, so only IN is taken; for many inputs use --out-dir DIR", c.out)
	case c.filesFrom != "":
		return errors.New("--files-from needs --out-dir")
	case slices.Contains(args, ""):
		return errors.New("a path is empty")
	}
	return nil
}
