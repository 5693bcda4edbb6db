package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newCompareCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:        "compare (GOT WANT | --fixtures DIR [RESULTS])",
		Short:      "Diff arrays, folders or a fixture set, exactly or as np.allclose does",
		SuggestFor: []string{"diff", "cmp", "allclose"},
		Long: `Compare two arrays, or two folders or .npz files by name. The exit status is 0 if
they match, 1 if they differ and 2 if they could not be compared.

By default shape, dtype and every value must be equal. NaN equals NaN, and -0
equals +0. Byte order and memory order do not matter. With tolerances, a cell
passes if |got - want| <= atol + rtol * |want|, or if it is within --ulp steps.

If GOT is WANT reshaped, transposed, flipped or shifted, a hint says so. There
is none for a pipe.

` + fixturesHelp,
		Example: `  tpad compare got.npy want.npy
  tpad compare got.npy want.npy --atol 1e-6 --border 2 --png where.png
  tpad compare nhwc.npy nchw.npy --transpose 0,3,1,2
  tpad compare got_folder want_folder --json
  tpad compare kernel.bin want.npy --raw --ulp 4
  tpad compare --fixtures golden results`,
	}
	flags := cmd.Flags()
	c := &compareCommand{app: a, flags: flags}
	flags.String("atol", "", "the absolute tolerance, a `NUMBER` as in np.allclose (default 0)")
	flags.String("rtol", "", "the tolerance relative to WANT, a `NUMBER` as in np.allclose (default 0)")
	flags.String("ulp", "", "pass floats that are at most `N` representable values apart")
	flags.BoolVar(&c.job.Rule.NaNDiffers, "nan-differs", false, "NaN and NaT match nothing, as with equal_nan=False")
	flags.BoolVar(&c.job.Rule.IgnoreDType, "ignore-dtype", false, "compare numbers by exact value across dtypes")
	flags.BoolVar(&c.job.Rule.Bitwise, "bitwise", false, "require the same bits, so that -0 differs from +0; byte order may differ")
	spec.AddListFlag(flags, "transpose", "compare np.transpose(GOT, `LIST`) with WANT, such as 0,3,1,2 for NHWC against NCHW")
	spec.AddListFlag(flags, "key", "of two .npz files, compare only the members in this `LIST`")
	spec.AddPathFlag(flags, &c.mask, "mask", "", "compare only where the bool array in `FILE` is true; a mask of lower rank covers the leading axes")
	flags.String("allow", "", "pass an array with up to `N` mismatches; N may be a share of its cells, such as 0.5%")
	flags.BoolVar(&c.job.Metrics, "metrics", false, "also report rms, cosine and snr_db, which never decide the verdict")
	flags.BoolVar(&c.job.Raw, "raw", false, "GOT is headerless: little-endian, in C order, with WANT's dtype and shape")
	flags.IntVar(&c.listed, "max-report", 10, fmt.Sprintf("list the first `N` mismatches, at most %d", compare.MaxListed))
	flags.String("border", "", "say how many mismatches lie in a border of these widths, a `TABLE` as for pad --width")
	flags.BoolVar(&c.json, "json", false, "print one JSON object")
	spec.AddPathFlag(flags, &c.png, "png", "", "draw a map of the mismatches into `FILE`")
	c.addFixtureFlags()
	_ = cmd.MarkFlagDirname("fixtures") // fails only for an unknown flag
	cmd.RunE = a.command(c.run)
	return cmd
}

type compareCommand struct {
	*app
	flags         *pflag.FlagSet
	job           job.Compare
	listed        int // how many mismatches to list
	json          bool
	png, fixtures string
	mask          string
	known         []string // globs
}

func (c *compareCommand) parse() error {
	p := spec.NewParser(c.flags)
	rule := &c.job.Rule
	for _, name := range []string{"atol", "rtol", "ulp", "nan-differs", "ignore-dtype"} {
		if rule.Bitwise && c.flags.Changed(name) {
			return fmt.Errorf("--bitwise asks for the same bits, so it does not combine with --%s", name)
		}
	}
	rule.Atol = spec.ValueFlag(p, "atol", compare.ParseTolerance)
	rule.Rtol = spec.ValueFlag(p, "rtol", compare.ParseTolerance)
	rule.ULP = spec.ValueFlag(p, "ulp", compare.ParseSteps)
	hasTolerance := slices.ContainsFunc([]string{"atol", "rtol", "ulp"}, c.flags.Changed)
	rule.SignedZero = c.fixtures != "" && !hasTolerance
	if c.listed < 0 {
		p.Fail(fmt.Errorf("--max-report %d: it cannot be negative", c.listed))
	}
	c.listed = min(c.listed, compare.MaxListed)
	c.job.MaxReport = c.listed
	c.job.Hints = c.fixtures == "" && (c.json || !c.console.quiet)
	c.job.Border = spec.TableFlag(p, "border", table.Entry.Length)
	c.job.Keys = spec.KeysFlag(p)
	c.job.Allow = spec.ValueFlag(p, "allow", compare.ParseAllowance)
	if c.job.Raw && c.job.Keys != nil {
		p.Fail(errors.New("--key chooses members of two .npz files, so it does not combine with --raw; write WANT as FILE.npz:NAME"))
	}
	p.Fail(c.parseTranspose(p))
	p.Fail(c.checkFixtureFlags())
	return p.Err()
}

// parseTranspose needs no array, since the list has an entry for every axis.
func (c *compareCommand) parseTranspose(p *spec.Parser) error {
	list := spec.ListFlag(p, "transpose", table.Entry.Int)
	switch {
	case !c.flags.Changed("transpose"):
		return nil
	case c.job.Raw:
		return errors.New("--raw gives GOT the shape of WANT, so it does not combine with --transpose; write GOT as FILE:DTYPE:SHAPE")
	case c.fixtures != "":
		return errors.New("a fixture's result must have the axes of its case, so --fixtures does not combine with --transpose")
	}
	axes, err := table.ChooseAxes(list, len(list.Values))
	if err != nil {
		return list.Errorf("list every axis of GOT once, as in 0,3,1,2 for four axes")
	}
	c.job.Transpose = append([]int{}, axes.Chosen...) // not nil, even for a scalar
	return nil
}

func (c *compareCommand) run(scope *work.Scope, args []string) error {
	if err := c.parse(); err != nil {
		return err
	}
	r := &pairPrinter{console: c.console, reporter: c.reporter, json: c.json, listed: c.listed}
	c.job.Opener, c.job.Report = c.opener, r.add

	var err error
	switch {
	case c.fixtures != "" && len(args) == 0:
		r.many, r.testsTpad = true, true
		err = scope.Child().Run(c.compareFixtures)
	case c.fixtures != "" && len(args) == 1:
		r.many, r.diagnosed = true, true
		err = scope.Child().Run(func(scope *work.Scope) error { return c.compareResults(scope, args[0], r) })
	case c.fixtures == "" && len(args) == 2:
		r.many = input.IsFolder(args[0])
		c.job.OmitHeat = r.many && c.png == ""
		err = scope.Child().Run(func(scope *work.Scope) error { return c.comparePaths(scope, input.ParsePaths(args)) })
		r.passedOver = c.job.PassedOver
	default:
		return fmt.Errorf("compare takes GOT and WANT, or --fixtures DIR and at most RESULTS, but has %s", words.Count(len(args), "path", "paths"))
	}
	if err == nil && r.pairs == 0 && c.reporter.Failures() == 0 {
		return fmt.Errorf("nothing to compare: %s and %s hold no arrays", args[0], args[1])
	}
	if r.pairs == 0 || scope.Err() != nil {
		return err
	}

	c.reporter.Fail(err)
	if c.job.Keys != nil {
		c.reporter.UnusedSoFar("--key", "it chooses members of .npz files, and no pair of those was compared")
	}
	c.reporter.WarnOfUnused() // now, so that JSON can list them
	if c.png != "" && c.reporter.Failures() == 0 {
		c.reporter.Fail(c.draw(scope, r.drawn, max(r.differing, r.withMismatches)))
	}
	return r.finish()
}

func (c *compareCommand) comparePaths(scope *work.Scope, paths []input.Path) error {
	if err := c.prepare(scope, paths, nil); err != nil {
		return err
	}
	return c.job.Run(scope, paths[0], paths[1])
}

// prepare checks the paths that the user typed and those that a manifest lists, and opens the mask.
func (c *compareCommand) prepare(scope *work.Scope, typed, listed []input.Path) error {
	mask := input.ParsePath(c.mask)
	if c.mask != "" {
		typed = append(slices.Clone(typed), mask)
	}
	if err := input.CheckPaths(typed...); err != nil {
		return err
	}
	if err := c.checkPNG(scope, slices.Concat(typed, listed)); err != nil {
		return err
	}
	if c.mask == "" {
		return nil
	}
	return c.job.LoadMask(scope, mask)
}

// checkPNG refuses a picture that would replace an input, or a file in an input folder.
func (c *compareCommand) checkPNG(scope *work.Scope, paths []input.Path) error {
	if c.png == "" {
		return nil
	}
	items, _ := input.List(paths) // the comparison reports what cannot be listed
	var files []input.Path
	for _, item := range items {
		files = append(files, item.Path)
	}
	return plan.Guard(scope, files, plan.Target{Path: output.Stdout}, pictureTarget(c.png))
}

func (c *compareCommand) draw(scope *work.Scope, pair compare.Pair, differing int) error {
	if pair.Heat != nil && differing > 1 {
		c.reporter.Warn("--png shows only " + pair.Name + ", the first whose values differ")
	}
	heat := pair.Heat
	if pair.Equal() && heat == nil {
		heat = compare.NewHeat(pair.Got.Shape)
	}
	if heat == nil {
		c.reporter.Warn("--png is not written: no pair could be compared cell by cell")
		return nil
	}
	return c.writePicture(scope, c.png, render.HeatImage(heat))
}
