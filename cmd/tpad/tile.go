package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/work"
)

func newTileCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tile IN... (--size LIST | --grid LIST) (-o OUT | --out-dir DIR)",
		Short: "Cut arrays into patches, sliding windows or sub-domains with halos",
		Long: `Cut an array into tiles: patches for a model, or sub-domains with ghost cells. With
-o they are one array, count first. With --out-dir each input gets a folder of
numbered files. The last axis varies fastest. tpad undo joins them again.

A tile is a core with a halo round it. Inside the array a halo holds the
neighbours' data, and outside it the padding of --mode. LIST and TABLE are as in
tpad pad --help.`,
		Example: `  tpad tile scan.npy -o patches.npy --size 96 --overlap 16 --record job.json
  tpad tile image.npy -o patches.npy --size 256,256,_ --halo 8 --mode reflect
  tpad tile slide.npy -o patches.npy --size 256,256,_ --where tissue.npy --origins at.npy
  tpad tile field.npy --out-dir ranks --grid 4,4,2 --halo 2 --mode wrap --record job.json`,
	}
	flags := cmd.Flags()
	c := &tileCommand{writingCommand: writingCommand{app: a, flags: flags}, spec: spec.TileFlags(flags)}
	c.addOutputFlags("write all tiles as one array to `FILE`", "write each input's tiles into a folder in `DIR`")
	spec.AddPathFlag(flags, &c.job.Origins, "origins", "", "also write where each tile's first cell lies in its input to `FILE` (a folder with --out-dir)")
	c.addRecordFlag()
	c.addFilesFromFlag()
	c.addRunnerFlags()
	spec.AddListFlag(flags, "key", "of a .npz, cut only the members in this `LIST`")
	cmd.RunE = a.command(c.run)
	return cmd
}

type tileCommand struct {
	writingCommand
	spec *spec.Flags
	job  job.Tile
}

func (c *tileCommand) run(scope *work.Scope, args []string) error {
	switch {
	case c.out == "" && c.outDir == "":
		return errors.New("tile needs an output: -o FILE, -o - for standard output, or --out-dir DIR")
	case c.out != "" && (len(args) > 1 || c.filesFrom != ""):
		return errors.New("-o takes the tiles of one input; for many, use --out-dir DIR")
	case len(args) == 0 && c.filesFrom == "":
		args = []string{"-"}
	}
	return c.runJob(scope, c.spec, args, &c.job.Job, func(scope *work.Scope) (*plan.Plan, error) {
		c.job.Shard = c.runner.Shard
		return c.job.Plan(scope)
	})
}
