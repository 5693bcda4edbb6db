package pad

import (
	"fmt"
	"slices"
	"strings"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/table"
)

// A Mode says where the cells of a side's padding come from.
type Mode string

// The modes of np.pad.
const (
	Constant   Mode = "constant"
	Edge       Mode = "edge"
	Reflect    Mode = "reflect"
	Symmetric  Mode = "symmetric"
	Wrap       Mode = "wrap"
	LinearRamp Mode = "linear_ramp"
	Maximum    Mode = "maximum"
	Minimum    Mode = "minimum"
	Mean       Mode = "mean"
	Median     Mode = "median"
	Empty      Mode = "empty"

	fromArray Mode = "fill" // a side named by --fill, whatever its mode
)

// ModeNames lists the modes by their NumPy names.
func ModeNames() []string {
	var names []string
	for _, m := range []Mode{Constant, Edge, Reflect, Symmetric, Wrap, LinearRamp, Maximum, Minimum, Mean, Median, Empty} {
		names = append(names, string(m))
	}
	return names
}

// ParseMode reads a mode by NumPy's name for it or by another library's.
func ParseMode(e table.Entry) (Mode, error) {
	name := strings.ReplaceAll(strings.ToLower(e.Text), "-", "_")
	switch name {
	case "replicate", "replication":
		return Edge, nil
	case "reflection":
		return Reflect, nil
	case "circular":
		return Wrap, nil
	case "max":
		return Maximum, nil
	case "min":
		return Minimum, nil
	}
	if !slices.Contains(ModeNames(), name) {
		return "", fmt.Errorf("unknown mode %q; the modes are %s", e.Text, strings.Join(ModeNames(), ", "))
	}
	return Mode(name), nil
}

func (m Mode) mirrors() bool { return m == Reflect || m == Symmetric }

func (m Mode) isStatistic() bool { return m == Maximum || m == Minimum || m == Mean || m == Median }

// needsData reports whether the mode makes its cells from those of the array.
func (m Mode) needsData() bool { return m != Constant && m != Empty && m != fromArray }

// takes reports whether the mode works on a dtype: whether NumPy's does, long
// double aside.
func (m Mode) takes(d dtype.Type, odd bool) bool {
	number := d.IsNumber() && d.View == nil
	switch {
	case m == Maximum || m == Minimum:
		return number || d.Kind == dtype.Datetime
	case m == Mean || m == Median || m == LinearRamp:
		return number
	case odd:
		return number || d.Kind == dtype.Timedelta
	}
	return true
}
