package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/model"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/work"
)

// pythonModel is also testdata/example/model.py, and is shown in the manual.
const pythonModel = `import sys, types
import numpy as np

batches, results = sys.stdin.buffer, sys.stdout.buffer
sys.stdout = sys.stderr  # so that print cannot spoil the results

while batches.peek(1):
    x = np.lib.format.read_array(types.SimpleNamespace(read=batches.read))
    y = np.stack([-x, x], axis=1)  # your model goes here
    np.save(types.SimpleNamespace(write=results.write), y)
    results.flush()
`

func newRunCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run IN... (-o OUT | --out-dir DIR) [flags] -- COMMAND [ARG...]",
		Short: "Take arrays through a model and back, in tiles or batches, with no file between",
		Long: `Do what tile (with --size or --grid) or stack would, send the batches to COMMAND,
and do with its results what undo would. Each input gives one output.

COMMAND is started once, with no shell. It reads .npy batches, count first, from
its standard input. For each it writes one array with the same count to its
standard output. Results are matched to batches by their order alone, so it must
answer every batch, or exit with an error. This is a whole model:

  ` + strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(pythonModel), "\n", "\n  "), "\n  \n", "\n\n"),
		Example: `  tpad run scans --out-dir labels --size 96 --overlap 24 --axis -3,-2,-1 \
    --batch-size 4 --blend gaussian --argmax 0 -- python unet.py
  tpad run utterances --out-dir frames --axis 0 --batch-size 32 --sort length \
    --multiple 4 --send mask --scale 1/4 -- python encoder.py`,
	}
	flags := cmd.Flags()
	c := &runCommand{writingCommand: writingCommand{app: a, flags: flags}, spec: spec.RunFlags(flags)}
	flags.IntVar(&c.job.BatchSize, "batch-size", 1, "put `N` items or tiles in each batch; a batch of tiles never mixes inputs")
	flags.BoolVar(&c.job.FullBatches, "full-batches", false, "fill a short batch by repeating its last item or tile, and drop those results")
	addSortFlag(flags, &c.job.Sort)
	spec.AddListFlag(flags, "send", "send more arrays after each batch, a `LIST` of names, mask and lengths")
	spec.AddChoiceFlag(flags, &c.receive, "receive", []string{"lengths"}, "the model writes a second array after each result: each item's length")
	c.results = addResultFlags(flags, restore.FlagNames{Axis: "--result-axis", Value: "--result-value", Lengths: "--receive lengths"})
	c.addOutputFlags("write the one input's result to `FILE`", "write each input's result into `DIR`, under the input's name")
	c.addReplaceFlag()
	c.addFilesFromFlag()
	c.addShardingFlags()
	spec.AddListFlag(flags, "key", "of each .npz, take only the members in this `LIST`")
	cmd.RunE = a.command(c.run)
	cmd.Args = c.takeModel
	return cmd
}

type runCommand struct {
	writingCommand
	spec    *spec.Flags
	results *resultFlags
	receive string
	model   []string
	job     job.Run
}

// takeModel notes the words after --, before anything takes them for paths.
func (c *runCommand) takeModel(cmd *cobra.Command, args []string) error {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 || dash == len(args) {
		return errors.New("run needs a model: end the line with -- and its command, as in -- python model.py")
	}
	c.model = slices.Clone(args[dash:])
	c.verbatimArgs = len(c.model)
	return nil
}

func (c *runCommand) run(scope *work.Scope, args []string) error {
	if err := c.parse(args); err != nil {
		return err
	}
	if len(args) == 0 && c.filesFrom == "" {
		args = []string{"-"}
	}
	if !c.dryRun {
		c.job.StartModel = func() (*model.Process, error) { return c.startModel(c.model) }
	}
	_, err := c.withRunner(scope, func(scope *work.Scope) (summary plan.Summary, err error) {
		c.job.Job, err = c.loadJob(scope, c.spec, args)
		if err != nil {
			return summary, err
		}
		return c.job.Execute(scope, c.runner)
	})
	return err
}

func (c *runCommand) parse(args []string) (err error) {
	c.job.IsTiled = c.flags.Changed("size") || c.flags.Changed("grid")
	switch {
	case c.out == "" && c.outDir == "":
		return errors.New("run needs an output: -o FILE for one input, or --out-dir DIR")
	case c.out != "" && (len(args) > 1 || c.filesFrom != ""):
		return errors.New("-o takes the result of one input; for many, use --out-dir DIR")
	case c.job.BatchSize < 1:
		return fmt.Errorf("--batch-size %d: it must be 1 or more", c.job.BatchSize)
	}
	misplaced, why := "halo overlap last where cover blend", "tiles, so it needs --size or --grid"
	if c.job.IsTiled {
		misplaced, why = "allow-crop crop-align sort receive", "whole items, so it does not combine with --size or --grid"
	}
	for name := range strings.FieldsSeq(misplaced) {
		if c.flags.Changed(name) {
			return fmt.Errorf("--%s is for %s", name, why)
		}
	}
	p := spec.NewParser(c.flags)
	for _, extra := range spec.ListFlag(p, "send", c.parseExtra).Values {
		if extra == nil {
			return errors.New("--send takes names, mask and lengths, not _")
		}
		c.job.Send = append(c.job.Send, *extra)
	}
	if p.Err() != nil {
		return p.Err()
	}
	c.job.Options, err = c.results.parse(c.receive != "")
	return err
}

func (c *runCommand) parseExtra(e table.Entry) (job.Extra, error) {
	switch extra := job.Extra(strings.ToLower(e.Text)); {
	case extra != job.Names && extra != job.Mask && extra != job.Lengths:
		return "", fmt.Errorf("%q is not names, mask or lengths", e.Text)
	case extra != job.Names && c.job.IsTiled:
		return "", fmt.Errorf("tiles have no %s; only names can go with them", extra)
	default:
		return extra, nil
	}
}

// startModel sees to it that the model does not outlive tpad, and has the terminal to itself.
func (a *app) startModel(command []string) (*model.Process, error) {
	a.writer.CatchSignals()
	a.console.clearProgress()
	restoreForChildren()
	a.modelMutex.Lock()
	defer a.modelMutex.Unlock()
	process, err := model.Start(command)
	a.model = process
	return process, err
}

// stopModel is for a process that is about to end. No model can be started afterwards.
func (a *app) stopModel() {
	a.modelMutex.Lock()
	if a.model != nil {
		a.model.Stop()
	}
}
