package explain

import (
	"slices"
	"strconv"

	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/tensor/transform"
)

// A face is where the padding at one end of one axis lies in a padded array.
type face struct {
	axis, end int
	box       tensor.Box
}

// dataBox is the part of a padded shape that lies within the widths. A crop may pass the
// data and go on into the other side's padding, and the box is then empty.
func dataBox(padded tensor.Shape, widths [][2]int) tensor.Box {
	box := tensor.Whole(padded)
	for axis, pair := range widths {
		start := min(max(pair[pad.Before], 0), padded[axis])
		stop := max(padded[axis]-max(pair[pad.After], 0), start)
		box = box.Along(axis, start, stop-start)
	}
	return box
}

// facesOf lists the ends of an axis that have a width. On the other axes they span a box.
func facesOf(padded tensor.Shape, across tensor.Box, axis int, widths [2]int) []face {
	var faces []face
	for end, width := range widths {
		if width > 0 {
			width = min(width, padded[axis])
			starts := [2]int{pad.Before: 0, pad.After: padded[axis] - width}
			faces = append(faces, face{axis, end, across.Along(axis, starts[end], width)})
		}
	}
	return faces
}

// border lists the faces of every axis without their corners, so that a wrong cell is
// put down to one side.
func border(padded tensor.Shape, widths [][2]int) []face {
	data := dataBox(padded, widths)
	var faces []face
	for axis, pair := range widths {
		faces = append(faces, facesOf(padded, data, axis, pair)...)
	}
	return faces
}

// A fill is a mode with its option: the constant, the end value or the statistic's length.
type fill struct {
	mode   pad.Mode
	option string // as an entry of a table; empty for the default
}

// A side is the padding at one end of one axis, and the array that it was made from.
type side struct {
	*finder
	face
	source tensor.Array // as it was before this axis was padded
	widths [2]int
	shift  []int   // from an index of padded to one of source, once that is padded
	gap    *string // the only constant that it may have, since interior padding shares it

	fits       map[variant]*fill
	flat       *bool
	wholeLanes []tally
}

// A variant is a mode, with the parts of a style that matter to it.
type variant struct {
	mode                         pad.Mode
	odd, ownPrecision, noOptions bool
}

// newSides returns the sides of an axis that have a width. On the other axes they span a box.
func (f *finder) newSides(source tensor.Array, axis int, widths [2]int, box tensor.Box, shift []int) []*side {
	var sides []*side
	for _, at := range facesOf(f.padded.Shape, box, axis, widths) {
		sides = append(sides, &side{finder: f, face: at, source: source, widths: widths, shift: shift})
	}
	return sides
}

// bestFit returns the simplest fill of a style that gives the side, or nil.
func (d *side) bestFit(s style) *fill {
	plain := s
	plain.noOptions = true
	for _, s := range []style{plain, s} {
		for _, mode := range s.modes {
			if mode == pad.LinearRamp && len(s.modes) > 1 && s.noOptions {
				continue // it stays the last resort
			}
			if found := d.fit(mode, s); found != nil {
				return found
			}
		}
	}
	return nil
}

// fit returns the mode with an option that gives the side, or nil.
func (d *side) fit(mode pad.Mode, s style) *fill {
	v := variant{
		mode:         mode,
		odd:          s.odd && mode.IsMirror(),
		ownPrecision: s.ownPrecision && mode == pad.LinearRamp,
		noOptions:    s.noOptions && slices.Contains(computedModes(), mode),
	}
	found, known := d.fits[v]
	if !known {
		found = d.findFit(v, s)
		if d.fits == nil {
			d.fits = map[variant]*fill{}
		}
		d.fits[v] = found
	}
	return found
}

func (d *side) findFit(v variant, s style) *fill {
	options := []string{""}
	switch {
	case !v.mode.Takes(d.in.DType, v.odd), v.mode.NeedsData() && d.source.Shape[d.axis] == 0:
		return nil
	case v.mode == pad.Constant && d.gap != nil:
		options = []string{*d.gap}
	case d.box.Shape.Cells() == 0:
	case v.mode == pad.Constant:
		options = append(options, spellings(d.cell(d.padded, d.box.Start), d.in.DType)...)
	case v.odd && !d.innerPart().gives(fill{mode: v.mode}, s): // a wide one is built whole
		return nil
	case v.mode.IsStatistic() && !d.isFlat():
		return nil
	case v.mode.IsStatistic():
		return d.fitStatistic(v.mode, v.noOptions)
	case v.mode == pad.LinearRamp && !v.noOptions:
		return d.fitRamp(s)
	case v.mode == pad.LinearRamp && !d.mayEndAtZero():
		return nil
	}
	return d.firstThatGives(v.mode, options, s)
}

func (d *side) firstThatGives(mode pad.Mode, options []string, s style) *fill {
	for _, option := range options {
		if guess := (fill{mode, option}); d.gives(guess, s) {
			return &guess
		}
	}
	return nil
}

// fitRamp reads the end value from the outermost layer.
func (d *side) fitRamp(s style) *fill {
	if found := d.fit(pad.LinearRamp, style{ownPrecision: s.ownPrecision, noOptions: true}); found != nil {
		return found
	}
	index := d.outermost().Start
	if d.number(index).IsNaN() { // as in any lane whose edge is not finite
		nan := tensor.FromReader(d.padded.Meta, tensor.Constant(d.cell(d.padded, index)))
		if other := d.difference(nan, d.outermost()); other != nil {
			index = other
		}
	}
	if d.number(index) == (dtype.Number{}) && !d.Rule.Bitwise && !d.Rule.SignedZero { // the default, which has failed
		return nil
	}
	item := d.cell(d.padded, index)
	options := append(spellings(item, d.in.DType), exactSpelling(item, d.in.DType))
	return d.firstThatGives(pad.LinearRamp, distinct(options), s)
}

// mayEndAtZero spares most sides the pass that a ramp starts with.
func (d *side) mayEndAtZero() bool {
	end := d.number(d.outermost().Start)
	return end == dtype.Number{} || end.IsNaN() || d.hasTolerance()
}

// outermost is the side's layer that is furthest from the data.
func (d *side) outermost() tensor.Box {
	if d.end == pad.Before {
		return d.box.Along(d.axis, 0, 1)
	}
	return d.box.Along(d.axis, d.padded.Shape[d.axis]-1, 1)
}

// holds reports whether a cell of padded is one of the side's.
func (d *side) holds(index []int) bool { return slices.Equal(nearestIn(d.box, index), index) }

// innerPart is the side's first few layers, as a side of its own.
func (d *side) innerPart() *side {
	const layers = 8
	part := side{finder: d.finder, face: d.face, source: d.source}
	width := min(d.widths[d.end], layers, max(d.dataLength()-1, 1))
	part.widths = [2]int{min(d.widths[pad.Before], 0), min(d.widths[pad.After], 0)}
	part.widths[d.end] = width
	start := d.box.Start[d.axis]
	if d.end == pad.Before {
		start += d.widths[pad.Before] - width
	}
	part.box = d.box.Along(d.axis, start, width)
	part.shift = slices.Clone(d.shift)
	part.shift[d.axis] += part.widths[pad.Before] - d.widths[pad.Before]
	return &part
}

// dataLength is how many cells of the axis are left by its crops.
func (d *side) dataLength() int {
	return d.source.Shape[d.axis] + min(d.widths[pad.Before], 0) + min(d.widths[pad.After], 0)
}

// isFlat reports whether all the side's layers are the same, as a statistic's are.
func (d *side) isFlat() bool {
	if d.flat == nil {
		layer := transform.Crop(d.padded, d.outermost())
		repeated := d.shifted(transform.Broadcast(layer, d.box.Shape), negated(d.box.Start))
		d.flat = new(d.widths[d.end] == 1 || d.matches(repeated, d.box))
	}
	return *d.flat
}

// gives reports whether a fill makes the side's cells.
func (d *side) gives(guess fill, s style) bool {
	made, ok := d.made(guess, s)
	if guess.mode == pad.LinearRamp { // it starts with a pass over the edge
		d.charge(d.padded.Meta, d.outermost().Shape)
	}
	return ok && d.matches(made, d.box)
}

// made returns what a fill makes of the side, in padded's coordinates, unless pad refuses it.
func (d *side) made(guess fill, s style) (tensor.Array, bool) {
	out, ok := padAxis(d.source, d.axis, d.widths, []choice{{d, guess, s}})
	return d.shifted(out, d.shift), ok
}

// padAxis pads one axis by the choices that are for it, unless pad refuses them. A side that
// has none keeps its width, on which the low bits of a wide odd reflection depend.
func padAxis(a tensor.Array, axis int, widths [2]int, choices []choice) (tensor.Array, bool) {
	axes := make([]pad.Axis, len(a.Shape))
	axes[axis] = pad.Uniform([][2]int{widths}, pad.Side{Mode: pad.Empty})[0]
	for _, c := range choices {
		if c.side.axis != axis {
			continue
		}
		if err := c.resolve(&axes[axis].Sides[c.side.end], a.DType); err != nil {
			return tensor.Array{}, false
		}
	}
	out, err := pad.Pad(a, axes)
	return out, err == nil
}

// resolve sets all of a pad.Side but its width.
func (c choice) resolve(target *pad.Side, d dtype.Type) (err error) {
	target.Mode, target.Odd, target.OwnPrecision = c.mode, c.style.odd, c.style.ownPrecision
	switch {
	case c.mode == pad.Constant:
		target.Value, err = encode(c.option, d)
	case c.option == "":
	case c.mode == pad.LinearRamp:
		target.End, err = d.ParseNumber(c.option)
	default:
		target.StatLength = new(int)
		*target.StatLength, err = strconv.Atoi(c.option)
	}
	return err
}
