package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// A writingCommand is what the commands that write arrays have in common: the flags that
// say where and how, and the way from a plan to its files.
type writingCommand struct {
	*app
	flags *pflag.FlagSet

	out, outDir, filesFrom, record string
	dryRun, skipExisting, replace  bool
	runner                         plan.Runner
}

func (c *writingCommand) addOutputFlags(fileUsage, folderUsage string) {
	spec.AddPathFlag(c.flags, &c.out, "output", "o", fileUsage)
	spec.AddPathFlag(c.flags, &c.outDir, "out-dir", "", folderUsage)
}

func (c *writingCommand) addRecordFlag() {
	spec.AddPathFlag(c.flags, &c.record, "record", "", "also write a JSON `FILE` with which tpad undo can reverse this")
}

func (c *writingCommand) addFilesFromFlag() {
	spec.AddPathFlag(c.flags, &c.filesFrom, "files-from", "", "read more inputs from `FILE` (- for standard input), one a line or NUL-separated")
}

func (c *writingCommand) addRunnerFlags() {
	c.flags.IntVarP(&c.runner.Jobs, "jobs", "j", 0,
		fmt.Sprintf("with --out-dir, work on `N` files at a time (default one per core, at most %d)", work.MaxJobs))
	c.addShardingFlags()
}

// addShardingFlags is addRunnerFlags less -j.
func (c *writingCommand) addShardingFlags() {
	c.flags.BoolVarP(&c.dryRun, "dry-run", "n", false, "print the shape and size of each output, and write nothing")
	c.flags.BoolVar(&c.skipExisting, "skip-existing", false, "resume a run: check the outputs that exist, and write only the others")
	c.flags.BoolVar(&c.writer.Sync, "sync", false, "flush outputs to the disk")
	c.flags.String("shard", "", "with --out-dir, do only part `K/N` of the work: 0/4 to 3/4 for four machines")
}

// addReplaceFlag is for a command whose outputs have the names of the originals themselves.
// Its --out-dir replaces nothing unless it is asked to.
func (c *writingCommand) addReplaceFlag() {
	c.flags.BoolVar(&c.replace, "replace", false, "let --out-dir replace files; with --skip-existing, only the stale ones")
}

func (c *writingCommand) chooseWhatIsReplaced() error {
	asksFirst := c.flags.Lookup("replace") != nil && c.outDir != ""
	switch {
	case c.replace && c.outDir == "":
		return errors.New("--replace is for --out-dir; -o replaces its file anyway")
	case c.replace && c.skipExisting:
		c.runner.Existing = plan.Refresh
	case c.skipExisting:
		c.runner.Existing = plan.Skip
	case asksFirst && !c.replace:
		c.runner.Existing = plan.Refuse
	}
	c.runner.HowToReplace = "drop --skip-existing to replace every output"
	if asksFirst {
		c.runner.HowToReplace = "add --replace"
	}
	return nil
}

// parseRunnerFlags checks the choice between -o and --out-dir, and sets the runner up.
func (c *writingCommand) parseRunnerFlags() error {
	hasJobs := c.flags.Changed("jobs")
	switch {
	case c.out != "" && c.outDir != "":
		return errors.New("-o and --out-dir each say where to write; use only one")
	case c.outDir == "" && c.flags.Changed("shard"):
		return errors.New("--shard needs --out-dir")
	case c.outDir == "" && hasJobs:
		c.reporter.Unused("--jobs", "it is for the files of --out-dir")
	case !hasJobs:
		c.runner.Jobs = work.Cores()
	case c.runner.Jobs < 1:
		return fmt.Errorf("--jobs %d: it must be 1 or more", c.runner.Jobs)
	}
	p := spec.NewParser(c.flags)
	p.Fail(c.chooseWhatIsReplaced())
	c.runner.Shard = spec.ValueFlag(p, "shard", plan.ParseShard)
	return p.Err()
}

func (c *writingCommand) destination() job.Destination {
	if c.dryRun && c.out == output.Stdout && c.record == output.Stdout { // the record is printed in the array's place
		return job.Destination{Path: os.DevNull}
	}
	return job.Destination{Path: cmp.Or(c.out, c.outDir), IsFolder: c.outDir != ""}
}

// loadJob reads the flags that pad, stack and tile share, and opens the files that they name.
func (c *writingCommand) loadJob(scope *work.Scope, flags *spec.Flags, args []string) (job.Job, error) {
	p := spec.NewParser(c.flags)
	j := job.Job{Opener: c.opener, Args: input.ParsePaths(args), Keys: spec.KeysFlag(p), Out: c.destination(), Record: c.record}
	if p.Err() != nil {
		return j, p.Err()
	}
	var err error
	j.Spec, err = flags.Parse()
	if err != nil {
		return j, err
	}
	paths := slices.Concat(j.Args, j.Spec.Paths())
	if c.filesFrom != "" {
		paths = append(paths, input.FilePath(c.filesFrom))
	}
	if err := input.CheckPaths(paths...); err != nil {
		return j, err
	}
	if err := j.Spec.Load(scope, c.opener); err != nil || c.filesFrom == "" {
		return j, err
	}
	j.FilesFrom, err = input.ReadFilesFrom(c.filesFrom)
	if err == nil && len(args)+len(j.FilesFrom.Paths) == 0 {
		return j, fmt.Errorf("--files-from %s: it names no files", c.filesFrom)
	}
	return j, err
}

// runJob completes a job from the flags, and executes the plan that it then makes.
func (c *writingCommand) runJob(scope *work.Scope, flags *spec.Flags, args []string, j *job.Job, build func(*work.Scope) (*plan.Plan, error)) error {
	_, err := c.execute(scope, func(scope *work.Scope) (*plan.Plan, error) {
		loaded, err := c.loadJob(scope, flags, args)
		if err != nil {
			return nil, err
		}
		*j = loaded
		return build(scope)
	})
	return err
}

// execute builds a plan and carries it out.
func (c *writingCommand) execute(scope *work.Scope, build func(*work.Scope) (*plan.Plan, error)) (plan.Summary, error) {
	return c.withRunner(scope, func(scope *work.Scope) (plan.Summary, error) {
		p, err := build(scope)
		if err != nil {
			return plan.Summary{}, err
		}
		return c.runner.Execute(scope, p)
	})
}

// withRunner sets the runner up for some work. Outputs that are named one by one take their
// places last, when all that the work has opened has been checked and closed.
func (c *writingCommand) withRunner(scope *work.Scope, do func(*work.Scope) (plan.Summary, error)) (plan.Summary, error) {
	var summary plan.Summary
	c.runner.Start = time.Now()
	if err := c.parseRunnerFlags(); err != nil {
		return summary, err
	}
	scope.SetScratchDir(c.destination().ScratchDir)
	named := c.writer.NewGroup(scope)
	defer named.Discard()
	c.chooseSink(named)
	err := scope.Child().Run(func(scope *work.Scope) (err error) {
		summary, err = do(scope)
		return err
	})
	if err != nil || summary.Failed > 0 {
		return summary, err
	}
	return summary, named.Commit()
}

func (c *writingCommand) chooseSink(named *output.Group) {
	switch {
	case c.dryRun:
		c.runner.Sink = plan.DryRun{Say: c.sayDry, Stdout: c.console}
		c.runner.Jobs = 1 // so that the lines come in order
		c.opener.SkimsAll = true
	case c.outDir != "":
		c.runner.Sink = &plan.Folders{Writer: c.writer}
	default:
		c.runner.Sink = plan.Files{Writer: c.writer, Group: named}
	}
}

// sayDry prints a line of a dry run. One that prints the record prints nothing else.
func (c *writingCommand) sayDry(line string) {
	if c.record != output.Stdout {
		c.console.print(render.Printable(line) + "\n")
	}
}
