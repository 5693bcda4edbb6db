package main

import (
	"fmt"
	"image"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job/plan"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/work"
)

func newShowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show IN",
		Short: "Print an array's values, or draw them as a PNG image",
		Long: `Print an array as an aligned grid, leaving out the middle of a large one. Only
the cells that are shown are read. IN defaults to standard input.`,
		Example: `  tpad show in.npy --slice ":8,::2"
  tpad pad in.npy -w 2 -m edge | tpad show --border 2
  tpad show in.npy --png picture.png`,
	}
	c := &showCommand{app: a, flags: cmd.Flags()}
	c.flags.String("slice", "", "select as NumPy does, with an `INDEX` such as \"0,:8,::2\"")
	c.flags.BoolVar(&c.all, "all", false, "print every cell, however many there are")
	c.flags.String("border", "", "colour a border of these widths, a `TABLE` as for pad --width")
	spec.AddPathFlag(c.flags, &c.png, "png", "", "draw a 2-D slice into `FILE`, from black (least) to white")
	cmd.RunE = a.command(c.run)
	return cmd
}

type showCommand struct {
	*app
	flags *pflag.FlagSet
	png   string
	all   bool
}

func (c *showCommand) run(scope *work.Scope, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("show takes one array, but has %d paths", len(args))
	}
	if len(args) == 0 {
		args = []string{input.Stdin}
	}
	p := spec.NewParser(c.flags)
	index := spec.ListFlag(p, "slice", table.Entry.Slice)
	border := spec.TableFlag(p, "border", table.Entry.Length)
	path := input.ParsePath(args[0])
	p.Fail(input.CheckPaths(path))
	p.Fail(plan.Guard(scope, []input.Path{path}, pictureTarget(c.png)))
	if p.Err() != nil {
		return p.Err()
	}

	if c.all && c.png != "" {
		c.reporter.Unused("--all", "it is for text, and --png is given")
	} else if c.all {
		_, selection, err := c.open(scope, path, index, border)
		if err != nil {
			return err
		}
		return c.console.out.All(c.console, selection)
	}

	// Nothing is printed or drawn until the input has passed its checks, such as a CRC.
	var grid string
	var picture image.Image
	err := scope.Child().Run(func(scope *work.Scope) error {
		name, selection, err := c.open(scope, path, index, border)
		if err != nil {
			return err
		}
		if c.png == "" {
			grid, err = c.console.out.Grid(selection)
		} else {
			picture, err = c.draw(name, selection)
		}
		return err
	})
	if err != nil {
		return err
	}
	if c.png == "" {
		c.console.print(grid)
		return nil
	}
	return c.writePicture(scope, c.png, picture)
}

func (c *showCommand) open(scope *work.Scope, path input.Path, index table.List[table.Slice], border table.Table[int]) (string, render.Selection, error) {
	in, err := c.opener.Skim(scope, path)
	if err != nil {
		return "", render.Selection{}, err
	}
	take := in.Single
	if c.all { // it prints as it goes, so a stream must be checked first
		take = in.Hold
	}
	array, err := take(scope)
	if err != nil {
		return "", render.Selection{}, err
	}
	selection, err := render.Select(scope, array.Array, index, border)
	if err != nil {
		return "", selection, fmt.Errorf("%s: %w", array.Name, err)
	}
	return array.Name, selection, nil
}

func (c *showCommand) draw(name string, selection render.Selection) (image.Image, error) {
	picture, sampled, err := selection.Image()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if sampled {
		c.reporter.Warn(name + ": the picture is an even sample of so large an array; --slice draws a part in full")
	}
	return picture, nil
}
