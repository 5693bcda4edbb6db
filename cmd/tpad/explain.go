package main

import (
	"fmt"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/conform/explain"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newExplainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain IN PADDED",
		Short: "Find the widths and mode of the pad that turns one array into another",
		Long: `Print the simplest flags with which "tpad pad IN" gives PADDED. tpad checks them
before it prints them, and nothing else goes to standard output.

If no pad fits, the exit status is 1, and standard error says where the input
lies, which sides are which mode, and the first cell that fits none.

Crops and interior padding are found only in arrays of up to 1 MiB.`,
		Example: `  tpad explain in.npy out.npy
  ./my_kernel < in.npy | tpad explain in.npy - --json`,
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object")
	cmd.RunE = a.command(func(scope *work.Scope, args []string) error {
		if len(args) != 2 {
			return fmt.Errorf("explain takes IN and PADDED, but has %s", words.Count(len(args), "path", "paths"))
		}
		paths := input.ParsePaths(args)
		if err := input.CheckPaths(paths...); err != nil {
			return err
		}
		answer, err := a.findPad(scope, paths)
		if err != nil {
			return err
		}
		return printAnswer(a.console, answer, *asJSON)
	})
	return cmd
}

// findPad looks for the pad that turns the first file's array into the second's.
func (a *app) findPad(scope *work.Scope, paths []input.Path) (explain.Answer, error) {
	var arrays []tensor.Array
	for _, path := range paths {
		in, err := a.opener.Open(scope, path)
		if err != nil {
			return explain.Answer{}, err
		}
		held, err := in.Hold(scope)
		if err != nil {
			return explain.Answer{}, err
		}
		a.opener.CheckView(scope, held)
		arrays = append(arrays, held.Array)
	}
	return explain.Find(scope, arrays[0], arrays[1], explain.Options{})
}

// answerJSON's keys are a promise: scripts depend on them.
type answerJSON struct {
	Found bool     `json:"found"`
	Args  []string `json:"args,omitempty"`
	Notes []string `json:"notes,omitempty"`
}

func printAnswer(c *console, answer explain.Answer, asJSON bool) error {
	switch {
	case asJSON:
		c.print(render.JSON(answerJSON{answer.Found, answer.Args, answer.Notes}) + "\n")
	case answer.Found:
		c.print(words.ShellLine(answer.Args) + "\n")
	default:
		c.tell("no pad fits", answer.Notes)
	}
	if !answer.Found {
		return errDifferent
	}
	return nil
}

// tell writes a report to standard error, for a command whose standard output is for programs.
func (c *console) tell(headline string, details []string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.quiet {
		return
	}
	c.progress.clear()
	text := "tpad: " + c.err.Bad(headline) + "\n"
	for _, line := range details {
		text += "  " + render.Printable(line) + "\n"
	}
	_, _ = fmt.Fprint(color.Error, text)
}
