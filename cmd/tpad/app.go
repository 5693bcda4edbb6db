package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// An app is what every command works with.
type app struct {
	console  *console
	reporter *work.Reporter
	writer   *output.Writer
	runner   *batch.Runner
	opener   *input.Opener // set once the flags are known
	view     spec.ViewFlag
}

func newApp() *app {
	a := &app{writer: new(output.Writer)}
	a.console = &console{err: styleFor(os.Stderr, "auto")}
	a.reporter = work.NewReporter(a.console.printWarning, a.console.printError)
	a.runner = &batch.Runner{Writer: a.writer, Fail: func(err error) { a.reporter.Fail(err) }}
	return a
}

// command makes a Cobra action of a function, which it runs in the outermost scope.
func (a *app) command(run func(scope *work.Scope, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return work.NewScope(cmd.Context(), work.ProcessBudget()).Run(func(scope *work.Scope) error {
			scope.SetReporter(a.reporter)
			a.opener = input.NewOpener(a.view.Chosen)
			a.console.showProgress(scope.Meter())
			if runtime.GOOS == "windows" { // where no shell does it
				args = input.ExpandWildcards(args)
			}
			defer a.reporter.WarnOfUnused()
			return run(scope, args)
		})
	}
}

// addWritingFlags adds the flags of every command that writes arrays.
func (a *app) addWritingFlags(flags *pflag.FlagSet) {
	flags.BoolVarP(&a.runner.DryRun, "dry-run", "n", false, "print the shape and size of each output, and write nothing")
	flags.BoolVar(&a.writer.SkipExisting, "skip-existing", false, "leave existing outputs alone, to resume a run")
	flags.BoolVar(&a.writer.Sync, "sync", false, "flush outputs to the disk")
}

// addBatchFlags adds the flags that say how a command works through many outputs.
func (a *app) addBatchFlags(flags *pflag.FlagSet) {
	flags.IntVarP(&a.runner.Jobs, "jobs", "j", 0,
		fmt.Sprintf("with --out-dir, work on `N` files at a time (default one per core, at most %d)", work.MaxJobs))
	flags.String("shard", "", "with --out-dir, do only part `K/N` of the work: 0/4 to 3/4 for four machines")
}

// parseOutputFlags checks the choice between -o and --out-dir, and for a folder sets the runner up.
func (a *app) parseOutputFlags(flags *pflag.FlagSet, out, outDir string) error {
	switch {
	case out != "" && outDir != "":
		return errors.New("-o and --out-dir each say where to write; use only one")
	case outDir == "" && flags.Changed("shard"):
		return errors.New("--shard needs --out-dir")
	case outDir == "" && flags.Changed("jobs"):
		a.reporter.Unused("--jobs", "it is for the files of --out-dir")
	}
	if outDir == "" {
		return nil
	}
	if !flags.Changed("jobs") {
		a.runner.Jobs = runtime.GOMAXPROCS(0)
	}
	if a.runner.Jobs < 1 {
		return fmt.Errorf("--jobs %d: it must be 1 or more", a.runner.Jobs)
	}
	p := spec.NewParser(flags)
	a.runner.Shard = spec.ValueFlag(p, "shard", batch.ParseShard)
	return p.Err()
}
