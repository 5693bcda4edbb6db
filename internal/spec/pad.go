package spec

import (
	"cmp"
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
	"example.com/tpad.git/internal/words"
	"example.com/tpad.git/internal/work"
)

// A Pad is a pad whose widths are known. A Spec comes down to one for each array, the
// suite has one for each case, and explain makes one for each guess.
type Pad struct {
	Gaps   []int    // cells put between neighbours first; nil without --interior
	Widths [][2]int // cells added before and after each axis; negative for a crop
	Fill

	// These two matter only to Args.
	View         string // the --view under which the fill's values are meant
	OddAfterMode bool   // --reflect-type follows --mode, as in explain's answers, and is not last

	chosen        *table.Axes // to which the fill's tables apply; nil for all axes
	cropsPassData bool        // as in ONNX
}

// Apply pads an array that has an axis for each pair of widths.
func (p Pad) Apply(scope *work.Scope, in tensor.Array) (tensor.Array, error) {
	dilated, err := p.dilate(in)
	if err != nil {
		return tensor.Array{}, err
	}
	axes, err := p.sides(scope, dilated.DType)
	if err != nil {
		return tensor.Array{}, err
	}
	if p.cropsPassData || p.Gaps != nil {
		letCropsPassTheData(axes, dilated.Shape)
	}
	return pad.Pad(dilated, axes)
}

// dilate puts in the gaps. The axes go in order, so later ones own the crossings.
func (p Pad) dilate(a tensor.Array) (tensor.Array, error) {
	if p.Gaps == nil {
		return a, nil
	}
	values, err := p.Value.Spread(p.axes(len(a.Shape)))
	if err != nil {
		return a, err
	}
	constants := constantCache{}
	for axis, gap := range p.Gaps {
		if gap == 0 {
			continue
		}
		item, err := constants.encode(table.Or(values[axis][pad.Before], defaultValue), a.DType)
		if err != nil {
			return a, err
		}
		a, err = transform.Dilate(a, axis, gap, item)
		if err != nil {
			return a, err
		}
	}
	return a, nil
}

// letCropsPassTheData follows ONNX and XLA, where a crop may go on into the constant
// that pads the other side.
func letCropsPassTheData(axes []pad.Axis, shape tensor.Shape) {
	for i, axis := range axes {
		before, after := axis.Sides[pad.Before], axis.Sides[pad.After]
		passesBefore := before.Width < -shape[i] && after.Mode == pad.Constant
		passesAfter := after.Width < -shape[i] && before.Mode == pad.Constant
		axes[i].CropLast = passesBefore || passesAfter
	}
}

func (p Pad) axes(rank int) table.Axes { return table.Or(p.chosen, table.AllAxes(rank)) }

// SideModes gives the mode of each side of each axis. The pad must have been applied.
func (p Pad) SideModes() [][2]pad.Mode {
	pairs, _ := p.Mode.Spread(p.axes(len(p.Widths)))
	modes := make([][2]pad.Mode, len(pairs))
	for axis, pair := range pairs {
		modes[axis] = [2]pad.Mode{table.Or(pair[pad.Before], pad.Constant), table.Or(pair[pad.After], pad.Constant)}
	}
	return modes
}

// OneMode is the mode of all the padded sides, or nil if they differ or arrays fill some.
// A pad that adds nothing has the first mode that it names.
func (p Pad) OneMode() *Mode {
	var used []pad.Mode
	for axis, pair := range p.SideModes() {
		for end, mode := range pair {
			if p.Widths[axis][end] > 0 {
				used = append(used, mode)
			}
		}
	}
	if used == nil {
		used = p.NamedModes()[:1]
	}
	if len(slices.Compact(used)) > 1 || len(p.Arrays) > 0 {
		return nil
	}
	return &Mode{Mode: used[0], Odd: used[0].IsMirror() && p.ReflectType == "odd"}
}

// Args spells the pad as flags, each table as it was typed or set. They parse back to the
// same pad, unless it came of --axis, --onnx-pads or --fill, which are not spelled.
func (p Pad) Args() []string {
	args := []string{"--width", cmp.Or(table.Spell(p.Widths), "0")}
	if len(p.Gaps) > 0 {
		args = append(args, "--interior", words.Ints(p.Gaps, ","))
	}
	odd := table.Origin{Flag: "--reflect-type", Text: "odd"}
	flags := []table.Origin{p.Mode.Origin, p.Value.Origin, p.EndValue.Origin, p.StatLength.Origin}
	if p.ReflectType == "odd" && p.OddAfterMode {
		flags = slices.Insert(flags, 1, odd)
	} else if p.ReflectType == "odd" {
		flags = append(flags, odd)
	}
	for _, flag := range flags {
		if flag.Flag != "" {
			args = append(args, flag.Flag, flag.Text)
		}
	}
	if p.View != "" {
		args = append(args, "--view", p.View)
	}
	return args
}

// Fill gives every side this mode.
func (m Mode) Fill() Fill {
	var f Fill
	f.SetModes([2]pad.Mode{m.Mode, m.Mode})
	if m.Odd {
		f.ReflectType = "odd"
	}
	return f
}

// SetModes sets one pair of modes for all axes, or a pair for each. With none, it sets nothing.
func (f *Fill) SetModes(groups ...[2]pad.Mode) {
	if len(groups) == 0 {
		return
	}
	f.Mode = table.Table[pad.Mode]{Origin: table.Origin{Flag: "--mode", Text: table.SpellShort(groups)}}
	for _, pair := range groups {
		f.Mode.Groups = append(f.Mode.Groups, [2]*pad.Mode{&pair[pad.Before], &pair[pad.After]})
	}
}

// SetOptions does likewise for the constants, end values or lengths that a mode takes.
// The entries are text, as for a flag, since what a value means depends on the dtype.
func (f *Fill) SetOptions(mode pad.Mode, groups ...[2]string) (err error) {
	text := table.SpellShort(groups)
	switch {
	case len(groups) == 0:
	case mode == pad.Constant:
		f.Value, err = table.Parse("--value", text, table.Keep)
	case mode == pad.LinearRamp:
		f.EndValue, err = table.Parse("--end-value", text, table.Keep)
	case mode.IsStatistic():
		f.StatLength, err = table.Parse("--stat-length", text, table.Entry.Length)
	}
	return err
}

// ViewName is the --view that names a dtype's format, or is empty if NumPy has that.
func ViewName(d dtype.Type) string {
	if d.View == nil {
		return ""
	}
	return d.View.Name
}
