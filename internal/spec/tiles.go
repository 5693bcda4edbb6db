package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// Tiling says how to cut an array into tiles.
type Tiling struct {
	TileSize, Grid, Overlap table.List[int]
	Halo                    table.Table[int]
	Last                    tile.Last
	Where                   Where
}

// TileFlags adds the flags of a cut into tiles.
func TileFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, sizeRequired: true, sizes: []string{"size", "grid"}}
	set.String("size", "", "a tile's lengths, halo included: one number, or a `LIST` such as 96,96,_ (_ keeps an axis whole)")
	set.String("grid", "", "instead, cut into this many parts, as np.array_split does: a number or a `LIST`")
	set.String("halo", "", "cells of context on each side, which undo drops, as a `TABLE`")
	set.String("overlap", "", "with --size, cells that neighbouring cores share, which undo blends: a number or a `LIST`")
	AddChoiceFlag(set, &f.last, "last", []string{"shift", "pad", "drop"}, "with --size, what to do with the cells that whole steps leave over (default shift)")
	set.String("align", "", "with --size, where an axis that is shorter than a core lies in it: start, center or end, or a `LIST` of them (default start)")
	AddListFlag(set, "axis", "cut only these axes, a `LIST` such as -2,-1")
	AddPathFlag(set, &f.where, "where", "", "keep only the tiles whose core has a cell that is neither zero nor NaN in `FILE`, which may be a thumbnail; a folder is matched to the inputs by name")
	set.String("cover", "", "with --where, keep a tile only if at least `P%` of its core's cells are so")
	f.addFill()
	return f
}

func (f *Flags) parseTiling(p *Parser, fill Fill) Tiling {
	t := Tiling{
		TileSize: ListFlag(p, "size", table.Entry.Positive),
		Grid:     ListFlag(p, "grid", table.Entry.Positive),
		Halo:     TableFlag(p, "halo", table.Entry.Length),
		Overlap:  ListFlag(p, "overlap", table.Entry.Length),
		Last:     tile.Last(f.last),
		Where:    f.parseWhere(p),
	}
	if f.set.Changed("align") && t.Grid.Given() {
		p.Fail(errors.New("--align places an axis that is shorter than a core, and the parts of --grid always fit; drop it, or use --size"))
	}
	if f.set.Changed("align") && t.Last == tile.Drop {
		p.Fail(errors.New("--align places an axis that is shorter than a core, which --last drop refuses; use only one"))
	}
	if t.Grid.Given() && t.Overlap.Given() {
		p.Fail(errors.New("--overlap needs --size; with --grid, use --halo"))
	}
	// To a table, None is the default mode. No mode's name has those letters.
	if t.hasHalo() && strings.Contains(strings.ToLower(fill.Mode.Text), "none") {
		p.Fail(fill.Mode.Errorf("dask's none leaves out the outer halo, but here every tile has a whole one; name the mode that fills it, such as constant or edge"))
	}
	return t
}

func (t *Tiling) hasHalo() bool {
	return slices.ContainsFunc(t.Halo.Groups, func(pair [2]*int) bool {
		return table.Or(pair[pad.Before], 0) > 0 || table.Or(pair[pad.After], 0) > 0
	})
}

// Tiled is an array that is ready to be cut.
type Tiled struct {
	Padded   tensor.Array // by the grid's widths
	Grid     tile.Grid
	Axes     []int // that are cut, in the order of --axis
	Rules    []tile.Axis
	Warnings []string
}

// Tile works out an array's tiles, and pads it by what they need. It reads none of its cells.
func (s *Spec) Tile(scope *work.Scope, in tensor.Array) (Tiled, error) {
	tiled, err := s.tile(scope, in)
	return tiled, s.withHint(err, len(in.Shape))
}

// TileGrid is the grid alone, for a shape that Tile has accepted.
func (s *Spec) TileGrid(shape tensor.Shape) tile.Grid {
	chosen, _ := table.ChooseAxes(s.Axis, len(shape))
	axes, rules, _ := s.rules(shape, chosen)
	return tile.NewGrid(shape, axes, rules)
}

func (s *Spec) tile(scope *work.Scope, in tensor.Array) (Tiled, error) {
	chosen, err := table.ChooseAxes(s.Axis, len(in.Shape))
	if err != nil {
		return Tiled{}, err
	}
	t := Tiled{}
	t.Axes, t.Rules, err = s.rules(in.Shape, chosen)
	if err != nil {
		return Tiled{}, err
	}
	t.Grid = tile.NewGrid(in.Shape, t.Axes, t.Rules)
	if t.Grid.Cells()*float64(max(in.DType.Size, 1)) >= 1<<62 {
		return Tiled{}, fmt.Errorf("its tiles would have %.3g cells, which is over the limit", t.Grid.Cells())
	}
	widths := t.Grid.Widths()
	t.Padded, err = Pad{Widths: widths, Fill: s.Fill, chosen: &chosen}.Apply(scope, in)
	if err != nil {
		return Tiled{}, err
	}

	t.Warnings = s.idleArrayWarnings(widths)
	const mostChannels = 4
	for axis, n := range in.Shape {
		if !s.Axis.Given() && n <= mostChannels && t.Padded.Shape[axis] > n {
			t.Warnings = append(t.Warnings, fmt.Sprintf("axis %d has only %s, and the tiles pad it; if it holds channels, give it as _ or choose the others with --axis",
				axis, words.Count(n, "cell", "cells")))
		}
	}
	return t, nil
}

// rules lists the axes that are cut, and how each is.
func (s *Spec) rules(shape tensor.Shape, chosen table.Axes) (axes []int, rules []tile.Axis, err error) {
	sizes, sizeErr := s.TileSize.Spread(chosen)
	parts, partsErr := s.Grid.Spread(chosen)
	overlaps, overlapErr := s.Overlap.Spread(chosen)
	halos, haloErr := s.Halo.Spread(chosen)
	aligns, alignErr := s.Align.Spread(chosen)
	if err := cmp.Or(sizeErr, partsErr, overlapErr, haloErr, alignErr); err != nil {
		return nil, nil, err
	}
	if axis := slices.Index(shape, 0); axis >= 0 {
		return nil, nil, fmt.Errorf("axis %d: it is empty, so there are no tiles", axis)
	}
	for _, axis := range chosen.Chosen {
		rule := tile.Axis{Parts: table.Or(parts[axis], 0), Halo: table.OrZeros(halos)[axis]}
		if size := sizes[axis]; size != nil {
			before, after := rule.Halo[pad.Before], rule.Halo[pad.After]
			if before >= *size || after >= *size-before {
				return nil, nil, fmt.Errorf("axis %d: halos of %d and %d leave no core in tiles of %d; --size includes the halo", axis, before, after, *size)
			}
			rule.Core, rule.Overlap, rule.Last = *size-before-after, table.Or(overlaps[axis], 0), cmp.Or(s.Last, tile.Shift)
			rule.Lead = table.Or(aligns[axis], Start).split(max(rule.Core-shape[axis], 0))[pad.Before]
		} else if parts[axis] == nil {
			continue
		}
		if err := rule.Check(shape[axis]); err != nil {
			return nil, nil, fmt.Errorf("axis %d: %w", axis, err)
		}
		axes, rules = append(axes, axis), append(rules, rule)
	}
	return axes, rules, nil
}
