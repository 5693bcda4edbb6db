package main

import (
	"fmt"
	"image/png"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/words"
)

type compareOptions struct {
	job.Comparison
	json          bool
	png, fixtures string
}

func newCompareCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare GOT WANT",
		Short: "Diff arrays, folders or a fixture set",
		Long: `Compare two arrays, or two folders or .npz files by name. The exit status is 0 if
they match, 1 if they differ and 2 if they could not be compared.

By default shape, dtype and every value must be equal. NaN equals NaN, and -0
equals +0. Byte order and memory order do not matter. With tolerances, a cell
passes if |got - want| <= atol + rtol * |want|, or if it is within --ulp steps.`,
		Example: `  tpad compare got.npy want.npy
  tpad compare got.npy want.npy --atol 1e-6 --border 2 --png where.png
  tpad compare results golden --json
  tpad compare --fixtures testdata/fixtures`,
	}
	o := &compareOptions{}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.String("atol", "", "absolute tolerance, a `NUMBER`")
	flags.String("rtol", "", "tolerance relative to WANT, a `NUMBER`")
	flags.String("ulp", "", "pass floats that are within `N` steps")
	flags.BoolVar(&o.Rule.NaNDiffers, "nan-differs", false, "NaN and NaT match nothing")
	flags.BoolVar(&o.Rule.IgnoreDType, "ignore-dtype", false, "compare numbers by exact value across dtypes")
	flags.BoolVar(&o.Rule.Bitwise, "bitwise", false, "ask for the same bits, byte order aside")
	flags.IntVar(&o.MaxReport, "max-report", 10, fmt.Sprintf("list the first `N` mismatches, at most %d", compare.MaxListed))
	flags.String("border", "", "count mismatches in a border of these widths (a `TABLE`) apart")
	flags.BoolVar(&o.json, "json", false, "print one JSON object")
	addPathFlag(flags, &o.png, "png", "", "draw where the mismatches lie in `FILE`")
	addPathFlag(flags, &o.fixtures, "fixtures", "", "pad and check every case of the manifest.json in `DIR`")
	_ = cmd.MarkFlagDirname("fixtures") // fails only for an unknown flag
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := o.parse(flags); err != nil {
			return err
		}
		return o.run(a, args)
	}
	return cmd
}

func (o *compareOptions) parse(flags *pflag.FlagSet) (err error) {
	for _, name := range []string{"atol", "rtol", "ulp", "nan-differs", "ignore-dtype"} {
		if !flags.Changed(name) {
			continue
		}
		if o.Rule.Bitwise {
			return fmt.Errorf("--bitwise asks for the same bits, so it does not combine with --%s", name)
		}
		switch text := flags.Lookup(name).Value.String(); name {
		case "atol":
			o.Rule.Atol, err = compare.ParseTolerance(text)
		case "rtol":
			o.Rule.Rtol, err = compare.ParseTolerance(text)
		case "ulp":
			o.Rule.ULP, err = compare.ParseSteps(text)
		}
		if err != nil {
			return fmt.Errorf("--%s %q: %w", name, flags.Lookup(name).Value, err)
		}
	}
	if o.MaxReport < 0 {
		return fmt.Errorf("--max-report %d: it cannot be negative", o.MaxReport)
	}
	o.MaxReport = min(o.MaxReport, compare.MaxListed)
	o.Border, err = tableFlag(flags, "border", table.Entry.Length)
	return err
}

func (o *compareOptions) run(a *app, args []string) error {
	r := &reporter{console: a.console, json: o.json, listed: o.MaxReport, many: o.fixtures != ""}
	o.Report, o.MaxReport = r.add, max(o.MaxReport, 1) // JSON always has the first
	var err error
	switch {
	case o.fixtures != "" && len(args) == 0:
		err = o.runFixtures(a)
	case o.fixtures == "" && len(args) == 2:
		r.many = input.IsFolder(args[0])
		err = o.runPair(a, args)
	default:
		err = fmt.Errorf("compare takes GOT and WANT, or --fixtures DIR alone, but has %s", words.Count(len(args), "path", "paths"))
	}
	if err == nil && r.pairs == 0 && a.console.failureCount() == 0 {
		err = fmt.Errorf("nothing to compare: %s and %s hold no arrays", args[0], args[1])
	}
	if r.pairs == 0 {
		return err
	}
	if err != nil {
		a.console.fail(err)
	}
	if o.png != "" && a.console.failureCount() == 0 {
		if err := o.draw(a, r.drawn, r.differing); err != nil {
			a.console.fail(err)
		}
	}
	return r.finish()
}

func (o *compareOptions) runPair(a *app, args []string) error {
	if err := checkPaths(args); err != nil {
		return err
	}
	if err := o.checkPNG(args); err != nil {
		return err
	}
	return a.env.Compare(o.Comparison, args[0], args[1])
}

// checkPNG refuses a picture that would replace an input, in a folder or not.
func (o *compareOptions) checkPNG(inputs []string) error {
	if o.png == "" {
		return nil
	}
	for _, path := range slices.Clone(inputs) {
		if input.IsFolder(path) {
			names, _ := input.Walk(path, nil) // the comparison reports what cannot be listed
			for _, name := range names {
				inputs = append(inputs, input.Join(path, name))
			}
		}
	}
	return job.CheckTargets(inputs, job.Target{Path: "-"}, job.Target{Flag: "--png", Path: o.png})
}

func (o *compareOptions) draw(a *app, pair compare.Pair, differing int) error {
	if pair.Heat != nil && differing > 1 {
		a.console.warn("--png shows only " + pair.Name + ", the first whose values differ")
	}
	heat := pair.Heat
	if pair.Reason == "" {
		heat = compare.NewHeat(pair.Got.Shape)
	} else if heat == nil {
		a.console.warn("--png is not written: no pair could be compared cell by cell")
		return nil
	}
	return a.env.WriteFile(o.png, func(w io.Writer) error { return png.Encode(w, render.HeatImage(heat)) })
}
