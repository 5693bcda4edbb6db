package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/conform/fixture"
	"example.com/tpad.git/internal/conform/suite"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newFixturesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fixtures DIR",
		Short: "Write test inputs and np.pad's results (golden files) for your own pad kernel",
		Long: `Write a fixture set into DIR: inputs, the results that np.pad gives for them, and
manifest.json and cases.tsv, which say which pad gives which. Have your own pad
write RESULTS/NAME.npy or RESULTS/NAME.bin for each case, and then run
tpad compare --fixtures DIR RESULTS.

The cases come from a built-in suite that is made to catch mistakes, or from
--cases. To leave out a kind of case, give its tag to --without:

  wide      a width of over n-1 for reflect, or over n for symmetric and wrap
  uneven    an axis whose before and after differ
  empty     an input axis of length 0
  special   NaN, infinities, -0, subnormals or a dtype's extremes
  large     over 65,536 output cells
  negative  crops, by PyTorch's rule; written only if you give --with negative
  common    the suite's shapes and widths from real networks, for fast paths

Writing again removes the files of cases that are gone. No file is replaced or
removed unless tpad wrote it.`,
		Example: `  tpad fixtures golden
  tpad fixtures golden --ranks 4 --axis -2,-1 --raw
  tpad fixtures golden --modes reflect,circular --dtypes float16,int64 --without wide
  tpad fixtures own --cases cases.json
  tpad fixtures own --cases cases.json --check`,
	}
	flags := cmd.Flags()
	c := &fixturesCommand{writingCommand: writingCommand{app: a, flags: flags}}
	suite.AddFlags(flags)
	spec.AddPathFlag(flags, &c.maker.CasesPath, "cases", "", "instead of the suite, take a JSON list of np.pad calls from `FILE`")
	flags.BoolVar(&c.maker.Raw, "raw", false, "also write headerless NAME.in.bin and NAME.want.bin")
	flags.BoolVar(&c.maker.OnlyChecks, "check", false, "write nothing, and exit 1 if DIR is not what these flags give")
	flags.BoolVarP(&c.dryRun, "dry-run", "n", false, "print the cases and what would change, and write nothing")
	cmd.RunE = a.command(c.run)
	return cmd
}

type fixturesCommand struct {
	writingCommand
	maker   fixture.Maker
	files   int             // in the set
	gone    int             // files of cases that it no longer has
	changes fixture.Changes // that --check finds
}

func (c *fixturesCommand) run(scope *work.Scope, args []string) error {
	switch {
	case len(args) != 1:
		return fmt.Errorf("one folder is needed, not %s; see tpad fixtures --help", words.Count(len(args), "path", "paths"))
	case args[0] == "":
		return errors.New("a path is empty")
	case args[0] == input.Stdin:
		return errors.New("a fixture set is a folder, so it cannot go to standard output")
	}
	c.outDir, c.runner.Existing = args[0], plan.Refresh
	summary, err := c.execute(scope, c.plan)
	switch {
	case err != nil:
		return err
	case c.maker.OnlyChecks:
		return c.printChanges()
	case c.dryRun:
		c.printSummary("would write", "would remove", summary)
	case !c.console.quiet:
		c.printSummary("wrote", "removed", summary)
	}
	return nil
}

func (c *fixturesCommand) plan(scope *work.Scope) (p *plan.Plan, err error) {
	const mostJobs = 4 // each holds an input of the suite in memory
	c.runner.Jobs = min(c.runner.Jobs, mostJobs)
	c.maker.Dir, c.maker.Generator = c.outDir, "tpad "+buildVersion()
	c.maker.Drafts, err = c.drafts(scope)
	if err != nil {
		return nil, err
	}
	if c.maker.OnlyChecks {
		c.runner.Sink = &c.changes
	} else if c.dryRun {
		c.printCases()
	}
	p, c.files = c.maker.Plan()
	c.gone = len(p.Obsolete)
	return p, nil
}

func (c *fixturesCommand) drafts(scope *work.Scope) (none plan.List[fixture.Draft], err error) {
	if c.maker.CasesPath != "" {
		for _, name := range suite.FlagNames() {
			if c.flags.Changed(name) {
				return none, fmt.Errorf("--%s chooses from the built-in suite, so it does not combine with --cases", name)
			}
		}
		drafts, err := fixture.FromCases(scope, c.opener, c.maker.CasesPath)
		return plan.ListOf(drafts...), err
	}
	if c.view.Chosen != nil {
		return none, fmt.Errorf("--view is for the inputs of --cases; for the built-in suite, use --dtypes %s", c.view.Chosen.Format.Name)
	}
	choice, err := suite.ParseFlags(c.flags)
	if err != nil {
		return none, err
	}
	cases, err := choice.Cases()
	return fixture.FromSuite(cases), err
}

func (c *fixturesCommand) printChanges() error {
	const mostListed = 20
	var lines []string
	for _, path := range slices.Sorted(slices.Values(c.changes.Stale)) {
		lines = append(lines, "stale: "+path)
	}
	for _, path := range c.changes.Gone {
		lines = append(lines, "left over: "+path)
	}
	var err error
	summary := fmt.Sprintf("%s: all %d files are up to date", c.maker.Dir, c.files)
	if len(lines) > 0 {
		err = errDifferent
		summary = fmt.Sprintf("%s: %d of %d files are stale, and %d left over; run this without --check to mend it",
			c.maker.Dir, len(c.changes.Stale), c.files, len(c.changes.Gone))
	}
	if len(lines) > mostListed {
		lines = append(slices.Clip(lines[:mostListed]), fmt.Sprintf("and %d more", len(lines)-mostListed))
	}
	if !c.console.quiet {
		for _, line := range append(lines, summary) {
			c.printLine(line)
		}
	}
	return err
}

func (c *fixturesCommand) printCases() {
	for i := range c.maker.Drafts.Len {
		d := c.maker.Drafts.At(i)
		c.printLine(fmt.Sprintf("%s: --width %q: %v -> %s", d.Name, table.Spell(d.PadWidth), tensor.Shape(d.Shape), job.DescribeOutput(d.Out)))
	}
}

func (c *fixturesCommand) printSummary(wrote, removed string, summary plan.Summary) {
	line := fmt.Sprintf("%s: %s; %s %d of %d files", c.maker.Dir, words.Count(c.maker.Drafts.Len, "case", "cases"), wrote, summary.Written, c.files)
	if c.gone > 0 {
		line += fmt.Sprintf(", %s %d", removed, c.gone)
	}
	c.printLine(line)
}

func (c *fixturesCommand) printLine(line string) { c.console.print(render.Printable(line) + "\n") }
