package spec

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/spec/table"
)

// Flags are the size and fill flags of one command.
type Flags struct {
	set          *pflag.FlagSet
	sizes        []string // the names of the flags that give the size
	sizeRequired bool
	removes      bool
	dir          string // to which paths are relative

	like, where string
	allowCrop   bool
	reflectType string
	last        string
	fills       []string
}

// What help says of --like. Only pad and crop can match several arrays by name.
const (
	likeOne    = "take the target shape from the array in `FILE`"
	likeByName = likeOne + "; a folder or .npz is matched to the inputs by name"
)

// PadFlags adds the flags of a pad.
func PadFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, sizeRequired: true}
	f.addWidths("np.pad's pad_width: the cells to add")
	f.addTargets(likeByName)
	f.addPlacement()
	set.String("interior", "", "first put this many cells between neighbours, as jax.lax.pad does: a number or a `LIST`")
	f.addFill()
	return f
}

// CropFlags adds the flags of a crop, whose widths are cells to remove.
func CropFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set, sizeRequired: true, removes: true}
	f.addWidths("the cells to remove")
	set.String("slice", "", "keep what NumPy's `INDEX` selects, such as \"0,:8,::-1\"")
	f.sizes = append(f.sizes, "slice")
	f.addTargets(likeByName)
	f.addPlacement()
	return f
}

// StackFlags adds the flags that bring the items of a stack to one shape.
func StackFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: set}
	f.addTargets(likeOne)
	f.addPlacement()
	f.addFill()
	return f
}

// RunFlags adds the flags of both a cut into tiles and a stack.
func RunFlags(set *pflag.FlagSet) *Flags {
	f := TileFlags(set)
	f.sizeRequired = false
	f.addTargets(likeOne)
	set.Lookup("align").Usage = "where an item lies in its batch, or a short axis in its tile: start, center or end, or a `LIST` of them (default start)"
	set.Lookup("axis").Usage = "cut or pad only these axes, a `LIST` such as -2,-1"
	return f
}

func (f *Flags) addWidths(meaning string) {
	f.set.StringP("width", "w", "", meaning+", as a `TABLE`: 2, or 1,2, or \"1,1;2,0\"")
	f.set.String("torch-width", "", "the widths as torch's F.pad takes them: a flat `LIST` of pairs, last axis first")
	f.set.String("onnx-pads", "", "the widths as ONNX's Pad takes them: a flat `LIST` of every before, then every after")
	f.sizes = append(f.sizes, "width", "torch-width", "onnx-pads")
}

func (f *Flags) addTargets(likeUsage string) {
	shapeUsage := "the target shape, a `LIST` such as 128,_,64 (_ keeps a length)"
	if !f.removes {
		shapeUsage += "; max is the longest of all the inputs, and square makes the axes equal"
	}
	f.set.String("shape", "", shapeUsage)
	AddPathFlag(f.set, &f.like, "like", "", likeUsage)
	f.sizes = append(f.sizes, "shape", "like")
	if !f.removes {
		f.set.String("min-shape", "", "grow to at least this shape, a `LIST`; a longer axis stays")
		f.set.String("multiple", "", "round each length up to a multiple: one number, or a `LIST` such as 32,32,_")
		f.set.BoolVar(&f.allowCrop, "allow-crop", false, "crop (truncate) an axis that is longer than the target")
		f.set.String("crop-align", "", "the part that --allow-crop keeps: start, center or end, or a `LIST` of them (default as --align)")
		f.sizes = append(f.sizes, "min-shape", "multiple")
	}
}

func (f *Flags) addPlacement() {
	alignUsage := "where the data lies in the target shape"
	if f.removes {
		alignUsage = "the part that --shape or --like keeps"
	}
	f.set.String("align", "", alignUsage+": start, center or end, or a `LIST` of them (default start)")
	AddListFlag(f.set, "axis", "change only these axes, a `LIST` such as 0,-1")
}

func (f *Flags) addFill() {
	f.set.StringP("mode", "m", "", "np.pad's mode, such as edge, reflect or wrap, or a `TABLE` of them (default constant)")
	f.set.String("value", "", "np.pad's constant_values: a number or a `TABLE` (default 0)")
	f.set.String("end-value", "", "np.pad's end_values for linear_ramp: a number or a `TABLE` (default 0)")
	f.set.String("stat-length", "", "np.pad's stat_length for maximum, minimum, mean and median: a number or a `TABLE` (default the whole axis)")
	AddChoiceFlag(f.set, &f.reflectType, "reflect-type", []string{"even", "odd"}, "np.pad's reflect_type for reflect and symmetric (default even)")
	f.set.StringArrayVar(&f.fills, "fill", nil, "take the padding from an array: `AXIS=FILE`, AXIS:before=FILE or AXIS:after=FILE; or from a list, as in 0,1=[255,165,0]")
}

// Parse reads the flags without opening any file.
func (f *Flags) Parse() (*Spec, error) {
	p := NewParser(f.set)
	p.Fail(f.checkSizes())
	s := &Spec{Axis: ListFlag(p, "axis", table.Entry.Int), Interior: ListFlag(p, "interior", table.Entry.Length)}
	s.Size = Size{
		Width:      TableFlag(p, "width", table.Entry.Int),
		TorchWidth: ListFlag(p, "torch-width", table.Entry.Int),
		OnnxPads:   ListFlag(p, "onnx-pads", table.Entry.Int),
		Shape:      ListFlag(p, "shape", parseLength),
		MinShape:   ListFlag(p, "min-shape", table.Entry.Length),
		CropAlign:  ListFlag(p, "crop-align", parseAlign),
		Slice:      ListFlag(p, "slice", table.Entry.Slice),
		Multiple:   ListFlag(p, "multiple", table.Entry.Positive),
		Align:      ListFlag(p, "align", parseAlign),
		AllowCrop:  f.allowCrop,
		Removes:    f.removes,
	}
	if f.like != "" {
		s.LikePath = input.ParsePath(input.Under(f.dir, f.like))
	}
	s.Fill = Fill{
		Mode:        TableFlag(p, "mode", ParseMode),
		Value:       TableFlag(p, "value", table.Keep),
		EndValue:    TableFlag(p, "end-value", table.Keep),
		StatLength:  TableFlag(p, "stat-length", table.Entry.Length),
		ReflectType: f.reflectType,
	}
	s.Tiling = f.parseTiling(p, s.Fill)
	for _, text := range f.fills {
		array, err := parseFillArray(text, f.dir)
		p.Fail(err)
		s.Arrays = append(s.Arrays, array)
	}
	return s, p.Err()
}

func (f *Flags) checkSizes() error {
	var offered, given []string
	for _, name := range f.sizes {
		offered = append(offered, "--"+name)
		if f.set.Changed(name) {
			given = append(given, "--"+name)
		}
	}
	roundsTarget := slices.ContainsFunc([]string{"shape", "min-shape", "like"}, f.set.Changed)
	if roundsTarget {
		given = slices.DeleteFunc(given, func(flag string) bool { return flag == "--multiple" })
	}
	switch {
	case len(given) == 0 && f.sizeRequired && !f.set.Changed("interior"):
		return fmt.Errorf("no size is given; use one of %s", strings.Join(offered, ", "))
	case len(given) > 1:
		return fmt.Errorf("%s each give the size; use only one", strings.Join(given, " and "))
	case f.set.Changed("slice") && f.set.Changed("axis"):
		return errors.New(`--slice chooses its own axes, so it does not combine with --axis; use "..." to reach the last ones`)
	case f.set.Changed("torch-width") && f.set.Changed("axis"):
		return errors.New("--torch-width chooses its own axes, so it does not combine with --axis; use --width")
	}
	return nil
}

// ParseArgs reads a pad, and its --view, from words such as a manifest
// holds. It knows only the flags that say what to compute, so none can write a file.
// Paths in them are relative to dir.
func ParseArgs(args []string, dir string) (*Spec, *dtype.View, error) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	flags := PadFlags(set)
	flags.dir = dir
	var view ViewFlag
	view.Add(set)
	err := set.Parse(args)
	if err == nil && set.NArg() > 0 {
		err = fmt.Errorf("%q is not a flag", set.Arg(0))
	}
	if err != nil {
		// Not wrapped: Cobra would take pflag.ErrHelp for a request, and exit 0.
		return nil, nil, fmt.Errorf("%v; args hold only pad's size and fill flags, --axis and --view", err)
	}
	s, err := flags.Parse()
	return s, view.Chosen, err
}
