package main

import (
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/job/restore"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tile"
)

// resultFlags say how a model's results differ from what it was given.
type resultFlags struct {
	set     *pflag.FlagSet
	options restore.Options
}

func addResultFlags(set *pflag.FlagSet, names restore.FlagNames) *resultFlags {
	f := &resultFlags{set: set, options: restore.Options{Flags: names}}
	spec.AddListFlag(set, withoutDashes(names.Axis), "where the chosen axes lie in the results, a `LIST`, if they have moved")
	set.String("scale", "", "results are this many times as long on the chosen axes: 4, 1/4 or 0.25, or a `LIST`")
	set.String("trimmed", "", "results have lost this many cells of padding or halo on each side, a `TABLE`; it applies before --scale")
	set.BoolVar(&f.options.Pooled, "pooled", false, "results have lost the chosen axes: there is one row for each item or tile")
	spec.AddChoiceFlag(set, (*string)(&f.options.Blend), "blend", []string{"crop", "mean", "hann", "gaussian"},
		"what a cell gets where tiles overlap (default crop: a copy from the nearer one)")
	set.String("argmax", "", "results are scores: write only the index of the best along `AXIS`, which counts no batch axis")
	set.String(withoutDashes(names.Value), "", "the `VALUE` of cells that no result covers (default 0)")
	return f
}

func withoutDashes(flag string) string { return strings.TrimPrefix(flag, "--") }

// parse reads the flags. HasLengths says that the model gives lengths of its own.
func (f *resultFlags) parse(hasLengths bool) (restore.Options, error) {
	o, p := f.options, spec.NewParser(f.set)
	o.Axis = spec.ListFlag(p, withoutDashes(o.Flags.Axis), table.Entry.Int)
	o.Scale = spec.ListFlag(p, "scale", func(e table.Entry) (tile.Scale, error) { return tile.ParseScale(e.Text) })
	o.Trimmed = spec.TableFlag(p, "trimmed", table.Entry.Length)
	o.Argmax = spec.ValueFlag(p, "argmax", func(text string) (*int, error) {
		axis, err := table.Entry{Text: strings.TrimSpace(text)}.Int()
		return &axis, err
	})
	if value := spec.TableFlag(p, withoutDashes(o.Flags.Value), table.Keep); value.Given() {
		o.Value = value.Groups[0][0]
		if len(value.Groups) > 1 || value.Groups[0][0] != value.Groups[0][1] {
			p.Fail(value.Errorf("it takes one value, not a table"))
		}
	}
	if hasLengths {
		o.LengthsFlag = o.Flags.Lengths
	}
	if p.Err() != nil {
		return o, p.Err()
	}
	return o, o.CheckAlone()
}
