package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/files/input"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/spec"
	"example.com/tpad.git/internal/spec/table"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/work"
)

// apply gives a command's flags a 2x3 array of uint8.
func apply(t *testing.T, add func(*pflag.FlagSet) *spec.Flags, args string) (result spec.Padded, warnings []string, err error) {
	t.Helper()
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := add(set)
	if err := set.Parse(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	s, err := flags.Parse()
	if err != nil {
		return result, nil, err
	}
	scope := work.NewScope(t.Context(), work.ProcessBudget())
	t.Cleanup(scope.Close)
	opener := input.NewOpener(nil)
	scope.SetReporter(work.NewReporter(func(message string) { warnings = append(warnings, message) }, nil))
	if err := s.Load(scope, opener); err != nil {
		t.Fatal(err)
	}
	m := tensor.Meta{DType: dtype.Type{Kind: dtype.Uint, Size: 1}, Shape: tensor.Shape{2, 3}}
	result, err = s.Apply(scope, tensor.FromBytes(m, make([]byte, 6)))
	return result, warnings, err
}

func TestSizesResolveToWidths(t *testing.T) {
	for _, c := range []struct {
		add  func(*pflag.FlagSet) *spec.Flags
		args string
		want [][2]int
	}{
		{spec.PadFlags, "-w 1,2 --axis -1", [][2]int{{0, 0}, {1, 2}}},
		{spec.PadFlags, "--torch-width 1,2,3,4", [][2]int{{3, 4}, {1, 2}}},
		{spec.PadFlags, "--shape 5,5 --align centre,end", [][2]int{{1, 2}, {2, 0}}},
		{spec.PadFlags, "--multiple 2", [][2]int{{0, 0}, {0, 1}}},
		{spec.PadFlags, "--shape _,1 --allow-crop", [][2]int{{0, 0}, {0, -2}}},
		{spec.CropFlags, "-w 1,0", [][2]int{{-1, 0}, {-1, 0}}},
		{spec.CropFlags, "--shape 1,0 --align center", [][2]int{{0, -1}, {-1, -2}}},
	} {
		got, _, err := apply(t, c.add, c.args)
		if err != nil || !slices.Equal(got.Widths, c.want) {
			t.Errorf("%s: got %v (%v), want %v", c.args, got.Widths, err, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for args, want := range map[string]string{
		"":                                    "no size is given",
		"-w 1 --shape 3,3":                    "--width and --shape each give the size",
		"--torch-width 1,1 --axis 0":          "does not combine with --axis",
		"--torch-width 1,1,1":                 "it takes pairs",
		"--torch-width 1,1,1,1,1,1":           "3 pairs",
		"--shape 4":                           "choose axes with --axis",
		"--shape 1,3":                         "add --allow-crop",
		"-w 1 --value 256":                    "--value",
		"-w 1 -m max --stat-length 0":         "--stat-length 0",
		"-w 1 --fill 0:left=a.npy":            "AXIS:before=FILE",
		"-w 1 -m linear_ramp --end-value 256": "--end-value",
	} {
		if _, _, err := apply(t, spec.PadFlags, args); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestFlagsThatDoNothingAreWarnedOf(t *testing.T) {
	for args, want := range map[string]string{
		"--value 1":                     "",
		"-m edge,_ --value 1":           "",
		"-m edge --value 1":             "--value",
		"--end-value 1":                 "--end-value",
		"-m edge,mean --stat-length 1":  "",
		"-m edge --stat-length 1":       "--stat-length",
		"-m reflect --reflect-type odd": "",
		"-m wrap --reflect-type odd":    "--reflect-type",
		"--align end":                   "--align",
	} {
		_, warnings, err := apply(t, spec.PadFlags, "-w 1 "+args)
		flag, _, _ := strings.Cut(strings.Join(warnings, "\n"), " is ignored")
		if err != nil || len(warnings) > 1 || flag != want {
			t.Errorf("%s: got %q (%v), want one about %q", args, warnings, err, want)
		}
	}
}

func TestOtherLibrariesNamesForModes(t *testing.T) {
	for name, want := range map[string]pad.Mode{
		"replicate": pad.Edge, "Reflection": pad.Reflect, "circular": pad.Wrap,
		"max": pad.Maximum, "min": pad.Minimum, "linear-ramp": pad.LinearRamp,
	} {
		if got, err := spec.ParseMode(table.Entry{Text: name}); err != nil || got != want {
			t.Errorf("%s: got %v (%v), want %v", name, got, err, want)
		}
	}
}
