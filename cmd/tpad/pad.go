package main

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

func newPadCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pad [IN [OUT]]",
		Short: "Pad one array, or many with --out-dir",
		Long: `Pad an array as np.pad does. IN and OUT default to standard input and output.

Give the size with one of --width, --torch-width, --shape, --multiple and --like.
A negative width crops.

In a TABLE, ";" separates axes and "," separates before from after: 2 is for both
sides of every axis, and "1,1;2,0" gives two axes their own pairs. "_" is the
default. Python's spelling, "((1,1),(2,0))", works too.

Modes: constant, edge, reflect, symmetric, wrap, linear_ramp, maximum, minimum,
mean, median and empty (zeros); also PyTorch's replicate and circular.`,
		Example: `  tpad pad in.npy out.npy --width "1,1;2,0" --mode reflect
  tpad pad in.npy out.npy -w 1 --mode "constant,edge;wrap" --value 9
  tpad pad in.npy out.npy --multiple 32 --align center --mask mask.npy
  tpad pad in.npy out.npy --torch-width 1,1,2,0 --mode replicate
  tpad pad --out-dir padded features --axis 0 --shape 128 --skip-existing`,
	}
	o := &padOptions{spec: newSpecFlags(cmd.Flags())}
	o.spec.addWidths("add")
	o.spec.addTargets()
	o.spec.addFill()
	addPathFlag(cmd.Flags(), &o.Mask, "mask", "", "also write a bool array to `FILE`, true on the original data")
	return o.attach(cmd, a)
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
	o := &padOptions{spec: newSpecFlags(cmd.Flags())}
	o.spec.crop = true
	o.spec.addWidths("remove")
	o.spec.addTargets()
	return o.attach(cmd, a)
}

// padOptions are the flags of pad and crop.
type padOptions struct {
	spec *specFlags
	job.Padding
	job.Batch
	dryRun bool
	shard  string
}

func addWritingFlags(flags *pflag.FlagSet, w *job.Writing, dryRun *bool) {
	flags.BoolVarP(dryRun, "dry-run", "n", false, "print the widths, shape and size, and write nothing")
	flags.BoolVar(&w.SkipExisting, "skip-existing", false, "leave existing outputs alone")
	flags.BoolVar(&w.Sync, "sync", false, "flush outputs to the disk")
}

func (o *padOptions) attach(cmd *cobra.Command, a *app) *cobra.Command {
	flags := cmd.Flags()
	addWritingFlags(flags, &o.Writing, &o.dryRun)
	addPathFlag(flags, &o.Dir, "out-dir", "", "treat every path as an input file or folder, and write into `DIR`")
	flags.IntVarP(&o.Jobs, "jobs", "j", 0, fmt.Sprintf("with --out-dir, work on `N` files at a time (default one per core, at most %d)", job.MaxJobs))
	flags.StringVar(&o.shard, "shard", "", "with --out-dir, take only share `K/N` of the inputs, K from 0")
	flags.Var(new(growingList), "key", "of a .npz, change only the members in this `LIST` and copy the rest")
	flags.BoolVar(&o.Compress, "compress", false, "deflate a .npz output")
	o.spec.addCompletion(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		defer o.spec.close()
		return o.run(a, flags, args)
	}
	return cmd
}

func (o *padOptions) run(a *app, flags *pflag.FlagSet, args []string) (err error) {
	if o.Keys, err = keysFlag(flags); err != nil {
		return err
	}
	if o.dryRun {
		o.DryRun = a.printPlan(o.spec.crop)
	}
	if o.Dir != "" {
		return o.runBatch(a, flags, args)
	}
	switch {
	case len(args) > 2:
		return fmt.Errorf("%d paths are given, but only IN and OUT are taken; for many inputs use --out-dir DIR", len(args))
	case flags.Changed("shard"):
		return errors.New("--shard needs --out-dir")
	}
	paths := append(args, "-", "-")
	if o.Spec, o.Others, err = o.spec.read(a.env, true, paths[:1], paths[1]); err != nil {
		return err
	}
	return a.env.Pad(o.Padding, paths[0], paths[1])
}

func (o *padOptions) runBatch(a *app, flags *pflag.FlagSet, args []string) (err error) {
	switch {
	case len(args) == 0:
		return errors.New("--out-dir needs input files or folders")
	case o.Mask != "":
		return errors.New("--mask is for one array, so it does not combine with --out-dir")
	case !flags.Changed("jobs"):
		o.Jobs = runtime.GOMAXPROCS(0)
	case o.Jobs < 1:
		return fmt.Errorf("--jobs %d: it must be 1 or more", o.Jobs)
	}
	if o.Shards = 1; flags.Changed("shard") {
		if o.Shard, o.Shards, err = parseShard(o.shard); err != nil {
			return err
		}
	}
	if o.Spec, o.Others, err = o.spec.read(a.env, true, args); err != nil {
		return err
	}
	o.Inputs = args
	return a.env.PadAll(o.Padding, o.Batch)
}

func parseShard(text string) (shard, shards int, err error) {
	k, n, _ := strings.Cut(text, "/")
	which, kErr := strconv.ParseUint(strings.TrimSpace(k), 10, 31)
	count, nErr := strconv.ParseUint(strings.TrimSpace(n), 10, 31)
	if kErr != nil || nErr != nil || which >= count {
		return 0, 0, fmt.Errorf("--shard %q: write it as K/N, with K from 0 to N-1", text)
	}
	return int(which), int(count), nil
}

func keysFlag(flags *pflag.FlagSet) ([]string, error) {
	list, err := listFlag(flags, "key", table.Keep)
	var keys []string
	for _, entry := range list.Values {
		if entry == nil {
			return nil, list.Errorf("a member named _ or None goes in quotes")
		}
		keys = append(keys, entry.Literal)
	}
	return keys, err
}

// printPlan returns what a dry run does with each plan.
func (a *app) printPlan(crop bool) func(string, *pad.Plan) {
	sign := 1
	if crop {
		sign = -1
	}
	return func(name string, p *pad.Plan) {
		a.console.print(fmt.Sprintf("%s: --width %q: %v -> %s\n", render.Printable(name), p.WidthTable(sign), p.In.Shape, describeOutput(p.Out)))
	}
}

func describeOutput(m tensor.Meta) string {
	size := words.Count(m.Bytes(), "byte", "bytes")
	if m.Bytes() >= 1024 {
		size += " (" + words.Bytes(m.Bytes()) + ")"
	}
	return fmt.Sprintf("%v %v, %s of data", m.Shape, m.DType, size)
}
