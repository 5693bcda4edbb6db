package main

import (
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/batch"
	"example.com/tpad.git/internal/input"
	"example.com/tpad.git/internal/option"
	"example.com/tpad.git/internal/output"
	"example.com/tpad.git/internal/work"
)

// An app is what every command works with.
type app struct {
	console *console
	writer  *output.Writer
	runner  *batch.Runner
	opener  *input.Opener // set once the flags are known
	view    option.View
}

func newApp() *app {
	a := &app{writer: new(output.Writer)}
	a.console = &console{warned: map[string]bool{}, err: styleFor(os.Stderr, "auto")}
	a.runner = &batch.Runner{Writer: a.writer, Fail: a.console.fail}
	return a
}

// command makes a Cobra action of a function, which it runs in the outermost scope.
func (a *app) command(run func(scope *work.Scope, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return work.NewScope(cmd.Context(), work.ProcessBudget()).Run(func(scope *work.Scope) error {
			a.opener = input.NewOpener(a.view.Chosen, a.console.warn)
			a.console.showProgress(scope.Meter())
			if runtime.GOOS == "windows" { // where no shell does it
				args = input.ExpandWildcards(args)
			}
			defer a.opener.WarnOfIdleView()
			return run(scope, args)
		})
	}
}

// addWritingFlags adds the flags of every command that writes arrays.
func (a *app) addWritingFlags(flags *pflag.FlagSet) {
	flags.BoolVarP(&a.runner.DryRun, "dry-run", "n", false, "print the widths, shape and size, and write nothing")
	flags.BoolVar(&a.writer.SkipExisting, "skip-existing", false, "leave existing outputs alone")
	flags.BoolVar(&a.writer.Sync, "sync", false, "flush outputs to the disk")
}

// addBatchFlags adds the flags that say how a command works through many outputs.
func (a *app) addBatchFlags(flags *pflag.FlagSet) {
	flags.IntVarP(&a.runner.Jobs, "jobs", "j", 0,
		fmt.Sprintf("with --out-dir, work on `N` files at a time (default one per core, at most %d)", work.MaxJobs))
	flags.String("shard", "", "with --out-dir, take only share `K/N` of the inputs, K from 0")
}

// parseBatchFlags sets the runner up for a command that writes into a folder.
func (a *app) parseBatchFlags(flags *pflag.FlagSet) error {
	if !flags.Changed("jobs") {
		a.runner.Jobs = runtime.GOMAXPROCS(0)
	}
	if a.runner.Jobs < 1 {
		return fmt.Errorf("--jobs %d: it must be 1 or more", a.runner.Jobs)
	}
	p := option.NewParser(flags)
	a.runner.Shard = option.Value(p, "shard", batch.ParseShard)
	return p.Err()
}
