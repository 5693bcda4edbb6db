// Package pad pads and crops arrays. A Spec is what was asked for; a Plan is
// what that means for one array; applying a Plan gives a tensor.Source, any box
// of which can be made on its own.
package pad

import (
	"slices"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/table"
	"example.com/tpad.git/internal/tensor"
)

// A Spec is a request, as far as it can be read without knowing the array.
type Spec struct {
	Axis table.List[int]
	Size
	Mode        table.Table[Mode]
	Value       table.Table[table.Entry]
	EndValue    table.Table[table.Entry]
	StatLength  table.Table[int]
	ReflectType ReflectType
	Fills       []Fill
}

// ReflectType is np.pad's reflect_type. Not given, it is even.
type ReflectType string

const (
	Even ReflectType = "even"
	Odd  ReflectType = "odd"
)

// A Fill is an array that gives the padding of an axis its values.
type Fill struct {
	table.Origin
	Axis  int
	Sides [2]bool // before, after
	DType dtype.Type
	Array tensor.Array
}

// Unused lists the flags that were given although nothing chosen uses them.
func (s Spec) Unused() []string {
	var modes []Mode
	for _, pair := range s.Mode.Groups {
		modes = append(modes, table.Or(pair[before], Constant), table.Or(pair[after], Constant))
	}
	var unused []string
	note := func(flag string, given, used bool) {
		if given && !used {
			unused = append(unused, flag)
		}
	}
	note("--value", s.Value.Given(), modes == nil || slices.Contains(modes, Constant))
	note("--end-value", s.EndValue.Given(), slices.Contains(modes, LinearRamp))
	note("--stat-length", s.StatLength.Given(), slices.ContainsFunc(modes, Mode.isStatistic))
	note("--reflect-type", s.ReflectType != "", slices.ContainsFunc(modes, Mode.mirrors))
	return unused
}
