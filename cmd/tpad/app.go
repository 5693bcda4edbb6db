package main

import (
	"os"
	"runtime"
	"sync"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/model"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

// An app is what every command works with.
type app struct {
	console      *console
	reporter     *work.Reporter
	writer       *output.Writer
	opener       *input.Opener // set once the flags are known
	verbatimArgs int           // at the end of the command line, which are no paths

	modelMutex sync.Mutex
	model      *model.Process // once it has been started
	view       spec.ViewFlag
}

func newApp() *app {
	a := &app{writer: new(output.Writer)}
	a.console = &console{err: styleFor(os.Stderr, "auto")}
	a.reporter = work.NewReporter(a.console.printWarning, a.console.printError)
	return a
}

// command makes a Cobra action of a function, which it runs in the outermost scope.
func (a *app) command(run func(scope *work.Scope, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return work.NewScope(cmd.Context(), work.ProcessBudget()).Run(func(scope *work.Scope) error {
			scope.SetReporter(a.reporter)
			a.opener = input.NewOpener(a.view.Chosen)
			a.console.showProgress(scope.Meter())
			args = args[:len(args)-a.verbatimArgs]
			if runtime.GOOS == "windows" { // where no shell does it
				args = input.ExpandWildcards(args)
			}
			defer a.reporter.WarnOfUnused()
			return run(scope, args)
		})
	}
}
