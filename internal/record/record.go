// Package record reads and writes the JSON file that says where the cells of every input
// of a job lie in its outputs. The format is stored data: docs/records.md defines it,
// and every version that was released must keep opening.
package record

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"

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

	places map[string]*Place // by their encoding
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
	for _, axis := range axes {
		p.Offset = append(p.Offset, widths[axis][0])
		p.Padded = append(p.Padded, widths[axis][0]+in.Shape[axis]+widths[axis][1])
	}
	return p
}

// Add appends an input.
func (r *Record) Add(in Input) {
	if r.places == nil {
		r.places = map[string]*Place{}
	}
	var key encoding
	key.place(in.Place)
	if shared := r.places[string(key)]; shared != nil {
		in.Place = shared
	} else if len(r.places) < mostSharedPlaces {
		r.places[string(key)] = in.Place
	}
	if in.Output == in.Name {
		in.Output = in.Name // one copy of the text
	} else if last := len(r.Inputs) - 1; last >= 0 && in.Output == r.Inputs[last].Output {
		in.Output = r.Inputs[last].Output
	}
	r.Inputs = append(r.Inputs, in)
}

// mostSharedPlaces keeps the index small when few places are the same.
const mostSharedPlaces = 10_000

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
		e.text(in.Name)
		e.flag(in.Member != nil)
		if in.Member != nil {
			e.text(*in.Member)
		}
		e.text(in.Output)
		e.numbers(in.Item)
		e.place(in.Place)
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

// Difference names the first thing in which a job differs from an earlier one.
func Difference(earlier, now *Record) string {
	switch {
	case earlier.Command != now.Command:
		return fmt.Sprintf("it was a %s", earlier.Command)
	case !slices.Equal(earlier.Fill, now.Fill):
		return fmt.Sprintf("its fill was %q", strings.Join(earlier.Fill, " "))
	case len(earlier.Inputs) != len(now.Inputs):
		return fmt.Sprintf("it had %d inputs, not %d", len(earlier.Inputs), len(now.Inputs))
	}
	for i, in := range earlier.Inputs {
		if !reflect.DeepEqual(in, now.Inputs[i]) {
			return "the first input to differ was " + in.Name
		}
	}
	return "its axes or its kind of output were others"
}
