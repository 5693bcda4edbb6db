// Package record reads and writes the JSON file that says where the cells of every input
// of a job lie in its outputs. The format is stored data: docs/records.md defines it,
// and every version that was released must keep opening.
package record

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"slices"

	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tile"
)

// Version is the newest format that is understood, and the one that is written.
const Version = 1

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

// Checksum is the same for two records only if they describe the same job. It covers
// values, not their JSON, so a file may be laid out anew.
func (r *Record) Checksum() string {
	hash := fnv.New64a()
	var e encoding
	e.text(string(r.Command))
	e.flag(r.Folder)
	e.flag(r.Axis != nil)
	e.numbers(r.Axis...)
	e.numbers(len(r.Fill))
	for _, word := range r.Fill {
		e.text(word)
	}
	for _, in := range r.Inputs {
		e.input(in)
		hash.Write(e)
		e = e[:0]
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

// An encoding spells values so that different ones never give the same bytes. Checksums
// are stored, so it must not change.
type encoding []byte

func (e *encoding) numbers(values ...int) {
	*e = binary.AppendVarint(*e, int64(len(values)))
	for _, v := range values {
		*e = binary.AppendVarint(*e, int64(v))
	}
}

func (e *encoding) text(s string) {
	e.numbers(len(s))
	*e = append(*e, s...)
}

func (e *encoding) flag(set bool) {
	if set {
		e.numbers(1)
	} else {
		e.numbers(0)
	}
}

func (e *encoding) input(in Input) {
	e.text(in.Name)
	e.flag(in.Member != nil)
	if in.Member != nil {
		e.text(*in.Member)
	}
	e.text(in.Output)
	e.numbers(in.Item)
	e.place(in.Place)
}

func (e *encoding) place(p *Place) {
	e.numbers(p.Shape...)
	e.flag(p.Fortran)
	e.numbers(p.Items, len(p.Tiles))
	e.numbers(p.Axes...)
	e.numbers(p.Padded...)
	e.numbers(p.Offset...)
	for _, t := range p.Tiles {
		e.numbers(t.Parts, t.Core, t.Overlap, t.Halo[0], t.Halo[1])
		e.text(string(t.Last))
	}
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
