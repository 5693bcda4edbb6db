package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/option"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newPadCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pad [IN [OUT]]",
		Short: "Pad one array, or many with --out-dir",
		Long: `Pad an array as np.pad does. IN and OUT default to standard input and output.

Give the size with one of --width, --torch-width, --onnx-pads, --shape, --multiple
and --like. A negative width crops.

In a TABLE, ";" separates axes and "," separates before from after: 2 is for both
sides of every axis, and "1,1;2,0" gives two axes their own pairs. "_" is the
default. Python's spelling, "((1,1),(2,0))", works too.

Modes: constant, edge, reflect, symmetric, wrap, linear_ramp, maximum, minimum,
mean, median and empty (zeros); also the names that PyTorch, SciPy and OpenCV
use, such as replicate, circular, nearest and BORDER_REFLECT_101.`,
		Example: `  tpad pad in.npy out.npy --width "1,1;2,0" --mode reflect
  tpad pad in.npy out.npy -w 1 --mode "constant,edge;wrap" --value 9
  tpad pad in.npy out.npy --multiple 32 --align center --mask mask.npy
  tpad pad in.npy out.npy --torch-width 1,1,2,0 --mode replicate
  tpad pad --out-dir padded features --axis 0 --shape 128 --skip-existing`,
	}
	c := &padCommand{app: a, flags: cmd.Flags(), spec: spec.PadFlags(cmd.Flags())}
	option.AddPath(c.flags, &c.job.Mask, "mask", "", "also write a bool array to `FILE`, true on the original data")
	c.addOutputFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

func newCropCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "crop [IN [OUT]]",
		Short: "Undo a pad",
		Long: `Remove cells from the ends of an array's axes. The same --width undoes a pad, and
so does --like the original with the same --align. See tpad pad --help for TABLE.`,
		Example: `  tpad crop padded.npy out.npy --width "1,1;2,0"
  tpad crop prediction.npy out.npy --like in.npy --align center`,
	}
	c := &padCommand{app: a, flags: cmd.Flags(), spec: spec.CropFlags(cmd.Flags())}
	c.addOutputFlags()
	cmd.RunE = a.command(c.run)
	return cmd
}

// padCommand is pad or crop, which differ only in their flags.
type padCommand struct {
	*app
	flags       *pflag.FlagSet
	spec        *spec.Flags
	job         job.Pad
	out, outDir string
}

func (c *padCommand) addOutputFlags() {
	c.flags.BoolVar(&c.job.Raw, "raw", false, "write the data alone, in C order, with no header")
	option.AddPath(c.flags, &c.out, "output", "o", "write to `FILE`, in place of OUT")
	c.addWritingFlags(c.flags)
	option.AddPath(c.flags, &c.outDir, "out-dir", "", "treat every path as an input file or folder, and write into `DIR`")
	c.addBatchFlags(c.flags)
	option.AddRepeatableList(c.flags, "key", "of a .npz, change only the members in this `LIST` and copy the rest")
	c.flags.BoolVar(&c.job.Compress, "compress", false, "deflate a .npz output")
}

func (c *padCommand) run(scope *work.Scope, args []string) error {
	if c.outDir != "" {
		return c.runMany(scope, args)
	}
	switch {
	case len(args) > 2:
		return fmt.Errorf("%d paths are given, but only IN and OUT are taken; for many inputs use --out-dir DIR", len(args))
	case len(args) == 2 && c.out != "":
		return fmt.Errorf("-o %s gives OUT, so only IN is taken; for many inputs use --out-dir DIR", c.out)
	case c.flags.Changed("shard"):
		return errors.New("--shard needs --out-dir")
	}
	paths := append(args, "-", "-")
	in, out := paths[0], cmp.Or(c.out, paths[1])
	if err := c.prepare(scope, []string{in}, out); err != nil {
		return err
	}
	return c.job.One(scope, in, out)
}

func (c *padCommand) runMany(scope *work.Scope, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("--out-dir needs input files or folders")
	case c.out != "":
		return errors.New("-o and --out-dir each say where to write; use only one")
	case c.job.Mask != "":
		return errors.New("--mask is for one array, so it does not combine with --out-dir")
	}
	if err := c.parseBatchFlags(c.flags); err != nil {
		return err
	}
	if err := c.prepare(scope, args); err != nil {
		return err
	}
	return c.job.Many(scope, args, c.outDir)
}

// prepare completes the job from the flags.
func (c *padCommand) prepare(scope *work.Scope, inputs []string, outputs ...string) error {
	p := option.NewParser(c.flags)
	c.job.Keys = option.Keys(p)
	if p.Err() != nil {
		return p.Err()
	}
	s, err := c.loadSpec(scope, c.spec, inputs, outputs...)
	if err != nil {
		return err
	}
	c.job.Opener, c.job.Runner, c.job.Spec = c.opener, c.runner, s
	if c.runner.DryRun {
		c.job.DryRun = c.printPadded(s)
	}
	return nil
}

// loadSpec reads the size and fill flags of a command with the given paths, and opens
// the files that they name.
func (a *app) loadSpec(scope *work.Scope, flags *spec.Flags, inputs []string, outputs ...string) (*spec.Spec, error) {
	s, err := flags.Parse()
	if err != nil {
		return nil, err
	}
	if err := input.CheckPaths(slices.Concat(inputs, s.Paths()), outputs...); err != nil {
		return nil, err
	}
	return s, s.Load(scope, a.opener, "")
}

// printPadded returns what a dry run does with each array.
func (a *app) printPadded(s *spec.Spec) func(string, spec.Padded) {
	return func(name string, p spec.Padded) {
		a.console.print(fmt.Sprintf("%s: %s: %v -> %s\n", render.Printable(name), s.SpellSize(p), p.From, describeOutput(p.Meta)))
	}
}

func describeOutput(m tensor.Meta) string {
	size := words.Count(m.Bytes(), "byte", "bytes")
	if m.Bytes() >= 1024 {
		size += " (" + words.Bytes(m.Bytes()) + ")"
	}
	return fmt.Sprintf("%v %v, %s of data", m.Shape, m.DType, size)
}
