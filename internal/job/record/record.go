// Package record reads and writes the JSON file that says where the cells of every input
// of a job lie in its outputs. The format is stored data: docs/records.md defines it,
// and every version that was released must keep opening.
package record

import (
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
)

// newestVersion is the newest format that is understood.
const newestVersion = 2

// A Command is the kind of job.
type Command string

const (
	Pad   Command = "pad"
	Stack Command = "stack"
	Tile  Command = "tile"
)

// A Record describes a whole job.
type Record struct {
	Command Command
	Folder  bool     // the outputs are files in a folder, not a single file
	Axis    []int    // as given to --axis; nil if it was not
	Fill    []string // only tells jobs apart
	Inputs  []Input

	// What inputs have in common is kept once, since there may be 100,000. The keys are encodings.
	places map[string]*Place
	lists  map[string][]int
}

// An Input is one array that went into the job. Names have / between folders.
type Input struct {
	Name   string  `json:"name"`             // under which it comes back
	Member *string `json:"member,omitempty"` // its key, if it comes back in an archive
	Output string  `json:"output,omitempty"` // in the folder: its file, or the folder of its tiles
	Item   int     `json:"item,omitempty"`   // its place on a stack's first axis
	*Place
}

// A Place says where an input's cells lie. Inputs that agree in it share one.
type Place struct {
	Shape   tensor.Shape `json:"shape"`
	Fortran bool         `json:"fortran_order,omitempty"`
	Items   int          `json:"items,omitempty"` // the length of a stack's first axis
	Axes    []int        `json:"axes"`            // the chosen ones; the rest has an entry for each

	// A pad or a stack: the output's length, and where in it the input's cell 0 lies.
	Padded []int `json:"padded,omitempty"`
	Offset []int `json:"offset,omitempty"`

	Tiles []tile.Axis `json:"tiles,omitempty"`
	Kept  *tile.Kept  `json:"kept,omitempty"` // nil if all are
}

// PaddedPlace is the place of an input that got these widths.
func PaddedPlace(in tensor.Meta, axes []int, widths [][2]int) *Place {
	p := &Place{Shape: in.Shape, Fortran: in.Order == tensor.Fortran, Axes: append([]int{}, axes...)}
	p.Offset, p.Padded = slices.Grow(p.Offset, len(axes)), slices.Grow(p.Padded, len(axes))
	for _, axis := range axes {
		p.Offset = append(p.Offset, widths[axis][0])
		p.Padded = append(p.Padded, widths[axis][0]+in.Shape[axis]+widths[axis][1])
	}
	return p
}

// PaddedShape is the input's shape after a pad or a stack.
func (p *Place) PaddedShape() tensor.Shape {
	shape := slices.Clone(p.Shape)
	for i, axis := range p.Axes {
		shape[axis] = p.Padded[i]
	}
	return shape
}

// Grid is the input's tiles.
func (p *Place) Grid() tile.Grid { return tile.NewGrid(p.Shape, p.Axes, p.Tiles) }

// TileCount is the number of the input's tiles that were kept.
func (p *Place) TileCount() int { return p.Kept.Count(p.Grid()) }

func (p *Place) needsVersion2() bool {
	return p.Kept != nil || slices.ContainsFunc(p.Tiles, func(t tile.Axis) bool { return t.Lead != 0 })
}

// version is the oldest that has all the record's keys, so that older releases read what they can.
func (r *Record) version() int {
	if slices.ContainsFunc(r.Inputs, func(in Input) bool { return in.needsVersion2() }) {
		return 2
	}
	return 1
}

// Add appends an input.
func (r *Record) Add(in Input) {
	if r.places == nil {
		r.places, r.lists = map[string]*Place{}, map[string][]int{}
	}
	in.Place = r.sharePlace(in.Place)
	if in.Output == in.Name {
		in.Output = in.Name // one copy of the text
	} else if last := len(r.Inputs) - 1; last >= 0 && in.Output == r.Inputs[last].Output {
		in.Output = r.Inputs[last].Output
	}
	r.Inputs = append(r.Inputs, in)
}

// mostShared keeps the indexes small when few places or lists are the same.
const mostShared = 10_000

// sharePlace returns an equal place that the record holds already, or else this one.
func (r *Record) sharePlace(p *Place) *Place {
	var key encoding
	key.place(p)
	if shared := r.places[string(key)]; shared != nil {
		return shared
	}
	p.Axes, p.Padded, p.Offset = r.shareList(p.Axes), r.shareList(p.Padded), r.shareList(p.Offset)
	if len(r.places) < mostShared {
		r.places[string(key)] = p
	}
	return p
}

func (r *Record) shareList(list []int) []int {
	if len(list) == 0 {
		return list // JSON tells nil from empty
	}
	var key encoding
	key.numbers(list...)
	if shared := r.lists[string(key)]; shared != nil {
		return shared
	}
	if len(r.lists) == mostShared {
		clear(r.lists) // the items of a batch are neighbours, so the latest lists matter most
	}
	r.lists[string(key)] = list
	return list
}

// Originals groups the inputs by the file that they come back in. Only an archive has several.
func (r *Record) Originals() [][]Input {
	originals := make([][]Input, 0, len(r.Inputs))
	start := 0
	for i, in := range r.Inputs {
		goesOn := in.Member != nil && i+1 < len(r.Inputs) && r.Inputs[i+1].Member != nil && r.Inputs[i+1].Name == in.Name
		if !goesOn {
			originals = append(originals, r.Inputs[start:i+1])
			start = i + 1
		}
	}
	return originals
}
