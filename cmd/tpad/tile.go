package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/files/output"
	"example.com/tpad.git/internal/job/old"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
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
  tpad tile field.npy --out-dir ranks --grid 4,4,2 --halo 2 --mode wrap --record job.json`,
	}
	flags := cmd.Flags()
	c := &tileCommand{app: a, flags: flags, spec: spec.TileFlags(flags)}
	spec.AddPathFlag(flags, &c.out, "output", "o", "write all tiles as one array to `FILE`")
	spec.AddPathFlag(flags, &c.outDir, "out-dir", "", "write each input's tiles into a folder in `DIR`")
	a.addRecordFlag(flags, &c.job.Record)
	a.addWritingFlags(flags)
	addFilesFromFlag(flags, &c.filesFrom)
	a.addBatchFlags(flags)
	spec.AddListFlag(flags, "key", "of a .npz, cut only the members in this `LIST`")
	cmd.RunE = a.command(c.run)
	return cmd
}

type tileCommand struct {
	*app
	flags                  *pflag.FlagSet
	spec                   *spec.Flags
	job                    old.Tile
	out, outDir, filesFrom string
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
	p := spec.NewParser(c.flags)
	c.job.Keys = spec.KeysFlag(p)
	p.Fail(c.parseOutputFlags(c.flags, c.out, c.outDir))
	if p.Err() != nil {
		return p.Err()
	}
	s, inputs, err := c.loadInputs(scope, c.spec, args, c.filesFrom)
	if err != nil {
		return err
	}
	c.job.Opener, c.job.Runner, c.job.Spec, c.job.DryRun = c.opener, c.runner, s, c.printTiles
	if c.outDir == "" {
		return c.job.One(scope, args[0], c.out)
	}
	return c.job.Many(scope, inputs, c.outDir)
}

func (c *tileCommand) printTiles(name string, in tensor.Meta, grid tile.Grid) {
	if c.job.Record.Path == output.Stdout {
		return
	}
	count := words.Count(grid.Count(), "tile", "tiles")
	if len(in.Shape) > 1 {
		count += " (" + words.Ints(grid.Counts(), " x ") + ")"
	}
	shape := grid.Box(0).Shape.String()
	if !grid.IsUniform() {
		shape = "up to " + shape
	}
	size := describeSize(int(grid.Cells()) * in.DType.Size)
	c.console.print(fmt.Sprintf("%s: %v -> %s of %s %v, %s of data\n", render.Printable(name), in.Shape, count, shape, in.DType, size))
}
