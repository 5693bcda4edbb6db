package main

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/job"
	"example.com/tpad.git/internal/npy"
	"example.com/tpad.git/internal/render"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

func newInfoCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "info IN...",
		Short: "List each array's dtype, shape, memory order and size",
		Long: `List every array in the given files and folders, from its header. IN defaults to
standard input. A truncated file is an error.`,
		Example: `  tpad info in.npy features
  tpad info --json in.npy`,
		RunE: a.command(func(scope *work.Scope, args []string) error {
			if len(args) == 0 {
				args = []string{"-"}
			}
			paths := input.ParsePaths(args)
			if err := input.CheckPaths(paths...); err != nil {
				return err
			}
			if asJSON {
				return a.listJSON(scope, paths)
			}
			return a.listTable(scope, paths)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list")
	return cmd
}

// list reports each array. A pickled one comes with its error, and any other with nil.
func (a *app) list(scope *work.Scope, paths []input.Path, report func(string, npy.Header, *npy.PickleError)) error {
	list := job.List{
		Opener:       a.opener,
		Report:       func(name string, h npy.Header) { report(name, h, nil) },
		ReportPickle: func(name string, pickle *npy.PickleError) { report(name, pickle.Header, pickle) },
	}
	return list.Run(scope, paths)
}

func (a *app) listTable(scope *work.Scope, paths []input.Path) error {
	const alignedTogether = 1000 // lines; the rest of a huge folder is not held back
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	flush := func() {
		_ = columns.Flush() // a Builder does not fail
		a.console.print(text.String())
		text.Reset()
	}
	defer flush()
	lines := 0
	return a.list(scope, paths, func(name string, h npy.Header, pickle *npy.PickleError) {
		size := words.Bytes(h.Bytes())
		if pickle != nil {
			size = "pickled"
		}
		format := fmt.Sprintf("format %d.0", h.Version)
		if h.Version == 0 {
			format = "headerless"
		}
		_, _ = fmt.Fprintf(columns, "%s\t%v\t%v\t%v order\t%s\t%s\n",
			render.Printable(name), h.DType, h.Shape, h.Declared, format, size)
		lines++
		if lines%alignedTogether == 0 {
			flush()
		}
	})
}

// pickleJSON describes a pickled array.
type pickleJSON struct {
	*render.ArrayJSON
	Bytes *int   `json:"bytes"` // null, because the header does not give a pickle's size
	Error string `json:"error"`
}

func (a *app) listJSON(scope *work.Scope, paths []input.Path) error {
	a.console.print("[")
	defer a.console.print("\n]\n")
	separator := "\n"
	return a.list(scope, paths, func(name string, h npy.Header, pickle *npy.PickleError) {
		h.Order = h.Declared
		entry := render.NewArrayJSON(h.Meta)
		entry.Name = name
		if h.Version != 0 {
			entry.Version = fmt.Sprintf("%d.0", h.Version)
		}
		if pickle != nil {
			a.console.print(separator + render.JSON(pickleJSON{ArrayJSON: entry, Error: pickle.Error()}))
		} else {
			a.console.print(separator + render.JSON(entry))
		}
		separator = ",\n"
	})
}
