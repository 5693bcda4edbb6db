package main

import (
	"cmp"
	"fmt"
	"image/png"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/table"
)

func newShowCommand(a *app) *cobra.Command {
	var picture string
	cmd := &cobra.Command{
		Use:   "show IN",
		Short: "Print or draw the values",
		Long: `Print an array as an aligned grid, leaving out the middle of a large one. Only
the cells that are shown are read.`,
		Example: `  tpad show in.npy --slice ":8,::2"
  tpad pad in.npy -w 2 -m edge | tpad show --border 2
  tpad show in.npy --png picture.png`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("show takes one array, but has %d paths", len(args))
			}
			return a.show(cmd.Flags(), append(args, "-")[0], picture)
		},
	}
	cmd.Flags().String("slice", "", "select as NumPy does, with an `INDEX` such as \"0,:8,::2\"")
	cmd.Flags().String("border", "", "colour a border of these widths, a `TABLE`")
	addPathFlag(cmd.Flags(), &picture, "png", "", "draw a 2-D slice in `FILE`, from black (least) to white")
	return cmd
}

func (a *app) show(flags *pflag.FlagSet, path, picture string) error {
	index, indexErr := listFlag(flags, "slice", table.Entry.Slice)
	border, borderErr := tableFlag(flags, "border", table.Entry.Length)
	inputs := []string{path}
	if err := cmp.Or(indexErr, borderErr, checkPaths(inputs), job.CheckTargets(inputs, job.Target{Flag: "--png", Path: picture})); err != nil {
		return err
	}
	array, err := a.env.Load(path, true)
	if err != nil {
		return err
	}
	defer array.Close()
	selection, err := render.Select(array.Array, array.Meta.DType, index, border)
	if err != nil {
		return fmt.Errorf("%s: %w", array.Name, err)
	}
	if picture == "" {
		grid, err := a.console.out.Grid(selection)
		a.console.print(grid)
		return err
	}
	image, sampled, err := selection.Image()
	if err != nil {
		return fmt.Errorf("%s: %w", array.Name, err)
	}
	if sampled {
		a.console.warn(array.Name + ": the picture is an even sample of so large an array; --slice draws a part in full")
	}
	return a.env.WriteFile(picture, func(w io.Writer) error { return png.Encode(w, image) })
}
