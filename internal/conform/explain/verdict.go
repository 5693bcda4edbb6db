package explain

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/tpad.git/internal/compare"
	"example.com/tpad.git/internal/dtype"
	"example.com/tpad.git/internal/pad"
	"example.com/tpad.git/internal/tensor"
	"example.com/tpad.git/internal/words"
)

// A verdict is the nearest fill for a side, its corners aside. Its mode is FromArray
// if none is near.
type verdict struct {
	choice
	fits bool

	// For a side that fits no mode:
	rounding string   // the greatest error, if rounding could explain it
	meant    *verdict // of another side, whose mode most sides have
}

func (v verdict) isCopy() bool { return v.style.copies(v.mode) }

// name says the fill in words.
func (v verdict) name() string {
	switch {
	case v.mode == pad.Constant:
		return "constant " + cmp.Or(v.option, "0")
	case v.mode == pad.LinearRamp:
		return "linear_ramp to " + cmp.Or(v.option, "0")
	case v.mode.IsStatistic() && v.option != "":
		return fmt.Sprintf("%s of %s cells", v.mode, v.option)
	case v.mode.IsMirror() && v.style.odd:
		return "odd " + v.mode.String()
	}
	return v.mode.String()
}

// judgeSides finds the nearest fill for each side. Among equals it takes the mode that
// fits most sides, which is likeliest to be the one that was meant.
func (f *finder) judgeSides(widths [][2]int) []verdict {
	var sides []*side
	for _, at := range border(f.padded.Shape, widths) {
		shift := toData(widths)
		shift[at.axis] = 0
		sides = append(sides, &side{finder: f, face: at, source: f.in, widths: widths[at.axis], shift: shift})
	}
	styles, _ := f.styles()
	type ranked struct {
		style
		fitting int
	}
	ranking := make([]ranked, len(styles))
	for i, s := range styles {
		ranking[i].style = s
		for _, d := range sides {
			// Some length or other fits a tiny side by chance, so that earns no rank.
			if (s.noOptions || !s.modes[0].IsStatistic()) && d.bestFit(s) != nil {
				ranking[i].fitting++
			}
		}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return b.fitting - a.fitting })
	for i, r := range ranking {
		styles[i] = r.style
	}
	verdicts := make([]verdict, len(sides))
	for i, d := range sides {
		verdicts[i] = d.judge(styles)
	}
	if i := slices.IndexFunc(verdicts, func(v verdict) bool { return v.fits && v.mode == styles[0].modes[0] }); i >= 0 {
		for j := range verdicts {
			verdicts[j].meant = &verdicts[i]
		}
	}
	return verdicts
}

// judge returns the first style that fits, or else the fill that gets most cells right.
func (d *side) judge(styles []style) verdict {
	for _, s := range styles {
		if found := d.bestFit(s); found != nil {
			return verdict{choice: choice{d, *found, s}, fits: true}
		}
	}
	box := sample(d.box)
	nearest := verdict{choice: choice{side: d, fill: fill{mode: pad.FromArray}}}
	fewest := box.Shape.Cells() // a fill that gets no cell right is not near
	for _, s := range styles {
		mode := s.modes[0]
		options := []string{""}
		switch {
		case mode.IsStatistic() && (!s.noOptions || d.source.Bytes() > smallBytes && !d.isFlat()):
			continue
		case mode == pad.Constant || mode == pad.LinearRamp && !s.noOptions:
			options = append(options, spellings(d.cell(d.padded, d.outermost().Start), d.in.DType)...)
			options = append(options, spellings(d.cell(d.padded, indexIn(box, tensor.C, box.Shape.Cells()/2)), d.in.DType)...)
		}
		for _, option := range distinct(options) {
			made, ok := d.made(fill{mode, option}, s)
			if !ok {
				continue
			}
			result := d.compareIn(made, box)
			wrong := result.Mismatched
			if s.computes(mode) && d.isRounding(result) {
				wrong = min(wrong, result.Compared/2)
			}
			if option != "" {
				wrong++ // the cell that it was read from proves nothing
			}
			if wrong < fewest {
				nearest.fill, nearest.style, fewest = fill{mode, option}, s, wrong
			}
		}
	}
	if nearest.style.computes(nearest.mode) {
		made, _ := d.made(nearest.fill, nearest.style)
		if result := d.compareIn(made, d.box); d.isRounding(result) {
			nearest.rounding = fmt.Sprintf("%.3g", result.MaxAbs.High)
		}
	}
	return nearest
}

// isRounding reports whether the errors are as small as another order of operations,
// or another way to round, would make them.
func (f *finder) isRounding(result compare.Result) bool {
	const mostSteps = 16
	if f.in.DType.IsFloating() {
		return result.CanPass() && result.MaxULP <= mostSteps
	}
	// In a few small integers, being off by one is as likely to be chance.
	return result.MaxAbs.High == 1 && result.Mismatched < result.Compared && result.Compared >= 4 && f.in.DType.Kind != dtype.Bool
}

// misfits counts the sides that fit no mode.
func misfits(verdicts []verdict) (count int) {
	for _, v := range verdicts {
		if !v.fits {
			count++
		}
	}
	return count
}

// describeCorners is for sides that all fit, although no pad does.
func (f *finder) describeCorners(verdicts []verdict) {
	whole := tensor.Whole(f.padded.Shape)
	made, ok := f.padBy(verdicts, false)
	if !ok {
		return
	}
	index := f.difference(made, whole)
	if index == nil {
		f.note("No flags say all of that at once: a pad has one reflect type, and its ramps have one precision.")
		return
	}
	corner, outside := f.cornerOf(index)
	if outside < 2 {
		f.note("Together they give %s at %s, which holds %s.", f.spellCell(made, index), spellIndex(index), f.spellCell(f.padded, index))
		return
	}
	copies := slices.ContainsFunc(verdicts, verdict.isCopy)
	f.note("Only the corners are wrong, in %s.", words.Count(f.compareIn(made, whole).Mismatched, "cell", "cells"))
	f.note("The first is %s: it holds %s, where the pad gives %s.",
		spellIndex(index), f.spellCopy(f.padded, index, copies), f.spellCopy(made, index, copies))
	if reversed, ok := f.padBy(verdicts, true); ok && f.matches(reversed, whole) {
		f.note("The axes were padded from last to first. np.pad goes from first to last, so later axes own the corners.")
		return
	}
	switch option, isConstant := f.constantIn(corner); {
	case isConstant && option == "":
		f.note("That corner is all 0, as if it was never written.")
	case isConstant && corner.Shape.Cells() > 1:
		f.note("That corner is all %s.", option)
	}
	f.note("Each axis must be padded from what the earlier axes made, their padding included.")
}

// padBy pads the input one axis at a time.
func (f *finder) padBy(verdicts []verdict, lastAxisFirst bool) (tensor.Array, bool) {
	order := tensor.C.Axes(len(f.in.Shape))
	if !lastAxisFirst {
		slices.Reverse(order)
	}
	var choices []choice
	for _, v := range verdicts {
		choices = append(choices, v.choice)
	}
	made, ok := f.in, true
	for i := 0; i < len(order) && ok; i++ {
		made, ok = padAxis(made, order[i], f.answer.Widths[order[i]], choices)
	}
	return made, ok
}

// cornerOf returns the part of the border that holds a cell, and on how many axes that
// lies outside the data.
func (f *finder) cornerOf(index []int) (box tensor.Box, outside int) {
	box = dataBox(f.padded.Shape, f.answer.Widths)
	for _, at := range border(f.padded.Shape, f.answer.Widths) {
		start, width := at.box.Start[at.axis], at.box.Shape[at.axis]
		if start <= index[at.axis] && index[at.axis] < start+width {
			box = box.Along(at.axis, start, width)
			outside++
		}
	}
	return box, outside
}
